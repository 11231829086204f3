// The list draws only the rows in view.

const ROW_HEIGHT = 40;
const TALLEST = 8e6; // Browsers cap an element's height, so a longer list scrolls faster.

const list = {
  rows: [],
  at: 0,
  // A term that is open though the filters leave it out.
  guest: undefined,
  box: byId("list"),
  firstDrawn: 0,
  pointerY: null,

  get open() {
    return this.guest ?? this.rows[this.at];
  },

  get underPointer() {
    if (this.pointerY === null) return undefined;
    return this.rows[this.firstDrawn + Math.floor((this.pointerY - byId("rows").getBoundingClientRect().top) / ROW_HEIGHT)];
  },

  get rowsInView() {
    return Math.max(1, Math.floor(this.box.clientHeight / ROW_HEIGHT) - 1);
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

  // The lines are used again, or a click would be lost when the list is drawn between press and release.
  draw() {
    const top = Math.max(0, this.box.scrollTop * this.speed);
    const first = (this.firstDrawn = Math.max(0, Math.floor(top / ROW_HEIGHT) - 5));
    const shown = this.rows.slice(first, first + this.rowsInView + 12);
    const lines = byId("rows");
    lines.style.transform = `translateY(${this.box.scrollTop - top + first * ROW_HEIGHT}px)`;
    while (lines.children.length > shown.length) lines.lastChild.remove();
    while (lines.children.length < shown.length) lines.append(element("div"));
    shown.forEach((row, at) => this.drawLine(lines.children[at], row, first + at));
    this.box.setAttribute("aria-activedescendant", `row-${this.at}`);
  },

  drawLine(line, row, at) {
    const { rank, accepted, language, known, changedIn, change } = data.terms;
    const state = decisions.state(row);
    const tags = [
      data.languages.length > 1 && language[row],
      (byId("since").value || changedIn[row] === data.updates[0]?.[0]) && change[row],
      known[row] ? "known" : isDefined(row) && "defined",
    ];
    const parts = element("div",
      element("span.rank", row < data.found ? number(rank[row]) : "+"),
      element("span.term", decisions.spelling(row)),
      tags.map((tag) => tag && element(tag === language[row] ? "span.tag" : "span.tag.minor", tag)),
      state && element(`span.tag.${state}`, state),
      element("span.frequency", row < data.found && number(frequencyOf(row))));
    if (!parts.isEqualNode(element("div", [...line.cloneNode(true).children]))) line.replaceChildren(...parts.children);
    Object.assign(line, {
      className: `row ${state || (accepted[row] ? "above" : "below")}`,
      id: `row-${at}`,
      role: "option",
      ariaSelected: String(at === this.at && this.guest === undefined),
      ariaPosInSet: at + 1,
      ariaSetSize: this.rows.length,
      onclick: () => read(at),
    });
  },
};
