// The keyboard.

const MOVES = {
  j: () => list.at + Number(list.guest === undefined),
  k: () => list.at - Number(list.guest === undefined),
  arrowdown: () => MOVES.j(),
  arrowup: () => MOVES.k(),
};
// In the open term these scroll its text.
const JUMPS = {
  pagedown: () => list.at + list.rowsInView,
  pageup: () => list.at - list.rowsInView,
  home: () => 0,
  end: () => list.rows.length - 1,
};
const ACTIONS = {
  a: () => decide("accepted"),
  r: () => decide("rejected"),
  c: () => decide(""),
  u: () => undo(),
  e: () => editOpenTerm(),
  n: () => editOpenTerm("note"),
  m: () => editOpenTerm("target", "merged"),
  d: () => editOpenTerm("target", "deprecated"),
  "+": () => addTerm(),
  enter: () => {
    read(list.at);
    if (narrowScreen.matches) byId("detail").focus();
  },
  escape: () => {
    backToList();
    list.box.focus();
  },
};

function focusSearch() {
  const isAbbreviations = document.body.dataset.view === "abbreviations";
  if (!isAbbreviations) {
    showView("terms");
    backToList();
  }
  const field = byId(isAbbreviations ? "abbreviation-search" : "search");
  field.focus();
  field.select();
}

// What a key does where it was pressed, if anything.
function actionOf({ target, repeat }, key) {
  const isInTerms = document.body.dataset.view === "terms";
  if (key === "enter" && repeat && target.matches("button")) return () => {};
  if (document.querySelector("dialog[open]")) return null;
  if (key === "/" && !target.matches("input")) return focusSearch;
  // In a field or a menu, letters are text.
  if (target.matches("input, select")) {
    const leaves = ["enter", "escape"].includes(key) || (key === "arrowdown" && target.matches("input"));
    return isInTerms && leaves ? () => list.box.focus() : null;
  }
  if (!isInTerms || (key === "enter" && target.matches("button, summary"))) return null;
  const move = MOVES[key] ?? (target === byId("detail") ? null : JUMPS[key]);
  if (move) return () => select(move());
  // A key that is held down must not judge terms that nobody has seen.
  return repeat ? null : ACTIONS[key];
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !event.key) return;
  const action = actionOf(event, event.key.toLowerCase());
  if (!action) return;
  event.preventDefault();
  action();
}
