// Records to and from CSV.

const DECISIONS = new Map([
  ["accepted", "accepted"], ["approved", "accepted"], ["rejected", "rejected"], ["deprecated", "deprecated"], ["", ""],
]);
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

function csvOf(records) {
  // The apostrophe keeps a spreadsheet from running the cell as a formula.
  const cell = (text) => text && `"${text.replace(/^(?='*[=+@-])/, "'").replaceAll('"', '""')}"`;
  const lines = records.map((record) => COLUMNS.map((name) => cell(record[name] ?? "")).join(","));
  return `\ufeff${[COLUMNS.join(","), ...lines].join("\r\n")}\r\n`;
}

// Files may have been joined end to end, so each header sets the columns and the separator of the rows below it.
function recordsIn(csv) {
  const text = csv.replaceAll("\ufeff", "\n").replace(/\r\n?/g, "\n");
  const records = [];
  let header = null;
  for (let at = 0, count = 1; at < text.length; count++) {
    const end = text.indexOf("\n", at) + 1 || text.length;
    const line = text.slice(at, end);
    const next = headerIn(line);
    if (next || /^([\s,;]*|sep=.\s*)$/.test(line)) {
      header = next ?? header;
      at = end;
    } else if (header) {
      header.cell.lastIndex = at;
      const cells = cellsAt(text, header.cell, count);
      at = header.cell.lastIndex;
      const record = recordOf(Object.fromEntries(header.names.map((name, column) => [name, cells[column]])), count);
      if (record.term && (record.time || !isBlank(record))) records.push(record);
    } else break;
  }
  if (!header) throw new Error("its first row does not name the columns term and decision");
  return records;
}

function headerIn(line) {
  if (!/decision/i.test(line)) return null;
  const separator = /[,;\t]/.exec(line)?.[0];
  const names = line.toLowerCase().split(separator).map((name) => name.replaceAll('"', "").trim());
  if (!names.includes("term") || !names.includes("decision") || names.some((name) => name && DECISIONS.has(name))) return null;
  return { names, cell: new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|(?!")([^${separator}\n]*))(${separator}|\n|$)`, "y") };
}

function cellsAt(text, pattern, count) {
  for (const cells = []; ;) {
    const match = pattern.exec(text);
    if (!match) throw new Error(`row ${count} has a quotation mark that is not closed`);
    cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim().replace(/^'(?='*[=+@-])/, ""));
    if (match[3] === "\n" || !match[3]) return cells;
  }
}

function recordOf(cells, count) {
  const record = { ...BLANK };
  for (const name of COLUMNS) record[name] = cells[name] ?? "";
  const decision = DECISIONS.get(record.decision.toLowerCase());
  if (decision === undefined) {
    throw new Error(`row ${count} has the decision “${record.decision}”. Write accepted, rejected or deprecated`);
  }
  const [, day, hour = "00:00", zone = "Z"] = ISO_TIME.exec(record.time) ?? [];
  const time = new Date(`${day}T${hour}${zone}`).toJSON();
  if (record.time && !(day && time)) {
    throw new Error(`row ${count} has the time “${record.time}”. Write it as 2027-01-31T09:30:00Z`);
  }
  // A spreadsheet turns some keys into numbers.
  const key = /^[0-9a-f]{16}$/.test(record.key) ? record.key : "";
  return { ...record, decision, key, time: record.time && time, language: record.language.toLowerCase().split(/[-_]/)[0] };
}
