// The corpus's records in localStorage. They are spread over buckets, so that a decision rewrites few of them.

const BUCKETS = 64;
const FIELDS = Object.keys(BLANK);

const storage = {
  // Changes that the browser has refused. They are tried again with the next.
  unsaved: new Map(),

  get prefix() {
    return `supergram:${data.corpus}:`;
  },

  // Runs what may be forbidden, or find the storage full.
  attempt(action) {
    try {
      return action();
    } catch {
      warn("This browser cannot save your decisions. Download them before you close or reload the page.");
      return undefined;
    }
  },

  get(name) {
    return this.attempt(() => JSON.parse(localStorage.getItem(this.prefix + name)));
  },

  set(name, value) {
    return this.attempt(() => {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      return true;
    });
  },

  bucketOf(id) {
    let sum = 0;
    for (let at = 0; at < id.length; at++) sum = (31 * sum + id.charCodeAt(at)) % 65521;
    return sum % BUCKETS;
  },

  // The records of a bucket's list, by id.
  unpacked(lists) {
    const records = (lists ?? []).map((values) => Object.fromEntries(FIELDS.map((name, at) => [name, values[at] || BLANK[name]])));
    return new Map(records.map((record) => [idOf(record), record]));
  },

  packed(record) {
    const values = FIELDS.map((name) => (record[name]?.length === 0 ? 0 : record[name] ?? 0));
    return values.slice(0, values.findLastIndex(Boolean) + 1);
  },

  read() {
    return new Map(Array.from({ length: BUCKETS }, (_, bucket) => [...this.unpacked(this.get(bucket))]).flat());
  },

  // `changes` are pairs of an id and its record, or none. Each bucket is read first, as another tab may have written it.
  write(changes) {
    for (const [id, record] of changes) this.unsaved.set(id, record);
    const buckets = Array.from({ length: BUCKETS }, () => []);
    for (const id of this.unsaved.keys()) buckets[this.bucketOf(id)].push(id);
    for (const [bucket, ids] of buckets.entries()) {
      if (!ids.length) continue;
      const records = this.unpacked(this.get(bucket));
      for (const id of ids) records.set(id, this.unsaved.get(id));
      if (!this.set(bucket, [...records.values()].filter(Boolean).map(this.packed))) return;
      for (const id of ids) this.unsaved.delete(id);
    }
    if (changes.length) warn("");
  },

  // What another tab has changed, in the form that `write` takes.
  changesIn({ key, oldValue, newValue }) {
    if (!key?.startsWith(this.prefix) || !/^\d+$/.test(key.slice(this.prefix.length)) || !newValue) return [];
    const [before, after] = [oldValue, newValue].map((text) => this.unpacked(JSON.parse(text)));
    const ids = [...new Set([...before.keys(), ...after.keys()])];
    return ids.filter((id) => !this.unsaved.has(id)).map((id) => [id, after.get(id)]);
  },
};
