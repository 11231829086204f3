// Which terms are inside which, by whole words.

const nesting = {
  wordsOf(row) {
    const { term, variants } = data.terms;
    return [term[row], ...variants[row]].map((form) => form.toLowerCase().replace(/['’]/g, "' ").split(" "));
  },

  index() {
    const enter = (map, text, row) => (map.get(text) ?? map.set(text, []).get(text)).push(row);
    Object.assign(this, { rowsByForm: new Map(), rowsByWord: new Map(), spaced: [] });
    for (let row = 0; row < data.found; row++) {
      const forms = this.wordsOf(row);
      for (const words of forms) {
        enter(this.rowsByForm, words.join(" "), row);
        for (const word of words) enter(this.rowsByWord, word, row);
      }
      this.spaced.push(forms.map((words) => ` ${words.join(" ")} `).join("\n"));
    }
  },

  // The terms of the same list that are inside this one, and those that it is inside.
  of(row) {
    if (!this.spaced) this.index();
    const { language, list } = data.terms;
    const forms = this.wordsOf(row);
    const inside = forms.flatMap((words) => words.flatMap((_, from) =>
      words.flatMap((_word, last) => (last >= from && this.rowsByForm.get(words.slice(from, last + 1).join(" "))) || [])));
    const around = forms.flatMap((words) => {
      const [fewest] = words.map((word) => this.rowsByWord.get(word) ?? []).sort((a, b) => a.length - b.length);
      const form = ` ${words.join(" ")} `;
      return fewest.filter((other) => this.spaced[other].includes(form));
    });
    const others = (rows) => [...new Set(rows)]
      .filter((other) => other !== row && language[other] === language[row] && list[other] === list[row])
      .sort((a, b) => a - b);
    return { inside: others(inside), around: others(around) };
  },
};
