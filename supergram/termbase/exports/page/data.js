// The embedded packs. A term is its row in the columns of `data.terms`.

const data = {};
const packs = new Map();

function pack(name) {
  if (!packs.has(name)) {
    const binary = atob(byId(`pack-${name}`).textContent);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    packs.set(name, new Response(stream).json());
  }
  return packs.get(name);
}

// Search ignores case, accents and the shape of apostrophes.
function folded(text) {
  const lower = text.toLowerCase();
  return /^[\n -~]*$/.test(lower) ? lower : lower.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("’", "'");
}

async function loadData() {
  Object.assign(data, await pack("core"));
  const { term, variants, abbreviations, expansions, language } = data.terms;
  data.rows = term.map((_, row) => row);
  data.searched = term.map((own, row) =>
    folded([own, ...variants[row], ...abbreviations[row], ...expansions[row]].join("\n")));
  data.languages = [...new Set(language)].sort();
  data.changed = new Map(data.changes.map((change) => [change.row, change]));
}

async function detailsOf(row) {
  return (await pack(`terms-${Math.floor(row / data.termsPerPack)}`))[row % data.termsPerPack];
}

async function rowsInDocument(place) {
  if (!data.indexed) return new Set(data.rows.filter((row) => data.terms.list[row] === place));
  const gaps = (await pack(`documents-${Math.floor(place / data.documentsPerPack)}`))[place % data.documentsPerPack];
  let row = 0;
  return new Set(gaps.map((gap) => (row += gap)));
}

// The terms of the same list that are inside this one, and those that it is inside, by whole words.
function nestedWith(row) {
  const { term, variants, language, list } = data.terms;
  data.spaced ??= term.map((own, at) =>
    [own, ...variants[at]].map((form) => ` ${form.toLowerCase().replace(/['’]/g, "' ")} `));
  const holds = (outer, inner) =>
    data.spaced[outer].some((long) => data.spaced[inner].some((short) => long !== short && long.includes(short)));
  const others = data.rows.filter((at) => at !== row && language[at] === language[row] && list[at] === list[row]);
  return { inside: others.filter((at) => holds(row, at)), around: others.filter((at) => holds(at, row)) };
}
