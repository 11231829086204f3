// Ties the controls to the decisions and the views.

function relist() {
  list.show(filteredRows());
  const total = data.found + decisions.absentRows().length;
  const isPartial = scope.document && data.indexed && data.indexed < data.found;
  byId("count").textContent = (list.rows.length < total ? `${number(list.rows.length)} of ` : "") +
    (isPartial ? `the best ${counted(data.indexed, "term")}` : counted(total, "term"));
  byId("decide-list").disabled = !list.rows.length;
}

function refilter() {
  for (const control of byId("filters").children) control.classList.toggle("set", control.value !== "");
  ranking.arrange();
  relist();
  select(0);
}

// `place` says which row of the new list to open. Without it the open term stays, if it is still listed.
function afterChange(place) {
  const { open, guest } = list;
  relist();
  if (place) select(place());
  else if (guest !== undefined || list.rows.includes(open)) openRow(open);
  else select(list.at);
  showProgress();
  requestAnimationFrame(() => setTimeout(() => ranking.learn())); // Once the change shows.
}

function decide(decision) {
  const { open, at, guest } = list;
  const wasUnreviewed = !decisions.state(open);
  if (open === undefined || (wasUnreviewed && !decision)) return;
  decisions.edit([[open, { decision }]]);
  const next = () => {
    // If the decision takes the term out of the filter, the next one has moved into its place.
    const from = list.rows[at] === open ? at + 1 : at;
    const unreviewed = wasUnreviewed ? list.rows.findIndex((row, place) => place >= from && !decisions.state(row)) : -1;
    return Math.max(from, unreviewed);
  };
  afterChange(decision && guest === undefined ? next : null);
}

function undo() {
  const row = decisions.undo();
  if (row === undefined) return;
  afterChange();
  openRow(row);
}

function download() {
  decisions.download();
  afterChange();
}

function connectControls() {
  const clicks = {
    download, undo, accept: ACTIONS.a, reject: ACTIONS.r, edit: ACTIONS.e, add: addTerm, back: backToList,
    "decide-list": decideList, load: () => byId("files").click(), conflicts: () => showView("decisions"),
  };
  for (const view of VIEWS) clicks[`show-${view}`] = () => showView(view);
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = singleClick(action);
  byId("next").onclick = () => select(MOVES.j());
  byId("search").oninput = refilter;
  for (const menu of byId("filters").querySelectorAll("select")) menu.onchange = refilter;
  byId("document").onchange = () => loadScope().then(refilter);
  byId("abbreviation-search").oninput = () => drawAbbreviations();
  byId("files").onchange = ({ target }) => {
    loadFiles([...target.files]);
    target.value = "";
  };
  byId("reviewer").value = decisions.reviewer;
  byId("reviewer").oninput = ({ target }) => storage.set("reviewer", (decisions.reviewer = target.value.trim()));
  list.box.onscroll = window.onresize = () => list.draw();
  list.box.onpointermove = list.box.onpointerleave = ({ type, clientY }) => {
    list.pointerY = type === "pointermove" ? clientY : null;
  };
  document.onkeydown = onKey;
}

function connectWindow() {
  window.onpopstate = ({ state }) => showPlace(state ?? { view: "terms", reading: false });
  let redraw;
  window.onstorage = (event) => {
    const changes = storage.changesIn(event);
    if (!changes.length) return;
    decisions.show(changes);
    clearTimeout(redraw); // One step in another tab may write every bucket.
    redraw = setTimeout(() => afterChange(), 20);
  };
  window.onfocus = async () => {
    if (await mirror.takeIn()) afterChange();
  };
  window.onbeforeunload = (event) => {
    if (storage.unsaved.size && decisions.tally().pending) event.preventDefault();
  };
}

async function start() {
  await loadData();
  clearFilters(); // Firefox fills a form in again after a reload.
  history.replaceState(null, "");
  setUpFilters();
  decisions.load();
  await mirror.takeIn();
  if (decisions.records.size) mirror.renew(); // The last sitting may have ended before its copy was made.
  decisions.merge(data.decisions.map((record) => ({ ...BLANK, ...record })));
  const total = data.summary.totals.terms;
  if (total > data.found) {
    const textContent = `This page holds the best ${number(data.found)} of ${number(total)} terms.`;
    Object.assign(byId("left-out"), { textContent, hidden: false });
  }
  connectControls();
  connectWindow();
  afterChange(() => list.rows.findIndex((row) => !decisions.state(row)));
  offerEarlierReviews();
}

start().catch((error) => warn(`This page could not open. It needs a browser from 2023 or later. (${error})`));
