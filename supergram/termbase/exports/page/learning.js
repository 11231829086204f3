// Ranks the terms again from a reviewer's decisions, by logistic regression on top of the method's order.
// It touches no DOM, so that benchmarks/review_learning.py can run it. docs/quality.md has its figures.
/* exported Learner */

const LEARNING = {
  // The log-odds before any decision fall with the logarithm of a term's place, and are even at `evenPlace`.
  slope: 0.8, evenPlace: 300, flatPlaces: 200,
  // How far decisions may move the weights of each kind: the variance of their prior.
  spelling: 4, signals: 0.04, intercept: 0.3,
  // Against one n-gram: a word in its role (alone, first, inner or last), its stem in that role, a term's ending.
  word: 2.5, stem: 4, ending: 1.5,
  // With this many of the rarer verdict, the signals count half. One verdict alone says nothing of them.
  halfTrust: 3,
  // These bound the time that a decision takes.
  mostOfEachVerdict: 2000, passes: 6, hashBits: 20,
};

// Each term as hashed features: the 3- to 5-grams of its words, each word and stem in its role, and its ending.
class SpellingFeatures {
  constructor(terms, languages) {
    const texts = terms.map((term) => ` ${term.toLowerCase()} `);
    const room = texts.reduce((sum, text) => sum + 3 * text.length, 0);
    this.slots = new Int32Array(room);
    this.values = new Float32Array(room);
    this.starts = new Int32Array(texts.length + 1);
    this.size = 0;
    texts.forEach((text, row) => {
      this.addTerm(text, SpellingFeatures.hash(0, languages[row], 0, languages[row].length));
      this.starts[row + 1] = this.size;
    });
  }

  static hash(seed, text, from, to) {
    let hash = seed;
    for (let at = from; at < to; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ text.charCodeAt(at), 0x9e3779b1);
    return hash;
  }

  add(hash, value) {
    this.slots[this.size] = hash >>> (32 - LEARNING.hashBits);
    this.values[this.size++] = value;
  }

  // `text` has a space at each end. Each language has its own `seed`, and so its own features.
  addTerm(text, seed) {
    const { hash } = SpellingFeatures;
    const first = this.size;
    for (let from = 0, to; from < text.length - 1; from = to - 1) {
      to = text.indexOf(" ", from + 1) + 1;
      for (let at = from; at + 3 <= to; at++) {
        let gram = hash(seed, text, at, at + 2);
        for (let end = at + 3; end <= Math.min(at + 5, to); end++) this.add(gram = hash(gram, text, end - 1, end), 1);
      }
      const role = 1 + (from === 0) + 2 * (to === text.length);
      this.add(hash(seed + (role << 20), text, from, to), LEARNING.word);
      this.add(hash(seed + (role << 25), text, from, Math.min(from + 5, to - 1)), LEARNING.stem);
    }
    this.add(hash(~seed, text, Math.max(text.length - 4, 0), text.length), LEARNING.ending);
    let squares = 0;
    for (let at = first; at < this.size; at++) squares += this.values[at] ** 2;
    const scale = Math.sqrt(LEARNING.spelling / squares);
    for (let at = first; at < this.size; at++) this.values[at] *= scale;
  }

  weigh(row, weights) {
    const { slots, values, starts } = this;
    let sum = 0;
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) sum += weights[slots[at]] * values[at];
    return sum;
  }

  addTo(weights, row, step) {
    const { slots, values, starts } = this;
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) weights[slots[at]] += step * values[at];
  }
}

// Arrays are by row, best first: a term's place stands for its score, so that every method's list is learnt alike.
// `signals` holds the columns of learning_data.py.
class Learner {
  constructor({ terms, languages, signals }) {
    const { slope, evenPlace, flatPlaces } = LEARNING;
    this.terms = terms;
    this.languages = languages;
    this.prior = Float32Array.from(terms, (_, row) => slope * Math.log((evenPlace + flatPlaces) / (row + flatPlaces)));
    this.spelling = new SpellingFeatures(terms, languages);
    this.weights = new Float32Array(2 ** LEARNING.hashBits);
    this.signals = signals.map((column) => {
      const own = new Int8Array(terms.length);
      own.set(column);
      return own;
    });
  }

  // From 1 (a term), -1 (not one) or 0 (undecided) for each row, its merit: the higher, the likelier a term.
  // The same labels always give the same merits, whatever came before.
  rank(labels) {
    const merits = this.prior.slice();
    const rows = this.examples(labels);
    if (!rows.length) return merits;
    const signalWeights = this.fit(rows, labels);
    for (let row = 0; row < merits.length; row++) merits[row] += this.spelling.weigh(row, this.weights);
    this.signals.forEach((column, signal) => {
      const weight = signalWeights[signal];
      for (let row = 0; row < merits.length; row++) merits[row] += weight * column[row];
    });
    return merits;
  }

  // The decided rows in a fixed shuffle, with a term that many documents list taken once.
  examples(labels) {
    const prime = 2654435761;
    const count = this.terms.length;
    const stride = prime % count;
    const [accepted, rejected, rows] = [new Set(), new Set(), []];
    for (let turn = 0, row = 0; turn < count; turn++, row = (row + stride) % count) {
      const seen = labels[row] > 0 ? accepted : rejected;
      if (!labels[row] || seen.size === LEARNING.mostOfEachVerdict) continue;
      const before = seen.size;
      if (seen.add(`${this.languages[row]} ${this.terms[row]}`).size > before) rows.push(row);
    }
    return rows;
  }

  // Coordinate ascent on the dual. It sets the weights of the spelling, and returns those of the signals.
  fit(rows, labels) {
    const accepted = rows.filter((row) => labels[row] > 0).length;
    const rarer = Math.min(accepted, rows.length - accepted);
    const scale = Math.sqrt(LEARNING.signals * rarer / (rarer + LEARNING.halfTrust)) / 4; // Signals are in quarters.
    const centred = this.centredSignals(rows, scale);
    const width = this.signals.length;
    const [signalWeights, duals] = [new Float64Array(width), new Float64Array(rows.length)];
    let intercept = 0;
    this.weights.fill(0);
    for (let turn = 0; turn < LEARNING.passes * rows.length; turn++) {
      const example = turn % rows.length;
      const row = rows[example];
      const start = example * width;
      let odds = this.prior[row] + intercept + this.spelling.weigh(row, this.weights);
      let squares = LEARNING.spelling + LEARNING.intercept;
      for (let signal = 0; signal < width; signal++) {
        odds += signalWeights[signal] * centred[start + signal];
        squares += centred[start + signal] ** 2;
      }
      // The logistic function is never steeper than a quarter, so this step does not overshoot.
      const step = ((labels[row] > 0) - 1 / (1 + Math.exp(-odds)) - duals[example]) / (1 + squares / 4);
      duals[example] += step;
      intercept += step * LEARNING.intercept;
      this.spelling.addTo(this.weights, row, step);
      for (let signal = 0; signal < width; signal++) signalWeights[signal] += step * centred[start + signal];
    }
    return signalWeights.map((weight) => weight * scale);
  }

  // Reviewers start at the top. Centred on the examples, what all good candidates share is not blamed for the rejections.
  centredSignals(rows, scale) {
    const width = this.signals.length;
    const centred = new Float32Array(rows.length * width);
    this.signals.forEach((column, signal) => {
      const mean = rows.reduce((sum, row) => sum + column[row], 0) / rows.length;
      rows.forEach((row, example) => { centred[example * width + signal] = (column[row] - mean) * scale; });
    });
    return centred;
  }
}
