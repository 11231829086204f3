// The embedded packs. A term is its row in the columns of `data.terms`.
// The first `data.found` rows are the result's. Later ones are terms that only a decision knows.

const data = {};
const packs = new Map();
const LIGATURES = { ß: "ss", œ: "oe", æ: "ae" };

function inflated(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function pack(name) {
  if (!packs.has(name)) packs.set(name, inflated(byId(`pack-${name}`).textContent));
  return packs.get(name);
}

const isPlain = (text) => /^[\n -~]*$/.test(text);

// Two spellings are one form if they differ only in case, or in the shape of spaces, hyphens and apostrophes.
function comparable(text) {
  const lower = text.toLowerCase().replace(/[^\S\n]+/g, " ").trim();
  if (isPlain(lower)) return lower;
  return lower.normalize("NFC").replace(/[’ʼ]/g, "'").replace(/[‐‑﹣－]|(?<=\S)[‒–−](?=[\p{L}\p{N}])/gu, "-");
}

// Search also ignores accents and ligatures.
function folded(text) {
  const form = comparable(text);
  return isPlain(form) ? form : form.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[ßœæ]/g, (one) => LIGATURES[one]);
}

const searchWords = (text) => folded(text).split(/\s+/).filter(Boolean);

// Without a key, which only Python can compute, a term is known by its spelling.
const idOf = ({ language, key, term }) => `${language} ${key || `~${comparable(term)}`}`;

async function loadData() {
  Object.assign(data, await pack("core"), { rows: [], ids: [], firstRows: [], searched: [], rowById: new Map() });
  data.found = data.terms.term.length;
  for (let row = 0; row < data.found; row++) indexRow(row);
  data.languages = [...new Set(data.terms.language)].sort();
}

function indexRow(row) {
  const { term, variants, abbreviations, expansions, language, key } = data.terms;
  const id = idOf({ language: language[row], key: key[row], term: term[row] });
  data.rows.push(row);
  data.ids.push(id);
  data.searched.push(folded([term[row], ...variants[row], ...abbreviations[row], ...expansions[row]].join("\n")));
  if (!data.rowById.has(id)) data.rowById.set(id, row);
  data.firstRows.push(data.rowById.get(id)); // A term has a row in the list of each document that holds it.
}

function addRow({ term, language, key }) {
  const given = { term, language, key, kind: "", variants: [], abbreviations: [], expansions: [], list: -1 };
  for (const [name, column] of Object.entries(data.terms)) column.push(given[name] ?? 0);
  indexRow(data.rows.length);
}

// The result's row for a form. A headword goes before another term's variant.
function rowWithForm(language, form) {
  if (!data.rowByForm) {
    const { term, variants, language: languages } = data.terms;
    data.rowByForm = new Map();
    const enter = (row, one) => data.rowByForm.set(`${languages[row]} ${comparable(one)}`, row);
    for (let row = data.found - 1; row >= 0; row--) for (const variant of variants[row]) enter(row, variant);
    for (let row = data.found - 1; row >= 0; row--) enter(row, term[row]);
  }
  return data.rowByForm.get(`${language} ${comparable(form)}`);
}

async function detailsOf(row) {
  if (row >= data.found) return {};
  return (await pack(`terms-${Math.floor(row / data.termsPerPack)}`))[row % data.termsPerPack];
}

// One document's own occurrences and contexts by row, and the rows that it defines.
async function documentAt(place) {
  if (!data.indexed) {
    const { list, frequency, defined } = data.terms;
    const rows = data.rows.filter((row) => list[row] === place);
    const counts = new Map(rows.map((row) => [row, frequency[row]]));
    return { place, counts, contexts: new Map(), defined: new Set(rows.filter((row) => defined[row])) };
  }
  const own = (await pack(`documents-${Math.floor(place / data.documentsPerPack)}`))[place % data.documentsPerPack];
  let last = 0;
  return {
    place,
    counts: new Map(own.gaps.map((gap, at) => [(last += gap), own.counts[at]])),
    contexts: new Map(own.contexts.map(([row, ...context]) => [row, [place, ...context]])),
    defined: new Set(own.defined),
  };
}
