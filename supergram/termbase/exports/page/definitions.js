// The definitions of the open term, and its equivalents.

const LONG_DEFINITION = 700;

function quotation(name, language, source, ...text) {
  return element(name, Object.assign(element("blockquote", ...text), { lang: language }), element("figcaption", source));
}

const contextOf = (language, [citation, before, match, after]) =>
  quotation("figure", language, citation, before, element("mark", match), after);

const withReach = (citation, reach) => reach ? `${citation} (for ${reach === "act" ? "the whole act" : reach})` : citation;
const isInScope = (act) => !scope.document || scope.document.place === act;

// Each wording with the places that have it, of the chosen document if there is one.
function definitionsInScope({ definitions = [] }) {
  return definitions
    .map(([text, places, body]) => [text, places.filter(([act]) => isInScope(act)), body])
    .filter(([, places]) => places.length);
}

function definitionOf(language, text, source) {
  const figure = quotation("figure.definition", language, source, text);
  if (text.length > LONG_DEFINITION) {
    const toggle = () => {
      opener.ariaExpanded = String(!figure.classList.toggle("folded"));
      opener.textContent = opener.ariaExpanded === "true" ? "Show less" : "Show the whole definition";
    };
    const opener = button("button.link", "", toggle);
    figure.firstChild.after(opener);
    toggle();
  }
  return figure;
}

function definitionsOf(row, details) {
  const language = data.terms.language[row];
  const figures = definitionsInScope(details).map(([text, [[, citation, reach], ...others]]) =>
    definitionOf(language, text, withReach(citation, reach) + (others.length ? `, and ${counted(others.length, "other place")}` : "")));
  const own = decisions.of(row)?.definition;
  if (own) figures.unshift(definitionOf(language, own, "The reviewer’s definition"));
  if (!figures.length) {
    return details.definitions && section("Definition", element("p.soft", "Only other documents define it."));
  }
  return section(figures.length > 1 ? "Definitions" : "Definition", figures[0], foldedAway("other wording", figures.slice(1)));
}

// The provision of the first definition is shown, and those of other acts can be opened.
function equivalentsOf({ equivalents = [] }) {
  const cards = equivalents.filter(([act]) => isInScope(act)).map(([, citation, others]) => element("div.provision",
    element("p.soft", citation),
    element("div.beside", others.map(([language, term, row, , where, text]) => element("div",
      element("span.tag", language), " ",
      row === null ? element("span.chip", term) : termLink(row),
      text && definitionOf(language, text, where))))));
  return cards.length > 0 && section("Defined at the same provision", cards[0], foldedAway("other provision", cards.slice(1)));
}
