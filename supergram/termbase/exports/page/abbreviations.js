// The Abbreviations view.

const ABBREVIATIONS_AT_ONCE = 300;

async function drawAbbreviations(most = ABBREVIATIONS_AT_ONCE) {
  const all = await pack("abbreviations");
  const words = searchWords(byId("abbreviation-search").value);
  const found = all.filter(([short, long]) => words.every((word) => folded(`${short} ${long}`).includes(word)));
  const lines = found.slice(0, most).map(([short, long, language, frequency, row, act]) => element("tr",
    element("th", short),
    element("td", row === null ? long : button("button.link", long, () => goTo(row)),
      data.languages.length > 1 && [" ", element("span.tag", language)], act !== null && element("div.soft", data.acts[act])),
    element("td", number(frequency))));
  byId("pairs").replaceChildren(element("div",
    element("p.soft", (found.length < all.length ? `${number(found.length)} of ` : "") + counted(all.length, "abbreviation")),
    lines.length > 0 && element("table",
      element("thead", element("tr", ["Short", "Stands for", "Uses"].map((name) => element("th", name)))), element("tbody", lines)),
    found.length > most && element("p", button("button.button", "Show more", () => drawAbbreviations(most + ABBREVIATIONS_AT_ONCE)))));
}
