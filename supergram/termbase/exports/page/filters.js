// Which rows the controls ask for, and in what order. All filters combine.

const LONGEST = 6;
const KINDS = { word: "word", ngram: "n-gram", supergram: "supergram" };
const STATES = {
  unreviewed: (row) => !decisions.of(row)?.decision,
  approved: (row) => ["approved", "merged"].includes(decisions.state(row)),
  edited: (row) => EDITS.some((name) => decisions.of(row)?.[name]),
  pending: (row) => decisions.of(row)?.pending,
  absent: (row) => row >= data.found,
};
// For each menu, the test that its value stands for.
const FILTERS = {
  state: (value) => STATES[value] ?? ((row) => decisions.state(row) === value),
  accepted: (value) => (row) => data.terms.accepted[row] === Number(value),
  known: (value) => (row) => data.terms.known[row] === Number(value),
  defined: (value) => (row) => Number(isDefined(row)) === Number(value),
  since: (value) => {
    const [column, run] = value.split(" ");
    const first = Number(run);
    return (row) => data.terms[column][row] >= first;
  },
  kind: (value) => (row) => data.terms.kind[row] === value,
  length: (value) => (row) => lengthOf(row) === Number(value),
  language: (value) => (row) => data.terms.language[row] === value,
};

// The chosen document, as `documentAt` gives it.
const scope = { document: null, orders: new Map() };
const lengthOf = (row) => Math.min(data.terms.words[row], LONGEST);
const frequencyOf = (row) => (scope.document ? scope.document.counts.get(row) ?? 0 : data.terms.frequency[row]);
const isDefined = (row) => (scope.document ? scope.document.defined.has(row) : data.terms.defined[row]);

function setUpFilters() {
  const offer = (id, values, label) => {
    for (const value of values) byId(id).add(new Option(label(value), value));
  };
  offer("kind", new Set(data.terms.kind), (kind) => KINDS[kind] ?? kind);
  offer("length", [...new Set(data.rows.map(lengthOf))].sort(), (words) =>
    words === LONGEST ? `${words} or more content words` : counted(words, "content word"));
  offer("language", data.languages, (code) => code);
  for (const [column, label] of [["newIn", "New"], ["changedIn", "Changed"]]) {
    for (const [run, time] of data.updates) {
      byId("since").add(new Option(`${label} since ${minuteOf(time)} (update ${run})`, `${column} ${run}`));
    }
  }
  byId("since").hidden = !data.updates.length;
  byId("language").hidden = data.languages.length < 2;
  for (const id of ["known", "defined"]) byId(id).hidden = !data.terms[id].includes(1);
  const documents = byId("document");
  documents.hidden = data.acts.length < 2 || !(data.indexed || data.terms.list[0] >= 0);
  // Thousands of options would slow the opening.
  documents.onfocus = documents.onpointerdown = () => {
    if (documents.length === 1) offer("document", data.acts.keys(), (place) => data.acts[place]);
  };
  if (data.acts.length < 1000) documents.onfocus();
}

async function loadScope() {
  const place = byId("document").value;
  const chosen = place ? await documentAt(Number(place)) : null;
  if (place === byId("document").value) Object.assign(scope, { document: chosen, orders: new Map() });
}

function ordered(name) {
  if (!name) return ranking.order();
  if (name === "method") return data.rows;
  if (scope.orders.get(name)?.length !== data.rows.length) {
    const { compare } = new Intl.Collator();
    const own = { term: (row) => decisions.spelling(row), frequency: frequencyOf }[name];
    const column = own ? data.rows.map(own) : data.terms[name];
    const order = name === "term" ? (a, b) => compare(column[a], column[b]) : (a, b) => column[b] - column[a];
    scope.orders.set(name, [...data.rows].sort(order));
  }
  return scope.orders.get(name);
}

function searchedIn(row) {
  const record = decisions.of(row);
  if (!record || (!record.headword && record.term === data.terms.term[row])) return data.searched[row];
  return `${data.searched[row]}\n${folded(`${record.term}\n${record.headword}`)}`;
}

function filteredRows() {
  const words = searchWords(byId("search").value);
  const tests = Object.entries(FILTERS).filter(([id]) => byId(id).value).map(([id, test]) => test(byId(id).value));
  if (scope.document) tests.push((row) => scope.document.counts.has(row));
  tests.push(...words.map((word) => (row) => searchedIn(row).includes(word)));
  const sort = byId("sort").value;
  if (data.rows.length > data.found) tests.push((row) => decisions.isListed(row));
  const rows = tests.reduce((left, test) => left.filter(test), ordered(sort));
  if (sort || !words.length) return rows;
  // The very term that was typed comes before those that merely hold it.
  const typed = `\n${words.join(" ")}\n`;
  const exact = new Set(rows.filter((row) => `\n${searchedIn(row)}\n`.includes(typed)));
  return [...exact, ...rows.filter((row) => !exact.has(row))];
}

function clearFilters() {
  for (const control of byId("filters").children) control.value = "";
  scope.document = null;
  scope.orders.clear();
}
