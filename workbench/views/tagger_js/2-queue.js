// The outputs in the queue: loading them ahead, and keeping keys that are typed before they arrive.
class Queue {
  constructor(root, { send, outbox, scope, onMove }) {
    Object.assign(this, { root, send, onMove, items: new Map(), undone: [], history: [], typed: [], index: 0 });
    this.outbox = new Outbox(outbox, send, () => this.drawStatus(), (...reply) => this.onSaved(...reply));
    this.stop = new AbortController();
    const listening = { signal: this.stop.signal, capture: true };
    (scope === "page" ? window : root).addEventListener("keydown", (event) => this.onKey(event), listening);
    window.addEventListener("mouseup", (event) => this.onMouseUp(event), listening);
    window.addEventListener("beforeunload", (event) => (this.typed.length || (this.outbox.volatile && this.outbox.waiting.length)) && event.preventDefault(), listening);
    this.open();
  }

  close() {
    this.stop.abort();
    this.outbox.closed = true;
  }

  get item() {
    return this.items.get(this.index);
  }

  async ask(request) {
    while (!this.stop.signal.aborted) {
      try {
        return await this.send(request);
      } catch (error) {
        this.say(error instanceof TypeError ? "The server cannot be reached. Trying again…" : error.message);
        await pause(1500);
      }
    }
    return new Promise(() => {});
  }

  async open() {
    this.draw();
    // What an earlier visit left unsaved goes first, so that what is loaded includes it.
    await this.outbox.flush();
    this.desk = await this.ask({ op: "open" });
    this.message = this.refusal;
    this.done = new Set(this.desk.done ?? []);
    this.isOver = this.desk.mode === "campaign" && this.done.size === this.desk.count;
    if (this.desk.count) this.go(this.desk.start, false);
    this.draw();
  }

  async load() {
    const near = (from, to) => Array.from({ length: to - from }, (_, n) => from + n).filter((i) => i >= 0 && i < this.desk.count && !this.items.has(i));
    if (this.loading || !near(this.index - 3, this.index + AHEAD / 2).length) return;
    const wanted = near(this.index - 10, this.index + AHEAD);
    this.loading = true;
    const { items } = await this.ask({ op: "items", start: wanted[0], stop: wanted.at(-1) + 1 });
    const wasWaiting = !this.item;
    for (const item of items) if (!this.items.has(item.index)) this.items.set(item.index, item);
    this.loading = false;
    if (wasWaiting) this.arrived();
    if (items.length) this.load();
  }

  arrived() {
    this.reset();
    this.draw();
    while (this.typed.length && this.isReady()) this.press(this.typed.shift());
  }

  isReady() {
    return this.item && !(this.item.facts === null && this.mark("revealed"));
  }

  onSaved({ refused, revealed = [] }, events) {
    for (const { index, facts, source } of revealed) {
      if (this.items.get(index)?.facts === null) {
        Object.assign(this.items.get(index), { facts, source });
        if (index === this.index) this.arrived();
      }
    }
    const reasons = events.map((event) => refused[event.change]).filter(Boolean);
    if (!reasons.length) return;
    this.refusal = `Not saved: ${[...new Set(reasons)].join(" ")}`;
    if (!this.desk) return;
    // What is on screen is no longer what is stored.
    Object.assign(this, { items: new Map(), history: [], undone: [], typed: [], desk: null });
    this.outbox.flush().then(() => this.open());
  }
}
