// The list draws only the rows in view.

const ROW_HEIGHT = 40;
const TALLEST = 8e6; // Browsers cap an element's height, so a longer list scrolls faster.

const list = {
  rows: [],
  at: 0,
  box: byId("list"),

  get open() {
    return this.rows[this.at];
  },

  show(rows) {
    this.rows = rows;
    byId("extent").style.height = `${Math.min(rows.length * ROW_HEIGHT, TALLEST)}px`;
  },

  get speed() {
    const [height, view] = [this.rows.length * ROW_HEIGHT, this.box.clientHeight];
    return height > TALLEST ? (height - view) / (TALLEST - view) : 1;
  },

  moveTo(at) {
    this.at = Math.max(0, Math.min(at, this.rows.length - 1));
    const top = this.at * ROW_HEIGHT;
    const least = top + 2 * ROW_HEIGHT - this.box.clientHeight;
    this.box.scrollTop = Math.min(top, Math.max(least, this.box.scrollTop * this.speed)) / this.speed;
    this.draw();
  },

  draw() {
    const top = Math.max(0, this.box.scrollTop * this.speed);
    const first = Math.max(0, Math.floor(top / ROW_HEIGHT) - 5);
    const shown = this.rows.slice(first, first + Math.ceil(this.box.clientHeight / ROW_HEIGHT) + 10);
    byId("rows").style.transform = `translateY(${this.box.scrollTop - top + first * ROW_HEIGHT}px)`;
    byId("rows").replaceChildren(...shown.map((row, at) => this.line(row, first + at)));
    this.box.setAttribute("aria-activedescendant", `row-${this.at}`);
  },

  line(row, at) {
    const { term, rank, frequency, accepted, language, defined, known } = data.terms;
    const verdict = decisions.of(row);
    const tags = [
      data.languages.length > 1 && language[row],
      data.changed.get(row)?.change,
      known[row] ? "known" : defined[row] && "defined",
    ];
    const line = element(`div.row.${verdict ?? (accepted[row] ? "above" : "below")}`,
      element("span.rank", number(rank[row])),
      element("span.term", term[row]),
      tags.map((tag) => tag && element("span.tag", tag)),
      verdict && element(`span.tag.${verdict}`, verdict),
      element("span.frequency", number(frequency[row])));
    return Object.assign(line, {
      id: `row-${at}`,
      role: "option",
      ariaSelected: String(at === this.at),
      ariaPosInSet: at + 1,
      ariaSetSize: this.rows.length,
      onclick: () => select(at, true),
    });
  },
};
