// Which view and which term are open. Back returns from a view, a link, or on a phone from a term to the list.

const VIEWS = ["terms", "abbreviations", "decisions", "overview"];
const narrowScreen = matchMedia("(max-width: 760px)");
// On a phone, `reading` swaps the list for the term.
const isReading = () => document.body.classList.contains("reading");

function select(at) {
  list.guest = undefined;
  list.moveTo(at);
  showOpenTerm();
}

// Opens a term and leaves the filters as they are.
function openRow(row) {
  const at = list.rows.indexOf(row);
  list.guest = at < 0 && decisions.isListed(row) ? row : undefined;
  list.moveTo(at < 0 ? list.at : at);
  showOpenTerm();
}

function showOpenTerm() {
  drawDetail(list.open);
  for (const id of ["accept", "reject", "edit", "next"]) byId(id).disabled = list.open === undefined;
}

function showPlace({ view, reading = isReading(), id }) {
  document.body.dataset.view = view;
  document.body.classList.toggle("reading", reading);
  for (const name of VIEWS) byId(`show-${name}`).ariaPressed = String(name === view);
  if (view === "overview" && !byId("overview").firstChild) drawOverview();
  if (view === "abbreviations") drawAbbreviations();
  if (view === "decisions") drawLedger();
  if (id && data.rowById.has(id.term)) openRow(data.ids[id.row] === id.term ? id.row : data.rowById.get(id.term));
  else list.moveTo(list.at);
}

// The history outlasts the page's file, so it names a term by more than its row.
const bookmark = (row) => ({ row, term: data.ids[row] });

function visit(place) {
  const { view } = document.body.dataset;
  // Back to a phone's list stays at the term that the reviewer has reached.
  const id = place.isFromList ? undefined : bookmark(list.open);
  history.replaceState({ isFromList: history.state?.isFromList, view, reading: isReading(), id }, "");
  history.pushState(place, "");
  showPlace(place);
}

function showView(view) {
  if (view !== document.body.dataset.view) visit({ view });
  if (view === "terms") list.box.focus();
}

function goTo(row) {
  visit({ view: "terms", reading: true, id: bookmark(row) });
}

function read(at) {
  select(at);
  if (narrowScreen.matches && !isReading() && list.open !== undefined) visit({ view: "terms", reading: true, isFromList: true });
}

function backToList() {
  if (isReading() && history.state?.isFromList) history.back();
  document.body.classList.remove("reading");
  select(list.at);
}
