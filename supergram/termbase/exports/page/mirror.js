// Firefox gives each file its own localStorage, but all files the same cookies. So there a copy of the records
// goes into cookies, where a page that was renamed or moved finds it. The cookies of files are sent nowhere.

const COOKIE_LENGTH = 4000;
const MOST_COOKIES = 100; // Past 180 in all, Firefox drops the oldest.
const COOKIE_SECONDS = 400 * 24 * 3600;
const PATH_NOTE = "Firefox can keep these decisions only with this file’s name and folder. " +
  "Before you rename or move the page, download them, and load them there.";

const mirror = {
  isNeeded: navigator.userAgent.includes("Firefox") && location.protocol === "file:",
  timer: 0,
  hasWarned: false,

  cookie(part) {
    return `supergram-${data.corpus}-${part}`;
  },

  put(part, value) {
    document.cookie = `${this.cookie(part)}=${value}; path=/; samesite=strict; max-age=${value ? COOKIE_SECONDS : 0}`;
  },

  // The `head` is the number of parts and a mark of this one copy.
  read() {
    const cookies = new Map(document.cookie.split("; ").map((cookie) => cookie.split(/=(.*)/, 2)));
    const head = cookies.get(this.cookie("head")) ?? "0";
    return { head, parts: Array.from({ length: parseInt(head, 10) }, (_, part) => cookies.get(this.cookie(part))) };
  },

  // Merges a copy that a page of another path has left. Returns whether there was one.
  async takeIn() {
    if (!this.isNeeded) return false;
    const { head, parts } = this.read();
    if (!parts.length || head === storage.get("mirrored")) return false;
    try {
      decisions.merge([...storage.unpacked(await inflated(parts.join(""))).values()]);
    } catch {
      notify("path", "Firefox has dropped its copy of the decisions made under another name of this page. " +
        "Open the page under that name, download them, and load them here.");
    }
    storage.set("mirrored", head);
    return true;
  },

  // The more records there are, the longer it waits for a pause in the work.
  renew() {
    clearTimeout(this.timer);
    if (this.isNeeded) this.timer = setTimeout(() => this.write(), Math.min(decisions.records.size, 2000));
  },

  async write() {
    if (await this.takeIn()) afterChange();
    const json = JSON.stringify([...decisions.records.values()].map(storage.packed));
    const packed = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
    const text = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
    const count = Math.ceil(text.length / COOKIE_LENGTH);
    const head = `${count}.${Date.now()}`;
    if (count <= MOST_COOKIES) {
      const parts = Math.max(count, this.read().parts.length);
      for (let part = 0; part < parts; part++) this.put(part, text.slice(part * COOKIE_LENGTH, (part + 1) * COOKIE_LENGTH));
      this.put("head", head);
    }
    if (this.read().head === head) storage.set("mirrored", head);
    else if (!this.hasWarned) {
      this.hasWarned = true;
      notify("path", PATH_NOTE);
    }
  },
};
