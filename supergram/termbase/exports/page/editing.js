// The three dialogs: edit the open term, add a term, and decide the whole list.

const MOST_SUGGESTIONS = 12;
const oneLine = (text) => text.replace(/\s+/g, " ").trim();

// `save` takes the form's fields and the button's value. If it returns a complaint, the dialog stays open.
function openDialog(id, values, save) {
  const [dialog, form] = [byId(id), byId(id).querySelector("form")];
  const complaint = form.querySelector(".complaint");
  form.reset();
  complaint.textContent = "";
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  form.onsubmit = (event) => {
    event.preventDefault();
    complaint.textContent = save(Object.fromEntries(new FormData(form)), event.submitter?.value) ?? "";
    if (!complaint.textContent) dialog.close();
  };
  form.querySelector(".cancel").onclick = () => dialog.close();
  dialog.showModal();
}

// The row for a spelling. It is made if there is none.
function rowFor(language, term) {
  const record = { language, term, key: "" };
  const row = decisions.rowNamed(language, term) ?? data.rowById.get(idOf(record));
  if (row !== undefined) return row;
  addRow(record);
  return data.rows.length - 1;
}

function suggestTargets(row) {
  const words = searchWords(byId("target").value);
  const { language } = data.terms;
  const rows = data.rows.filter((other) => language[other] === language[row] && data.ids[other] !== data.ids[row] &&
    decisions.isListed(other) && words.every((word) => searchedIn(other).includes(word)));
  byId("targets").replaceChildren(...rows.slice(0, MOST_SUGGESTIONS).map((other) => new Option(decisions.spelling(other))));
}

async function editOpenTerm(field = "headword", relation = "") {
  const row = list.open;
  if (row === undefined) return;
  const record = decisions.of(row) ?? BLANK;
  const found = definitionsInScope(await detailsOf(row))[0]?.[2] ?? "";
  const shown = {
    headword: decisions.spelling(row), definition: record.definition || found, note: record.note,
    state: relation || stateOf({ ...record, rivals: [] }), target: record.use_instead,
  };
  const { elements } = byId("editor").querySelector("form");
  byId("target").oninput = () => suggestTargets(row);
  elements.state.onchange = () => {
    byId("target").parentNode.hidden = !["merged", "deprecated"].includes(elements.state.value);
  };
  openDialog("editor", shown, (form) => saveEdit(row, form, found));
  elements.state.onchange();
  elements[field].focus();
}

function saveEdit(row, form, found) {
  const record = decisions.of(row) ?? BLANK;
  const seen = decisions.seenAs(row);
  const change = {
    decision: form.state === "merged" ? "accepted" : DECISIONS.get(form.state),
    use_instead: "",
    headword: oneLine(form.headword) === seen ? "" : oneLine(form.headword),
    definition: oneLine(form.definition) === oneLine(found) && !record.definition ? "" : form.definition.trim(),
    note: form.note.trim(),
  };
  const edits = [[row, change]];
  const name = ["merged", "deprecated"].includes(form.state) ? oneLine(form.target) : "";
  if (form.state === "merged" && !name) return "Name the term to merge it into.";
  if (name) {
    const target = rowFor(data.terms.language[row], name);
    const other = decisions.of(target) ?? BLANK;
    if (data.ids[target] === data.ids[row]) return `“${name}” is a form of this very term. Correct the headword instead.`;
    if (other.use_instead) return `“${name}” itself gives way to “${other.use_instead}”. Name that term.`;
    if (!["", "approved"].includes(decisions.state(target))) return `“${name}” is marked “${decisions.state(target)}”. Accept it first.`;
    change.use_instead = other.decision ? other.term : data.terms.term[target];
    if (!other.decision) edits.push([target, { decision: "accepted" }]);
    edits.push(...decisions.dependants(row).map((own) => [own, { use_instead: change.use_instead }]));
  }
  if (contentOf({ ...record, ...change }) !== contentOf(record) || edits.length > 1 || record.rivals.length) decisions.edit(edits);
  afterChange();
  return undefined;
}

function addTerm() {
  const language = byId("language").value || data.terms.language[list.open] || "";
  byId("languages").replaceChildren(...data.languages.map((code) => new Option(code)));
  openDialog("adder", { term: list.rows.length ? "" : byId("search").value, language }, (form) => {
    const term = oneLine(form.term);
    if (!term) return "Write the term.";
    const row = rowFor(form.language.toLowerCase(), term);
    const change = { decision: "accepted", use_instead: "" };
    if (term !== decisions.spelling(row)) change.headword = term;
    if (form.definition.trim()) change.definition = form.definition.trim();
    decisions.edit([[row, change]]);
    afterChange();
    goTo(row);
    return undefined;
  });
}

function decideList() {
  const { rows } = list;
  const unreviewed = rows.filter((row) => !decisions.state(row));
  const decided = rows.length - unreviewed.length;
  byId("bulk-size").textContent = `This list has ${counted(unreviewed.length, "unreviewed term")}. One Undo takes the step back.`;
  byId("bulk-decided").textContent = `Also change the ${number(decided)} already decided`;
  byId("bulk-decided").parentNode.hidden = !decided;
  openDialog("bulk", {}, (form, decision) => {
    decisions.edit((form.all ? rows : unreviewed).map((row) => [row, { decision }]));
    afterChange();
  });
}
