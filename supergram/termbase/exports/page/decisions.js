// The reviewer's verdicts. They belong to the page's path, a language and a term, so a new report keeps them.

const decisions = {
  place: `supergram-decisions:${location.pathname}`,
  verdicts: new Map(),
  history: [],
  unsaved: false,

  key: (row) => `${data.terms.language[row]} ${data.terms.term[row]}`,

  of(row) {
    return this.verdicts.size ? this.verdicts.get(this.key(row)) : undefined;
  },

  load() {
    try {
      this.verdicts = new Map(JSON.parse(localStorage.getItem(this.place) ?? "[]"));
      localStorage.setItem("supergram-probe", "");
      localStorage.removeItem("supergram-probe");
    } catch {
      this.warn();
    }
  },

  warn() {
    warn("This browser cannot save your decisions. Download them before you close or reload the page.");
  },

  decide(row, verdict) {
    this.history.push([row, this.of(row)]);
    this.store(row, verdict);
  },

  // Takes back the last verdict. After a reload there is no history, so it clears the open term's.
  undo(openRow) {
    const [row, verdict] = this.history.pop() ?? [openRow];
    if (row !== undefined) this.store(row, verdict);
    return row;
  },

  store(row, verdict) {
    if (verdict) this.verdicts.set(this.key(row), verdict);
    else this.verdicts.delete(this.key(row));
    try {
      localStorage.setItem(this.place, JSON.stringify([...this.verdicts]));
      this.unsaved = false;
    } catch {
      this.unsaved = true;
      this.warn();
    }
  },

  // Also those on terms that are no longer on the page, or an excluded term would come back.
  download() {
    // The apostrophe keeps a spreadsheet from running the cell as a formula.
    const cell = (text) => `"${text.replace(/^(?='*[=+@-])/, "'").replaceAll('"', '""')}"`;
    const lines = [...this.verdicts].map(([key, verdict]) => {
      const gap = key.indexOf(" ");
      return `${cell(key.slice(gap + 1))},${key.slice(0, gap)},${verdict === "approved" ? "accepted" : "rejected"}\r\n`;
    });
    const file = new Blob(["\ufeffterm,language,decision\r\n", ...lines], { type: "text/csv" });
    Object.assign(element("a"), { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
    this.unsaved = false;
  },
};
