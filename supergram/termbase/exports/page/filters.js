// Which rows the controls ask for, and in what order.

const LONGEST = 6;
const KINDS = { word: "word", ngram: "n-gram", supergram: "supergram" };
const STATES = {
  accepted: (row) => data.terms.accepted[row],
  known: (row) => data.terms.known[row],
  unreviewed: (row) => !decisions.of(row),
  approved: (row) => decisions.of(row) === "approved",
  rejected: (row) => decisions.of(row) === "rejected",
  changed: (row) => data.changed.has(row),
};
const orders = new Map();
const lengthOf = (row) => Math.min(data.terms.words[row], LONGEST);

function setUpFilters() {
  const offer = (id, values, label) => {
    for (const value of values) byId(id).add(new Option(label(value), value));
  };
  offer("kind", new Set(data.terms.kind), (kind) => KINDS[kind] ?? kind);
  offer("length", [...new Set(data.rows.map(lengthOf))].sort(), (words) =>
    words === LONGEST ? `${words} or more content words` : counted(words, "content word"));
  offer("language", data.languages, (code) => code);
  byId("language").hidden = data.languages.length < 2;
  const documents = byId("document");
  documents.hidden = data.acts.length < 2 || !(data.indexed || data.terms.list[0] >= 0);
  // Thousands of options would slow the opening.
  documents.onfocus = documents.onpointerdown = () => {
    if (documents.length === 1) offer("document", data.acts.keys(), (place) => data.acts[place]);
  };
}

function ordered(name) {
  if (name && !orders.has(name)) {
    const column = data.terms[name];
    const { compare } = new Intl.Collator();
    const order = name === "term" ? (a, b) => compare(column[a], column[b]) : (a, b) => column[b] - column[a];
    orders.set(name, [...data.rows].sort(order));
  }
  return orders.get(name) ?? data.rows;
}

async function filteredRows() {
  const [search, state, kind, length, language, place, sort] =
    ["search", "state", "kind", "length", "language", "document", "sort"].map((id) => byId(id).value);
  const words = folded(search).split(/\s+/).filter(Boolean);
  const inDocument = place && (await rowsInDocument(Number(place)));
  const rows = ordered(sort).filter((row) =>
    (!kind || data.terms.kind[row] === kind) &&
    (!length || lengthOf(row) === Number(length)) &&
    (!language || data.terms.language[row] === language) &&
    (!inDocument || inDocument.has(row)) &&
    words.every((word) => data.searched[row].includes(word)) &&
    (!state || STATES[state](row)));
  if (sort || !words.length) return rows;
  // The very term that was typed comes before those that merely hold it.
  const typed = `\n${words.join(" ")}\n`;
  const exact = new Set(rows.filter((row) => `\n${data.searched[row]}\n`.includes(typed)));
  return [...exact, ...rows.filter((row) => !exact.has(row))];
}

function clearFilters() {
  for (const control of byId("filters").children) control.value = "";
}
