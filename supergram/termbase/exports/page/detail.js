// All that is known of the open term.

const MOST_LINKS = 16;

const section = (title, ...body) => element("section", element("h3", title), ...body);
const termLink = (row) =>
  button(data.terms.accepted[row] ? "button.chip" : "button.chip.below", data.terms.term[row], () => goTo(row));

async function drawDetail(row) {
  const parts = row === undefined ? [element("p.soft", "No terms to show.")] : await partsOf(row);
  if (row !== list.open) return; // The reviewer has moved on meanwhile.
  byId("detail").replaceChildren(...parts.filter(Boolean));
  byId("detail").scrollTop = 0;
}

async function partsOf(row) {
  const { contexts, definitions, moreDefinitions, equivalents, reasons, measures } = await detailsOf(row);
  const { variants, abbreviations, expansions, frequency } = data.terms;
  const { inside, around } = nestedWith(row);
  const forms = (title, all) =>
    all.length > 0 && element("p", element("span.soft", `${title}: `), all.join(" · "));
  return [
    ...headOf(row),
    forms("Variants", variants[row]),
    forms("Abbreviation", abbreviations[row]),
    forms("Stands for", expansions[row]),
    definitions && section(definitions.length > 1 ? "Definitions" : "Definition",
      definitionOf(row, definitions[0]),
      definitions.length > 1 && element("details",
        element("summary.soft", counted(definitions.length - 1 + (moreDefinitions ?? 0), "other wording")),
        definitions.slice(1).map((one) => definitionOf(row, one)),
        moreDefinitions && element("p.soft", `An export has the remaining ${number(moreDefinitions)}.`))),
    equivalents && section("Defined at the same provision",
      element("div.beside", await Promise.all(equivalents.map(equivalentOf)))),
    contexts
      ? section(`In context · ${contexts.length} of ${number(frequency[row])}`,
        contexts.map(([act, provision, before, match, after]) =>
          quotation("figure", row, act, provision, before, element("mark", match), after)))
      : section("In context", element("p.soft", data.hasContexts
        ? "This result was made without occurrences."
        : "This page was made without contexts and definitions.")),
    linksOf("Contains", inside),
    linksOf("Part of", around),
    (reasons || measures) && section("Why it ranks here",
      reasons && reasonsOf(reasons),
      measures && element("p.soft", measures.map(([name, value]) => `${name} ${value ?? "∞"}`).join(" · "))),
  ];
}

function headOf(row) {
  const own = (name) => data.terms[name][row];
  const [verdict, change] = [decisions.of(row), data.changed.get(row)];
  const facts = [
    `Rank ${number(own("rank"))}` + (own("list") < 0 ? "" : ` in ${data.acts[own("list")]}`),
    `score ${own("score") ?? "∞"}`,
    `${counted(own("frequency"), "occurrence")} in ${counted(own("documents"), "document")}`,
  ];
  const tags = [
    own("accepted") ? "accepted by the method" : "below the method’s cut-off",
    own("known") && "in your term base",
    change && `${change.change}: ${number(change.before)} → ${number(change.after)}`,
    KINDS[own("kind")],
    own("language"),
  ];
  return [
    Object.assign(element("h2", own("term")), { lang: own("language") }),
    element("p.soft", facts.join(" · ")),
    element("div.chips",
      verdict && element(`span.tag.${verdict}`, verdict), tags.map((tag) => tag && element("span.tag", tag))),
  ];
}

function quotation(name, row, act, provision, ...text) {
  return element(name,
    Object.assign(element("blockquote", ...text), { lang: data.terms.language[row] }),
    element("figcaption", [data.acts[act], provision].filter(Boolean).join(", ")));
}

function definitionOf(row, [act, provision, text]) {
  return quotation("figure.definition", row, act, provision, text);
}

async function equivalentOf(row) {
  const { definitions } = await detailsOf(row);
  return element("div", element("span.tag", data.terms.language[row]), " ", termLink(row),
    definitions && definitionOf(row, definitions[0]));
}

function linksOf(title, rows) {
  const more = rows.length - MOST_LINKS;
  return rows.length > 0 && section(title, element("div.chips",
    rows.slice(0, MOST_LINKS).map(termLink), more > 0 && element("span.soft", `and ${number(more)} more`)));
}

function reasonsOf(reasons) {
  const largest = Math.max(...reasons.map(([value]) => Math.abs(value)));
  const lines = reasons.map(([value, words]) => element("div.reason",
    element("span", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`),
    element("span.track", fill(value < 0 ? "span.fill.down" : "span.fill", Math.abs(value) / largest)),
    element("span", words)));
  return [...lines, element("p.soft", "What each reason adds to the log-odds of the score.")];
}
