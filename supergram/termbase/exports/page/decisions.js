// The reviewer's records by id, and the steps that can be undone.

const decisions = {
  records: new Map(),
  byFirstRow: [], // The same records, where a pass over all rows finds them quickly.
  history: [],
  reviewer: "",
  downloaded: 0,

  of(row) {
    return this.byFirstRow[data.firstRows[row]];
  },

  state(row) {
    return stateOf(this.of(row));
  },

  // Before any correction. An approved term keeps the spelling that was approved.
  seenAs(row) {
    const record = this.of(row);
    return record?.decision === "accepted" ? record.term : data.terms.term[row];
  },

  // As an export spells it.
  spelling(row) {
    return this.of(row)?.headword || this.seenAs(row);
  },

  // A term that the result lacks is listed while there is something to say of it.
  isListed(row) {
    return row < data.found || !isBlank(this.of(row) ?? BLANK);
  },

  absentRows() {
    return data.rows.slice(data.found).filter((row) => this.isListed(row));
  },

  // The row that a spelling means, be it the reviewer's or the result's.
  rowNamed(language, name) {
    const form = comparable(name);
    for (const [id, record] of this.records) {
      const isNamed = record.language === language && [record.term, record.headword].some((own) => own && comparable(own) === form);
      if (isNamed && !isBlank(record)) return data.rowById.get(id);
    }
    return rowWithForm(language, name);
  },

  // The rows that are merged into this one, or deprecated in its favour.
  dependants(row) {
    const { term, variants, language } = data.terms;
    const own = this.of(row) ?? BLANK;
    const names = new Set([term[row], ...variants[row], own.term, own.headword].map(comparable));
    return [...this.records.values()]
      .filter((record) => record.use_instead && record.language === language[row] && names.has(comparable(record.use_instead)))
      .map((record) => data.rowById.get(idOf(record)))
      .filter((other) => other !== row);
  },

  load() {
    this.byFirstRow = data.rows.map(() => undefined);
    this.reviewer = storage.get("reviewer") ?? "";
    storage.set("reviewer", this.reviewer); // Warns at once if nothing can be saved.
    const stored = [...storage.read()];
    // This page may hold a term that was known only by its spelling.
    const isMoved = ([id, record]) => idOf(located(record)[0]) !== id;
    const moved = stored.filter(isMoved);
    this.show(stored.filter((pair) => !isMoved(pair)));
    this.merge(moved.map(([, record]) => record));
    storage.write(moved.map(([id]) => [id, undefined]));
  },

  show(changes) {
    for (const [id, record] of changes) {
      if (record) this.records.set(id, record);
      else this.records.delete(id);
      if (record && !data.rowById.has(id)) addRow(record);
      if (data.rowById.has(id)) this.byFirstRow[data.rowById.get(id)] = record;
    }
  },

  // Returns the step, which `revert` takes back.
  commit(changes) {
    const step = { time: Date.now(), changes: changes.map(([id, after]) => [id, this.records.get(id), after]) };
    this.show(changes);
    storage.write(changes);
    if (changes.length) mirror.renew();
    return step;
  },

  merge(records) {
    const changes = new Map();
    const sides = records.flatMap((record) => [{ ...record, rivals: [] }, ...record.rivals]);
    // A term that the page lacks may come with its key from one place, and without it from another.
    const spelled = (record) => idOf({ ...record, key: "" });
    const keys = new Map([...this.records.values()].map((record) => [spelled(record), record.key]));
    for (const side of sides.flatMap(located)) {
      const isFound = data.rowById.get(idOf(side)) < data.found;
      const theirs = isFound ? side : { ...side, key: keys.get(spelled(side)) ?? side.key };
      keys.set(spelled(side), theirs.key);
      const id = idOf(theirs);
      const mine = changes.get(id) ?? this.records.get(id);
      const kept = merged(mine, theirs);
      if (kept !== mine) changes.set(id, kept);
    }
    return this.commit([...changes]);
  },

  // One step for Undo. `edits` are pairs of a row and the fields to change.
  edit(edits) {
    const changes = new Map(edits.map(([row, change]) => {
      const { language, key } = data.terms;
      const before = this.of(row) ?? { ...BLANK, language: language[row], key: key[row] };
      const link = (change.decision ?? before.decision) === before.decision ? before.use_instead : "";
      return [data.ids[row], revised(before, { term: this.seenAs(row), use_instead: link, ...change }, this.reviewer)];
    }));
    if (changes.size) this.history.push({ ...this.commit([...changes]), row: edits[0][0] });
  },

  // Only what was done since the page opened can be undone. Returns the step's first row.
  undo() {
    const step = this.history.pop();
    if (step) this.revert(step);
    return step?.row;
  },

  // What has changed again since is left. If a file may hold the step, a later record must overrule it.
  revert({ time, changes }) {
    const isInFile = Math.max(this.downloaded, storage.get("downloaded") ?? 0) >= time;
    this.commit(changes.flatMap(([id, before, after]) => {
      const now = this.records.get(id);
      if (!now || contentOf(now) !== contentOf(after)) return [];
      if (!isInFile) return [[id, before]];
      const earlier = before ?? { ...BLANK, term: now.term, language: now.language, key: now.key };
      return [[id, { ...revised(now, earlier, this.reviewer), rivals: earlier.rivals }]];
    }));
  },

  // Both sides of an unsettled conflict are written, so that whatever reads the file names it too.
  download() {
    const records = [...this.records.values()].sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
    const file = new Blob([csvOf(records.flatMap((record) => [record, ...record.rivals]))], { type: "text/csv" });
    Object.assign(element("a"), { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
    this.downloaded = Date.now();
    storage.set("downloaded", this.downloaded);
    this.commit(records.filter((record) => record.pending).map((record) => [idOf(record), { ...record, pending: 0 }]));
  },

  // How many records are in each state, and how many are `pending` and `absent` from the page.
  tally() {
    const counts = { approved: 0, rejected: 0, merged: 0, deprecated: 0, conflict: 0, "": 0, pending: 0, absent: 0 };
    for (const record of this.records.values()) {
      counts[stateOf(record)]++;
      counts.pending += record.pending;
    }
    counts.absent = this.absentRows().length;
    return counts;
  },
};
