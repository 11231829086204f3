// Decisions from elsewhere: files, and what earlier versions of the page kept in this browser.

const EARLIER = "supergram-decisions:";

function takeIn(records, source) {
  const step = decisions.merge(records);
  const absent = step.changes.filter(([id]) => data.rowById.get(id) >= data.found).length;
  const undoLoad = () => {
    decisions.revert(step);
    afterChange();
  };
  const text = `${source}: ${counted(records.length, "decision")} read, ${counted(step.changes.length, "term")} changed.`;
  notify("load", text + (absent ? ` Those that this page lacks (${number(absent)}) are kept too.` : ""),
    step.changes.length ? { "Take back": undoLoad } : {});
  afterChange();
}

// One bad file stops them all, so that the reviewer never has to work out what was loaded.
async function loadFiles(files) {
  const read = [];
  for (const file of files) {
    try {
      read.push(recordsIn(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer())));
    } catch (error) {
      const cause = error instanceof TypeError ? "it is not text in UTF-8. Save it as “CSV UTF-8”" : error.message;
      notify("load", `${file.name}: ${cause}. Nothing was loaded.`);
      return;
    }
  }
  if (files.length) takeIn(read.flat(), files.map((file) => file.name).join(", "));
}

// Earlier versions kept decisions by the page's path, so only the reviewer knows which corpus they are about.
function earlierReviews() {
  const names = storage.attempt(() => Object.keys(localStorage).filter((name) => name.startsWith(EARLIER))) ?? [];
  return names.map((name) => {
    const path = name.slice(EARLIER.length);
    const records = JSON.parse(localStorage.getItem(name)).map(([id, verdict]) => {
      const gap = id.indexOf(" ");
      return { ...BLANK, term: id.slice(gap + 1), language: id.slice(0, gap), decision: DECISIONS.get(verdict), pending: 1 };
    });
    const here = records.filter((record) => located(record)[0].key).length;
    const examples = records.slice(0, 3).map(({ term }) => `“${term}”`).join(", ");
    const text = `An earlier version of ${path.replaceAll("%20", " ")} kept ${counted(records.length, "decision")} in this browser, ` +
      `such as on ${examples}. This page has ${number(here)} of those terms.`;
    const answer = () => storage.set(`answered:${path}`, records.length);
    const takeOver = () => {
      answer();
      takeIn(records, "Taken over");
    };
    const isOpen = storage.get(`answered:${path}`) !== records.length && (path === location.pathname || 2 * here > records.length);
    return { size: records.length, text, isOpen, answer, takeOver };
  }).filter(({ size }) => size);
}

function offerEarlierReviews() {
  earlierReviews().forEach(({ text, isOpen, answer, takeOver }, at) => {
    if (isOpen) notify(`earlier-${at}`, text, { "Take them over": takeOver, "They are another corpus’s": answer });
  });
}
