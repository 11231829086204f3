// The open term's equivalents in other languages, and the reviewer's verdict on each.
// A record holds them in two fields, each as "fr: silo | de: Speicher".

const pairsIn = (cell = "") => cell.split("|").map((item) => /^\s*(\w+)\s*:\s*(.*\S)/.exec(item)?.slice(1)).filter(Boolean);
const isSamePair = ([language, term], other) => language === other[0] && comparable(term) === comparable(other[1]);

// `verdicts` are pairs of an equivalent and the field that is to hold it, if any. To accept one approves the term.
function judgePairs(row, verdicts) {
  const record = decisions.of(row) ?? BLANK;
  const change = Object.fromEntries(PAIRS.map((field) => {
    const kept = pairsIn(record[field]).filter((pair) => !verdicts.some(([judged]) => isSamePair(judged, pair)));
    const added = verdicts.filter(([, wanted]) => wanted === field).map(([pair]) => pair);
    return [field, [...kept, ...added].map((pair) => pair.join(": ")).join(" | ")];
  }));
  if (!record.decision && verdicts.some(([, field]) => field === "equivalents")) change.decision = "accepted";
  decisions.edit([[row, change]]);
  afterChange();
}

function correctPair(row, pair) {
  openDialog("corrector", { equivalent: pair[1] }, (form) => {
    const corrected = [pair[0], oneLine(form.equivalent)];
    if (!corrected[1] || corrected[1].includes("|")) return "Write the equivalent, with no “|” in it.";
    judgePairs(row, [[corrected, "equivalents"], ...(isSamePair(pair, corrected) ? [] : [[pair, "not_equivalents"]])]);
    return undefined;
  });
}

function translationOf(row, [language, term, score, together, isAccepted, sides = []]) {
  const pair = [language, term];
  const field = PAIRS.find((name) => pairsIn(decisions.of(row)?.[name]).some((own) => isSamePair(own, pair)));
  const state = { equivalents: "approved", not_equivalents: "rejected" }[field];
  const toggle = (text, wanted) => Object.assign(
    button("button.button", text, () => judgePairs(row, [[pair, field === wanted ? "" : wanted]])),
    { ariaPressed: String(field === wanted) });
  const facts = score === undefined ? "added by the reviewer"
    : `${isAccepted ? "accepted by the method" : "doubtful"} · score ${score} · ${counted(together, "passage")}`;
  const languages = [data.terms.language[row], language];
  return element("div.translation",
    element("div.chips",
      element("span.tag", language), Object.assign(element("b", term), { lang: language }),
      state && element(`span.tag.${state}`, state), element("span.soft", facts),
      toggle("Right", "equivalents"), toggle("Wrong", "not_equivalents"), button("button.button", "Correct", () => correctPair(row, pair))),
    // The passage may be from any document, so it has no place in the view of one.
    sides.length > 0 && !scope.document && element("div.sides", sides.map((context, side) => contextOf(languages[side], context))));
}

// In each language, what is neither the first nor decided on is folded away.
function translationsOf(row, { translations = [] }) {
  const judged = PAIRS.flatMap((field) => pairsIn(decisions.of(row)?.[field]));
  const added = judged.filter((pair) => !translations.some((own) => isSamePair(pair, own)));
  const isShown = (own, at) => translations[at - 1]?.[0] !== own[0] || judged.some((pair) => isSamePair(pair, own));
  const shown = [...translations.filter(isShown), ...added].sort((a, b) => a[0].localeCompare(b[0]));
  const rest = translations.filter((own, at) => !isShown(own, at));
  return shown.length > 0 && section("Equivalents", shown.map((own) => translationOf(row, own)),
    foldedAway("other candidate", rest.map((own) => translationOf(row, own))));
}
