// Drawing. Everything is drawn afresh after each key, which takes a millisecond or two.
class Tagger extends Controls {
  button(name, key, label, action, properties) {
    // Without the focus, the selection stays and Enter does not press it again.
    const onmousedown = (event) => (event.preventDefault(), this.root.focus({ preventScroll: true }));
    return h(`button${name}`, { type: "button", onmousedown, onclick: () => this.act(action), ...properties }, key && h("kbd", {}, key), label);
  }

  draw() {
    const hadFocus = this.root.contains(document.activeElement);
    this.status = h("span.wb-saving", { role: "status" });
    this.hint = h("p.wb-hint", { role: "alert" });
    this.root.dataset.index = this.isReady() ? this.index : "";
    this.root.replaceChildren(...this.parts().filter(Boolean));
    this.drawStatus();
    (this.root.querySelector(".wb-note") ?? (hadFocus ? this.root : null))?.focus({ preventScroll: true });
  }

  drawStatus() {
    const { problem } = this.outbox;
    // Keys typed ahead of their output are unsaved work too.
    const waiting = [...this.outbox.waiting, ...this.typed];
    this.root.dataset.pending = waiting.length;
    this.status.className = `wb-saving wb-chip ${problem ? "wb-bad" : waiting.length ? "wb-doubt" : "wb-good"}`;
    this.status.textContent = waiting.length ? `${waiting.length} not saved yet${problem ? `. ${problem} Trying again…` : "…"}` : "✓ Saved";
    this.hint.textContent = this.message ?? "";
    this.root.querySelector(".wb-over")?.replaceChildren(waiting.length ? "Saving your last answers. Keep this page open." : "All done, and saved. Thank you!");
  }

  parts() {
    const { desk, item } = this;
    if (desk?.closed) return [h("p.wb-notice.wb-info", {}, "Thank you. Your answers to the screening questions do not fit this study.")];
    if (desk?.screening) return [this.instructions(true), this.screening(), this.hint];
    if (!desk?.count) return [h("header", {}, h("span.wb-muted", {}, desk ? "There is nothing here to judge." : "Loading…"), this.status), this.hint];
    if (this.isOver) return [this.header(), h("p.wb-over"), h("p.wb-muted", {}, "Press k to look over your answers."), this.hint];
    if (!item) return [this.header(), h("p.wb-muted", {}, "Loading…"), this.hint];
    const facts = item.facts === null ? h("p.wb-muted", {}, this.mark("revealed") ? "Loading the data…" : "The data is shown once you have rated the text.") : this.facts();
    // In text-to-RDF the input is a text, and the output is triples.
    const input = item.source ? [h("h4", {}, "Input text"), h("p.wb-text", { dir: "auto" }, item.source), h("h4", {}, "Gold triples")] : h("h4", {}, "Facts");
    const output = [h("h4", {}, item.source ? "Output" : "Text"), this.text(), this.tagList(), item.flag && this.flag(), this.others(), !item.source && this.references()];
    const both = h("div.wb-desk", {}, h("section", {}, input, facts), h("section", {}, output));
    return [this.header(), this.showsHelp && this.help(), this.instructions(!this.done.size), both, this.ratings(), this.palette(), this.hint];
  }

  header() {
    const { desk, item } = this;
    const verdict = item && !this.isOver && this.verdict();
    const state = verdict && (verdict.kind !== "reviewed" ? verdict.kind : desk.mode === "settle" ? "settled" : this.tags.length || !desk.types.length ? "reviewed" : "reviewed, no errors");
    return h("header", {},
      desk.count > 1 && [
        this.button("", "k", "Previous", () => this.go(this.index - !this.isOver)),
        this.button("", "j", "Next", () => this.go(this.index + 1)),
        h("span.wb-place.wb-muted", {}, `${(this.index + 1).toLocaleString("en")} of ${desk.count.toLocaleString("en")}`),
      ],
      desk.mode !== "tag" && [h("progress", { value: this.done.size, max: desk.count }), h("span.wb-muted", {}, `${this.done.size.toLocaleString("en")} done`)],
      item?.system && h("span.wb-which", {}, h("b", {}, item.system), " ", h("span.wb-muted", {}, item.input_id)),
      item?.stage === "training" && h("span.wb-chip.wb-doubt", {}, "training round"),
      state && h("span.wb-state.wb-chip.wb-good", {}, `✓ ${state}`),
      h("span.wb-gap"), h("span.wb-muted", {}, desk.annotator), this.status,
      this.button("", "?", "Keys", () => (this.showsHelp = !this.showsHelp)));
  }

  instructions(isOpen) {
    if (!this.desk.instructions) return null;
    const ontoggle = (event) => (this.showsInstructions = event.target.open);
    return h("details", { open: (this.showsInstructions ?? isOpen) && "", ontoggle }, h("summary", {}, "Instructions"), h("p.wb-text", { dir: "auto" }, this.desk.instructions));
  }

