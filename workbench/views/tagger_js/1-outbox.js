// The tagging component of the dashboard, the annotators' page and the notebook. It changes its own state at
// once, and saves through an outbox that outlives a reload. Offsets count code points, as Python's do.
// Users' text only ever becomes text nodes. The files of this folder are joined, in order, into one module.

const TYPE_KEYS = "123456789qwertop";
const AHEAD = 60;

const newId = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (b) => b.toString(16).padStart(2, "0")).join("");
const length = (text) => Array.from(text).length;
const slice = (text, start, end) => Array.from(text).slice(start, end).join("");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const readable = (value) => value.replaceAll("_", " ").replace(/^"|"$/g, "");

function h(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.className = [...classes, properties?.class].filter(Boolean).join(" ");
  for (const [key, value] of Object.entries(properties ?? {})) {
    if (key.startsWith("on")) element[key] = value;
    else if (key !== "class" && value !== undefined && value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

function segments(text, granularity) {
  let end = 0;
  return Array.from(new Intl.Segmenter(undefined, { granularity }).segment(text), ({ segment }) => {
    const start = end;
    end += length(segment);
    return { start, end, isSpace: !segment.trim() };
  });
}

export function overHttp(address) {
  return async (request) => {
    const settings = { method: "POST", headers: { "content-type": "application/json" }, signal: AbortSignal.timeout(30000) };
    const response = await fetch(address, { ...settings, body: JSON.stringify(request) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
}

// Sends changes in order until each is acknowledged. The server stores a change once, however often it comes.
class Outbox {
  constructor(name, send, onChange, onAnswer) {
    Object.assign(this, { prefix: `wb-outbox:${name}:`, send, onChange, onAnswer, problem: "", serial: 0, waiting: [] });
    this.stored((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.prefix)).sort();
      this.waiting = keys.map((key) => ({ key, event: JSON.parse(storage.getItem(key)) }));
    });
  }

  stored(use) {
    try {
      use(localStorage);
    } catch {
      // Storage is full or forbidden: the changes still wait in memory, and leaving the page asks first.
      this.volatile = true;
    }
  }

  add(event) {
    const change = newId();
    this.serial = Math.max(this.serial + 1, Date.now() * 1000);
    const entry = { key: `${this.prefix}${this.serial}:${change}`, event: { ...event, change } };
    this.waiting.push(entry);
    this.stored((storage) => storage.setItem(entry.key, JSON.stringify(entry.event)));
    this.flush();
  }

  flush() {
    return (this.flushing ??= this.drain().finally(() => (this.flushing = null)));
  }

  async drain() {
    // Lets the changes of one keypress travel together.
    await null;
    while (this.waiting.length && !(this.closed && this.problem && !this.volatile)) {
      const batch = this.waiting.slice(0, 200);
      let answer;
      try {
        answer = await this.send({ op: "save", events: batch.map(({ event }) => event) });
      } catch (error) {
        this.problem = error instanceof TypeError ? "The server cannot be reached." : error.message;
        this.onChange();
        await pause(1000);
        continue;
      }
      this.problem = "";
      this.waiting.splice(0, batch.length);
      this.stored((storage) => batch.forEach(({ key }) => storage.removeItem(key)));
      this.onAnswer(answer, batch.map(({ event }) => event));
      this.onChange();
    }
  }
}
