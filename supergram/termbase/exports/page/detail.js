// All that is known of the open term.

const MOST_LINKS = 16;

const section = (title, ...body) => element("section", element("h3", title), ...body);
const termLink = (row) =>
  button(data.terms.accepted[row] ? "button.chip" : "button.chip.below", decisions.spelling(row), () => goTo(row));

async function drawDetail(row) {
  const details = row !== undefined && (await detailsOf(row));
  if (row !== list.open) return; // The reviewer has moved on meanwhile.
  const pane = byId("detail");
  pane.replaceChildren(...(details ? partsOf(row, details) : [element("p.soft", "No terms to show.")]).filter(Boolean));
  if (pane.dataset.row !== String(row)) pane.scrollTop = 0;
  pane.dataset.row = row;
}

function partsOf(row, details) {
  const { reasons, measures } = details;
  const { term, variants, abbreviations, expansions } = data.terms;
  const { inside, around } = nesting.of(row);
  const forms = (title, all) => all.length > 0 && element("p", element("span.soft", `${title}: `), all.join(" · "));
  const links = (title, rows) => rows.length > 0 && section(title, linksOf(rows));
  return [
    ...headOf(row, details),
    ...reviewOf(row),
    forms("Variants", [term[row], ...variants[row]].filter((form) => form !== decisions.spelling(row))),
    forms("Abbreviation", abbreviations[row]),
    forms("Stands for", expansions[row]),
    links("Merged into it, or deprecated in its favour", decisions.dependants(row)),
    definitionsOf(row, details),
    translationsOf(row, details),
    equivalentsOf(details),
    row < data.found && contextsOf(row, details),
    links("Contains", inside),
    links("Part of", around),
    (reasons || measures) && section("Why the method ranks it here",
      reasons && reasonsOf(reasons),
      measures && element("p.soft", measures.map(([name, value]) => `${name} ${value ?? "∞"}`).join(" · "))),
  ];
}

function headOf(row, { gender }) {
  const own = (name) => data.terms[name][row];
  const [state, isFound] = [decisions.state(row), row < data.found];
  const where = scope.document ? data.acts[scope.document.place] : counted(own("documents"), "document");
  const facts = [
    `Rank ${number(own("rank"))}${own("list") < 0 ? "" : ` in ${data.acts[own("list")]}`}`,
    `score ${own("score") ?? "∞"}`,
    `${counted(frequencyOf(row), "occurrence")} in ${where}`,
  ];
  const tags = [
    list.guest !== undefined && "outside your filters",
    isFound && (own("accepted") ? "accepted by the method" : "below the method’s cut-off"),
    own("known") && "in your term base",
    own("change") && `${own("change")} in update ${own("changedIn")}`,
    KINDS[own("kind")],
    own("language"),
    gender && `${gender} gender`,
  ];
  return [
    Object.assign(element("h2", decisions.spelling(row)), { lang: own("language") }),
    element("p.soft", isFound ? facts.join(" · ") : "Not among the terms that this page was made with."),
    element("div.chips", state && element(`span.tag.${state}`, state), tags.map((tag) => tag && element("span.tag", tag))),
  ];
}

function reviewOf(row) {
  const record = decisions.of(row);
  if (!record || isBlank(record)) return [];
  if (record.rivals.length) return [section("These decisions disagree. Choose the one to keep", choicesOf(row))];
  const target = record.use_instead ? decisions.rowNamed(record.language, record.use_instead) : undefined;
  const facts = [signatureOf(record), record.pending && "not downloaded"].filter(Boolean).join(" · ");
  return [
    record.use_instead && element("p", element("span.soft", record.decision === "deprecated" ? "Use instead: " : "Merged into: "),
      target === undefined ? record.use_instead : termLink(target)),
    record.note && element("p.note", element("span.soft", "Note: "), record.note),
    element("p.soft", facts, " ", record.decision && button("button.link", "Mark as unreviewed", () => decide(""))),
  ];
}

function contextsOf(row, { contexts = [] }) {
  const shown = contexts.filter(([act]) => isInScope(act));
  if (!shown.length && scope.document?.contexts.has(row)) shown.push(scope.document.contexts.get(row));
  if (shown.length) {
    return section(`In context · ${shown.length} of ${number(frequencyOf(row))}`,
      shown.map(([, ...context]) => contextOf(data.terms.language[row], context)));
  }
  let reason = "This result was made without occurrences.";
  if (!data.hasContexts) reason = "This page was made without contexts and definitions.";
  else if (contexts.length) reason = frequencyOf(row) ? "The page had no room for a context from this document." : "Not in this document.";
  return section("In context", element("p.soft", reason));
}

function linksOf(rows) {
  return element("div.chips", rows.slice(0, MOST_LINKS).map((row) => termLink(row)), andMore("span", rows.length - MOST_LINKS));
}

function reasonsOf(reasons) {
  const largest = Math.max(...reasons.map(([value]) => Math.abs(value)));
  const lines = reasons.map(([value, words]) => element("div.reason",
    element("span", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`),
    element("span.track", fill(value < 0 ? "span.fill.down" : "span.fill", Math.abs(value) / largest)),
    element("span", words)));
  return [...lines, element("p.soft", "What each reason adds to the log-odds of the score.")];
}