  screening() {
    const onsubmit = async (event) => {
      event.preventDefault();
      const chosen = new FormData(event.target);
      await this.ask({ op: "screen", answers: this.desk.screening.map(({ options }, n) => options[chosen.get(`q${n}`)]) });
      this.open();
    };
    const question = ({ question, options }, n) => h("fieldset", {}, h("legend", {}, question),
      options.map((option, value) => h("label", {}, h("input", { type: "radio", name: `q${n}`, value, required: "" }), option)));
    return h("form", { onsubmit }, h("h4", {}, "Before you start"), this.desk.screening.map(question), h("button.wb-primary", {}, "Continue"));
  }

  facts() {
    if (!this.item.facts.length) return h("p.wb-muted", {}, "This input has no facts.");
    return h("ol.wb-facts", {}, this.item.facts.map(([subject, predicate, value], fact) => {
      const classes = [fact === this.fact && "wb-selected", this.tags.some((tag) => tag.fact === fact) && "wb-marked", this.item.flag?.findings.some((each) => each.fact === fact) && "wb-flagged"];
      const onclick = () => this.act(() => (fact === this.fact ? (this.fact = null) : this.chooseFact(fact)));
      return h("li", { class: classes.filter(Boolean).join(" "), onclick }, h("span.wb-badge", {}, fact), h("span", {}, readable(subject), " ", h("span.wb-predicate", {}, predicate), " ", readable(value)));
    }));
  }

