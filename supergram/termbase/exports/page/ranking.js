// The default order. Decided terms keep their places, and the others fill the rest as the learner ranks them.

const LABELS = { approved: 1, merged: 1, deprecated: 1, rejected: -1 };

// Runs in a worker, after learning.js, so that no key ever waits for it.
function serveLearner() {
  let learner;
  self.onmessage = ({ data: { terms, labels } }) => {
    learner ??= new Learner(terms);
    const merit = learner.rank(labels);
    self.postMessage(Uint32Array.from(merit.keys()).sort((a, b) => merit[b] - merit[a] || a - b));
  };
}

const ranking = {
  rows: [],
  // The result's rows, best first, by the latest decisions that the learner has seen.
  best: null,
  worker: null,
  isBusy: false,
  isStale: false,

  order() {
    while (this.rows.length < data.rows.length) this.rows.push(this.rows.length);
    return this.rows;
  },

  async learn() {
    this.isStale = true;
    if (this.isBusy) return;
    const labels = new Int8Array(data.found);
    for (let row = 0; row < data.found; row++) labels[row] = LABELS[decisions.state(row)] ?? 0;
    this.isStale = false;
    if (!labels.some(Boolean)) {
      if (this.best) this.receive(data.rows.slice(0, data.found));
      return;
    }
    this.setBusy(true);
    const terms = this.worker ? undefined : await this.start();
    this.worker.postMessage({ terms, labels });
  },

  setBusy(isBusy) {
    this.isBusy = isBusy;
    document.body.classList.toggle("learning", isBusy);
  },

  async start() {
    const source = new Blob([byId("learning").textContent, `\n(${serveLearner})();`], { type: "text/javascript" });
    this.worker = new Worker(URL.createObjectURL(source));
    this.worker.onmessage = ({ data: best }) => {
      this.setBusy(false);
      this.receive(best);
      if (this.isStale) this.learn();
    };
    this.worker.onerror = ({ message }) => notify("learning", `The order no longer learns from your decisions. (${message})`);
    const [terms, languages] = [data.terms.term, data.terms.language].map((column) => column.slice(0, data.found));
    return { terms, languages, ...(await pack("learning")) };
  },

  // Rows that are listed swap places only with each other, and only below the open one, so that nothing jumps.
  receive(best) {
    this.best = best;
    if (byId("sort").value) return;
    const isFree = new Uint8Array(data.rows.length);
    if (!byId("search").value) for (let at = list.at + 1; at < list.rows.length; at++) isFree[list.rows[at]] = 1;
    for (const row of [list.open, list.underPointer]) isFree[row] = 0;
    this.arrange((row) => isFree[row]);
    list.show(filteredRows());
    list.draw();
    detailsOf(list.rows[list.at + 1] ?? 0); // Unpacks the next term while this one is read.
  },

  arrange(isFree = () => true) {
    if (!this.best) return;
    const moves = new Uint8Array(data.rows.length);
    for (let row = 0; row < data.found; row++) moves[row] = isFree(row) && !decisions.state(row);
    const { best } = this;
    let next = 0;
    this.rows = this.order().map((row) => {
      if (!moves[row]) return row;
      while (!moves[best[next]]) next++;
      return best[next++];
    });
  },
};
