// A record is all that the reviewer has said of one term: a row of the decisions file, and three more fields.
// `pending`: no file has it yet. `rivals`: records that disagree with it, where no time says which is later.
// `overruled`: the stamps of records that the reviewer has seen and replaced, which are no rivals any more.

const PAIRS = ["equivalents", "not_equivalents"];
const TERM_COLUMNS = ["term", "language", "decision", "use_instead", "headword", "definition", "note", "reviewer", "time", "key"];
const COLUMNS = [...TERM_COLUMNS, ...PAIRS];
const EDITS = ["use_instead", "headword", "definition", "note", ...PAIRS];
const emptied = (names) => Object.fromEntries(names.map((name) => [name, ""]));
// Browsers hold records by the order of these fields, and stamps by their text. So what is new comes last.
const BLANK = { ...emptied(TERM_COLUMNS), pending: 0, overruled: [], rivals: [], ...emptied(PAIRS) };

const contentOf = (record) => [record.decision, ...EDITS.map((name) => record[name])].join("|").replace(/\|\|$/, "");
const stampOf = (record) => record.time + contentOf(record);
const isBlank = (record) => !record.decision && !EDITS.some((name) => record[name]) && !record.rivals.length;

function stateOf(record) {
  if (record?.rivals.length) return "conflict";
  if (record?.decision === "accepted") return record.use_instead ? "merged" : "approved";
  return record?.decision ?? "";
}

// The record with the key of its term, found by key or else by form. One without a language may find several.
function located(record) {
  if (record.key && data.rowById.get(idOf(record)) < data.found) return [record];
  const found = (record.language ? [record.language] : data.languages).flatMap((language) => {
    const row = rowWithForm(language, record.term);
    return row === undefined ? [] : [{ ...record, language, key: data.terms.key[row] }];
  });
  return found.length ? found : [record];
}

// What is kept of two records of one term. It is `mine` itself if `theirs` adds nothing.
function merged(mine, theirs) {
  if (!mine) return theirs;
  const stamp = stampOf(theirs);
  if (mine.overruled.includes(stamp) || [mine, ...mine.rivals].some((one) => stampOf(one) === stamp)) return mine;
  const { rivals } = mine;
  const overruled = [...new Set([...mine.overruled, ...theirs.overruled])];
  const isStanding = (one) => !overruled.includes(stampOf(one));
  if (!isStanding(mine)) return { ...theirs, overruled, rivals: rivals.filter(isStanding) };
  if (mine.time && theirs.time && mine.time !== theirs.time) {
    const left = rivals.filter((rival) => !rival.time && rival.decision !== theirs.decision);
    return mine.time > theirs.time ? mine : { ...theirs, overruled, rivals: left };
  }
  const clashes = (name) => mine[name] && theirs[name] && mine[name] !== theirs[name];
  if (mine.decision !== theirs.decision || EDITS.some(clashes)) return { ...mine, rivals: [...rivals, theirs] };
  const [first, second] = theirs.time && !mine.time ? [theirs, mine] : [mine, theirs];
  const both = { ...first, overruled, rivals };
  for (const name of EDITS) both[name] ||= second[name];
  return stampOf(both) === stampOf(mine) ? mine : both;
}

// The record after the reviewer's change. It is later than what it replaces, even if a clock is wrong.
function revised(before, change, reviewer) {
  const replaced = [before, ...before.rivals];
  const time = Math.max(Date.now(), ...replaced.map((one) => (Date.parse(one.time) || 0) + 1));
  const untimed = replaced.filter((one) => !one.time && !isBlank(one)).map(stampOf);
  const overruled = [...new Set([...before.overruled, ...untimed])];
  return { ...before, ...change, reviewer, time: new Date(time).toISOString(), pending: 1, overruled, rivals: [] };
}