  text() {
    const { text, words, flag, others } = this.item;
    if (!text.trim()) return h("p.wb-judged.wb-muted", {}, "The output is empty.");
    const spans = (marks) => marks.filter((mark) => mark?.start != null);
    const layers = {
      "wb-word": words, "wb-selected": spans([this.span]), "wb-marked": spans(this.tags), "wb-current": spans([this.currentTag]),
      "wb-unsupported": spans(flag?.findings ?? []), "wb-theirs": spans(others.flatMap(({ marks }) => marks)),
    };
    const characters = Array.from(text);
    const edges = [...new Set([0, characters.length, ...Object.values(layers).flat().flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
    const covers = (at) => ({ start, end }) => start <= at && at < end;
    return h("p.wb-judged.wb-text", { dir: "auto", onmousedown: () => (this.isDragging = true) }, edges.slice(0, -1).map((start, n) => {
      const classes = Object.keys(layers).filter((name) => layers[name].some(covers(start)));
      if (layers["wb-marked"].filter(covers(start)).length > 1) classes.push("wb-twice");
      return h("span", { class: classes.join(" "), "data-start": start }, characters.slice(start, edges[n + 1]).join(""));
    }));
  }

  place({ fact, start, end }) {
    return [fact != null && `fact ${fact}`, start != null && `“${slice(this.item.text, start, end)}”`].filter(Boolean).join(" ") || "whole output";
  }

  describe(tag) {
    return [h("b", {}, tag.type), ` ${this.place(tag)}`, tag.severity && h("em", {}, ` ${tag.severity}`), tag.note && h("span.wb-muted", {}, ` — ${tag.note}`)];
  }

  tagList() {
    const current = this.currentTag;
    const chips = this.tags.map((tag) => h("span.wb-chip.wb-tag", { class: tag === current && "wb-current", onclick: () => this.act(() => (this.chosenTag = tag.id)) }, this.describe(tag)));
    const onblur = (event) => {
      if (!this.isNoting) return;
      this.isNoting = false;
      const note = event.target.value.toWellFormed().trim() || null;
      if (note !== (current.note ?? null)) this.commit([{ ...current, note }]);
      queueMicrotask(() => this.draw());
    };
    const tools = this.isNoting
      ? h("input.wb-note", { value: current.note ?? "", maxlength: 2000, placeholder: "A note; Enter saves it", "aria-label": "Note", onblur, onfocus: (event) => event.target.select() })
      : current && [["s", "Severity"], ["c", "Note"], ["x", "Delete"]].map(([key, label]) => this.button(".wb-quiet", key, label, () => this.bindings.find(([keys]) => keys[0] === key)[3]()));
    return h("div.wb-row.wb-tags", {}, chips, tools);
  }

  flag() {
    const { name, score, findings } = this.item.flag;
    return h("div.wb-flag", {},
      h("div.wb-row", {}, h("span.wb-chip.wb-bad", {}, `flagged: ${name}`), h("span.wb-muted", {}, `score ${score.toFixed(2)}`), h("span.wb-gap"),
        this.button(".wb-primary", "y", "Confirm", () => this.decide("confirmed")), this.button("", "n", "Reject", () => this.decide("rejected"))),
      findings.map((finding) => h("p", {}, h("b", {}, finding.what), ` ${this.place(finding)} `, h("span.wb-muted", {}, finding.evidence))));
  }

  others() {
    return this.item.others.map((other) => {
      const tags = other.marks.filter(({ kind }) => kind === "error");
      return h("div.wb-row.wb-other", {}, h("b", {}, other.annotator),
        tags.map((tag) => h("span.wb-chip.wb-tag", {}, this.describe(tag))),
        !tags.length && other.marks.length > 0 && this.desk.types.length > 0 && h("span.wb-muted", {}, "no errors"),
        Object.entries(other.ratings).map(([name, value]) => h("span.wb-muted", {}, `${name} `, h("b", {}, this.desk.criteria.find((each) => each.name === name)?.kind === "yes-no" ? ["no", "yes"][value] : value))),
        this.desk.mode === "settle" && this.button(".wb-quiet", "a", "Take over", () => this.adopt(other)));
    });
  }

  references() {
    const references = this.item.references ?? [];
    const ontoggle = (event) => (this.showsReferences = event.target.open);
    return references.length > 0 && h("details", { open: Boolean(this.showsReferences) && "", ontoggle }, h("summary.wb-muted", {}, "References"), references.map((text) => h("p.wb-text.wb-reference", { dir: "auto" }, text)));
  }

  ratings() {
    return this.criteria.length > 0 && h("div.wb-ratings", {}, this.criteria.map((criterion) => {
      const { name, kind, low, high, labels, question } = criterion;
      const value = this.item.ratings[name];
      const isActive = criterion === this.criterion && !this.span && this.fact === null;
      const choice = (answer, key, label) => this.button("", key, label, () => this.rate(criterion, answer), { "aria-pressed": String(value === answer) });
      // A click on the thumb, where it starts, changes nothing but is an answer too.
      const slid = (event) => event.target.isConnected && this.act(() => this.rate(criterion, Number(event.target.value)));
      const controls = kind === "yes-no" ? [choice(1, "y", "Yes"), choice(0, "n", "No")]
        : kind === "scale" ? Array.from({ length: high - low + 1 }, (_, n) => choice(low + n, null, String(low + n)))
        : h("input", { type: "range", min: low, max: high, value: value ?? (low + high) / 2, class: value == null && "wb-unset", "aria-label": name, onchange: slid, onclick: slid });
      const number = kind === "slider" && h("output", {}, (isActive && this.digits && `${this.digits} ⏎`) || (value ?? `type ${low} to ${high}`));
      return h("div.wb-row.wb-criterion", { class: isActive && "wb-active", "data-name": name }, h("span.wb-question", {}, question), h("span.wb-muted", {}, labels[0]), controls, h("span.wb-muted", {}, labels[1]), number);
    }));
  }

  palette() {
    const { types, mode } = this.desk;
    const isFirst = this.item.facts === null;
    const finish = isFirst ? "Show the data" : mode === "settle" ? "Settled" : this.tags.length || !types.length ? "Done" : "No errors";
    const isAnswering = this.criterion && !this.span && this.fact === null;
    const target = isAnswering ? "To tag, select words or a fact." : `A key tags ${this.span || this.fact !== null ? this.place({ fact: this.fact, ...this.span }) : "the whole output. Select words with the mouse or → and Shift+→, or a fact with ↓"}.`;
    return h("footer", {},
      !isFirst && types.length > 0 && [h("p.wb-muted", {}, target), h("div.wb-row.wb-types", {}, types.map((type, n) => this.button("", TYPE_KEYS[n], type.type, () => this.addTag(type), { title: type.description })))],
      h("div.wb-row", {}, mode !== "flags" && this.button(".wb-primary", "⏎", finish, () => this.finish()), this.button(".wb-quiet", "u", "Undo", () => this.travel(this.history, this.undone, "There is nothing to undo."))));
  }

  help() {
    const symbols = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc" };
    const row = (keys, meaning) => h("div", {}, h("span", {}, keys.map((key) => h("kbd", {}, key.replace(/Arrow\w+|Escape/, (name) => symbols[name])))), h("span", {}, meaning));
    return h("div.wb-help", {},
      this.desk.types.map((type, n) => row(TYPE_KEYS.slice(n, n + 1).split("").filter(Boolean), [h("b", {}, type.type), ` ${type.description}`])),
      this.desk.criteria.length > 0 && row(["0–9", "y", "n"], "Answer the highlighted question"),
      this.bindings.map(([keys, meaning]) => row(keys.slice(0, 2), meaning)));
  }
}

// `scope` is "page" where the component may take any key, and "element" where only while it has the focus.
export function mount(parent, settings) {
  const root = parent.appendChild(h("div.wb.wb-tagger.tex2jax_ignore.mathjax_ignore", { tabindex: 0, "data-lm-suppress-shortcuts": "true" }));
  const tagger = new Tagger(root, settings);
  if (settings.scope === "page") root.focus({ preventScroll: true });
  return () => (tagger.close(), root.remove());
}
