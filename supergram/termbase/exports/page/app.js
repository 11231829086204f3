// Ties the controls and the keys to the views.

let lastRequest = 0;

function showView(view) {
  if (view === "overview" && !byId("overview").firstChild) drawOverview();
  document.body.dataset.view = view;
  for (const name of ["terms", "overview"]) byId(`show-${name}`).ariaPressed = String(name === view);
  list.draw();
}

// On a phone, `reading` swaps the list for the term.
function select(at, reading) {
  if (reading !== undefined) document.body.classList.toggle("reading", reading);
  list.moveTo(at);
  drawDetail(list.open);
  const approved = [...decisions.verdicts.values()].filter((verdict) => verdict === "approved").length;
  byId("progress").textContent = `${number(approved)} approved · ${number(decisions.verdicts.size - approved)} rejected`;
  byId("download").disabled = !decisions.verdicts.size;
  byId("undo").disabled = !decisions.history.length && !decisions.of(list.open);
  for (const id of ["accept", "reject", "next"]) byId(id).disabled = !list.rows.length;
}

// `place` says which of the new rows to open.
async function refresh(place = () => 0) {
  const request = ++lastRequest;
  const rows = await filteredRows();
  if (request !== lastRequest) return;
  list.show(rows);
  const isPartial = byId("document").value && data.indexed && data.indexed < data.rows.length;
  byId("count").textContent =
    (rows.length < data.rows.length ? `${number(rows.length)} of ` : "") +
    (isPartial ? `the best ${counted(data.indexed, "term")}` : counted(data.rows.length, "term"));
  for (const control of byId("filters").children) control.classList.toggle("set", control.value !== "");
  select(place(rows));
}

async function goTo(row) {
  showView("terms");
  if (!(await filteredRows()).includes(row)) clearFilters();
  document.body.classList.add("reading");
  await refresh((rows) => rows.indexOf(row));
}

function decide(verdict) {
  const { open, at } = list;
  if (open === undefined) return;
  decisions.decide(open, verdict);
  // If the verdict takes the term out of the filter, the next one has moved into its place.
  refresh((rows) => (rows[at] === open ? at + 1 : at));
}

function undo() {
  const row = decisions.undo(list.open);
  if (row !== undefined) goTo(row);
}

const KEYS = {
  j: () => select(list.at + 1),
  k: () => select(list.at - 1),
  arrowdown: () => select(list.at + 1),
  arrowup: () => select(list.at - 1),
  a: () => decide("approved"),
  r: () => decide("rejected"),
  u: undo,
  escape: () => select(list.at, false),
  "/": () => {
    showView("terms");
    select(list.at, false);
    byId("search").focus();
    byId("search").select();
  },
};

function onKey(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("search")) {
    if (!["enter", "escape", "arrowdown"].includes(key)) return;
    list.box.focus();
  } else {
    if (!KEYS[key] || (document.body.dataset.view !== "terms" && key !== "/")) return;
    if (event.target.matches("select") && key.length > 1) return;
    // A key that is held down must not judge terms that nobody has seen.
    if (!(event.repeat && "aru".includes(key))) KEYS[key]();
  }
  event.preventDefault();
}

async function start() {
  await loadData();
  decisions.load();
  setUpFilters();
  const total = data.summary.totals.terms;
  if (total > data.rows.length) {
    const textContent = `This page holds the best ${number(data.rows.length)} of ${number(total)} terms.`;
    Object.assign(byId("left-out"), { textContent, hidden: false });
  }
  const clicks = {
    "show-terms": () => showView("terms"), "show-overview": () => showView("overview"),
    download: () => decisions.download(), accept: KEYS.a, reject: KEYS.r, undo, next: KEYS.j, back: KEYS.escape,
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  byId("search").oninput = () => refresh();
  for (const control of byId("filters").querySelectorAll("select")) control.onchange = () => refresh();
  list.box.onscroll = window.onresize = () => list.draw();
  document.onkeydown = onKey;
  // Or two tabs would overwrite each other's decisions.
  window.onstorage = ({ key }) => {
    if (key !== decisions.place) return;
    decisions.load();
    select(list.at);
  };
  window.onbeforeunload = (event) => {
    if (decisions.unsaved) event.preventDefault();
  };
  await refresh();
}

start().catch((error) => warn(`This page could not open. It needs a browser from 2023 or later. (${error})`));
