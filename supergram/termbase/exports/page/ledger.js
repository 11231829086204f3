// The Decisions view: where they are kept, the conflicts, and those on terms that the page lacks.

const MOST_CONFLICTS = 50;

function showProgress() {
  const counts = decisions.tally();
  const states = ["approved", "rejected", ...["merged", "deprecated"].filter((state) => counts[state])];
  byId("progress").textContent = states.map((state) => `${number(counts[state])} ${state}`).join(" · ");
  byId("pending").textContent = counts.pending ? `${number(counts.pending)} not downloaded` : "";
  byId("download").disabled = !decisions.records.size;
  byId("undo").disabled = !decisions.history.length;
  Object.assign(byId("conflicts"), { textContent: `Settle ${counted(counts.conflict, "conflict")}`, hidden: !counts.conflict });
  if (document.body.dataset.view === "decisions") drawLedger(counts);
}

function drawLedger({ absent, conflict, pending } = decisions.tally()) {
  const conflicts = [...decisions.records].filter(([, record]) => record.rivals.length).slice(0, MOST_CONFLICTS);
  const earlier = earlierReviews();
  const listing = (text, state) => button("button.button", text, () => {
    clearFilters();
    byId("state").value = state;
    visit({ view: "terms", reading: false });
    refilter();
  });
  byId("ledger").replaceChildren(element("div",
    conflict > 0 && card(counted(conflict, "conflict"),
      element("p.soft", "These decisions disagree, and no time says which is later. Choose the one to keep."),
      conflicts.map(([id]) => element("div.conflict", termLink(data.rowById.get(id)), choicesOf(data.rowById.get(id)))),
      andMore("p", conflict - conflicts.length)),
    card("Where your decisions are",
      element("p", "They are kept in this browser, for this corpus. Clearing the browser’s data erases them, " +
        "so download them at the end of each sitting. Load merges files into what is here."),
      mirror.isNeeded && element("p", "Firefox keeps them with this file’s name and folder, and a copy in cookies, " +
        "which a renamed or moved page finds. It says so when they no longer fit."),
      pending ? listing(`List the ${number(pending)} not downloaded`, "pending") : element("p.soft", "Nothing waits to be downloaded.")),
    absent > 0 && card(`${counted(absent, "term")} that this page lacks`,
      element("p.soft", "They were added, excluded or left out, or are no longer found. Their decisions stay in every download."),
      linksOf(decisions.absentRows()),
      element("p", listing("List them", "absent"))),
    earlier.length > 0 && card("Kept by an earlier version",
      earlier.map(({ text, takeOver }) => element("p", text, " ", button("button.button", "Take them over", takeOver))))));
}

// A button for each side of a conflict.
function choicesOf(row) {
  const record = decisions.of(row);
  return element("div.chips", [record, ...record.rivals].map((side) => {
    const said = [
      stateOf({ ...side, rivals: [] }) || "undecided",
      `as “${side.headword || side.term}”`,
      side.use_instead && `→ ${side.use_instead}`,
      side.definition && `definition: ${side.definition}`,
      side.equivalents && `equivalents: ${side.equivalents}`,
      side.not_equivalents && `not: ${side.not_equivalents}`,
      side.note && `note: ${side.note}`,
      signatureOf(side),
    ];
    return button("button.button.choice", said.filter(Boolean).join(" · "), () => {
      decisions.edit([[row, Object.fromEntries(["term", "decision", ...EDITS].map((name) => [name, side[name] ?? ""]))]]);
      afterChange();
    });
  }));
}

const minuteOf = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
const signatureOf = ({ reviewer, time }) => [reviewer, time && minuteOf(time)].filter(Boolean).join(", ");
