// The totals, the word cloud, the charts, and what an update changed.

const CLOUD_TERMS = 60;
const MOST_CHANGES = 20;

function drawOverview() {
  const { totals, charts, method, version, rejected, setAside, updated } = data.summary;
  const figures = {
    documents: "Documents", words: "Words", terms: "Candidate terms", accepted: "Accepted by the method",
    definitions: "Definitions", abbreviations: "Abbreviations",
    rejected: "Unreadable files or records", set_aside: "Documents set aside",
  };
  byId("overview").replaceChildren(element("div",
    element("h2", data.acts.length === 1 ? data.acts[0] : `The terms of ${counted(totals.documents, "document")}`),
    element("p.soft", `Found by Supergram ${version} with the method ${method}. `, byId("left-out").textContent),
    element("div.totals", Object.entries(figures).map(([name, label]) =>
      element("div.card", element("b", number(totals[name] ?? 0)), element("span.soft", label)))),
    updated && card(`What the update of ${updated} changed`, changeGroups()),
    data.found > 0 && card("The best terms", cloud(),
      element("p.soft", "Size follows the logarithm of the occurrences. Blue terms are defined in the text.")),
    element("div.cards", charts.map(chart)),
    charts.length > 0 && element("p.soft", "Each bar counts all candidates. Its blue part is those that the method accepts."),
    leftOut("Could not be read", rejected, totals.rejected),
    leftOut("Set aside", setAside, totals.set_aside)));
}

function cloud() {
  const { term, frequency, defined } = data.terms;
  const best = new Map();
  for (const row of data.rows.slice(0, data.found)) if (best.size < CLOUD_TERMS && !best.has(term[row])) best.set(term[row], row);
  const rows = [...best.values()].sort((a, b) => term[a].localeCompare(term[b]));
  const sizes = rows.map((row) => Math.log(frequency[row]));
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  return element("div.cloud", rows.map((row, at) => {
    const word = button(defined[row] ? "button.defined" : "button", term[row], () => goTo(row));
    word.style.fontSize = `${1 + (1.5 * (sizes[at] - least)) / (most - least || 1)}em`;
    word.title = counted(frequency[row], "occurrence");
    return word;
  }));
}

function chart([title, bars]) {
  const most = Math.max(...bars.map(([, , all]) => all));
  return card(title, bars.map(([label, accepted, all]) => element("div.bar",
    element("span", label),
    element("span.track", fill("span.fill", accepted / most), fill("span.fill.rest", (all - accepted) / most)),
    element("span", `${number(accepted)} of ${number(all)}`))));
}

function changeGroups() {
  return ["new", "redefined", "rising", "falling", "gone"].map((kind) => {
    const all = data.changes.filter(({ change }) => change === kind);
    const chips = all.slice(0, MOST_CHANGES).map(({ term, row, before, after }) => {
      const text = kind === "redefined" ? term : `${term} · ${number(before)} → ${number(after)}`;
      return row === null ? element("span.chip", text) : button("button.chip", text, () => goTo(row));
    });
    return all.length > 0 && element("div", element("p.soft", `${number(all.length)} ${kind}`),
      element("div.chips", chips, andMore("span", all.length - chips.length)));
  });
}

function leftOut(title, named, total) {
  return named.length > 0 && card(title,
    named.map(([name, reason]) => element("div", name, element("span.soft", ` — ${reason}`))),
    andMore("p", total - named.length));
}
