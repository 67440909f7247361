// Tags, ratings and verdicts. Each step records what it replaced, which is all that undoing needs.
class Editor extends Queue {
  commit(steps) {
    this.history.push(this.apply(this.index, steps));
    this.undone = [];
  }

  apply(index, steps) {
    const item = this.items.get(index);
    const inverse = steps.map((step) => {
      if (step.criterion) {
        const before = { criterion: step.criterion, value: item.ratings[step.criterion] ?? null };
        item.ratings[step.criterion] = step.value;
        this.outbox.add({ ref: item.ref, ...step });
        return before;
      }
      const at = item.marks.findIndex(({ id }) => id === step.id);
      const before = at < 0 ? { ...step, deleted: true } : item.marks[at];
      if (step.deleted) item.marks.splice(at, at < 0 ? 0 : 1);
      else if (at < 0) item.marks.push(step);
      else item.marks[at] = step;
      const quote = step.start == null ? undefined : slice(item.text, step.start, step.end);
      this.outbox.add({ ref: item.ref, mark: { ...step, quote } });
      return before;
    });
    this.done[this.verdict(item) ? "add" : "delete"](index);
    return { index, steps: inverse.reverse() };
  }

  travel(from, to, nothing) {
    const last = from.pop();
    if (!last) return this.say(nothing);
    to.push(this.apply(last.index, last.steps));
    this.go(last.index);
  }

  mark(kind, item = this.item) {
    return item.marks.find((mark) => mark.kind === kind);
  }

  verdict(item = this.item) {
    if (!item.flag) return this.mark("reviewed", item);
    return item.marks.find((mark) => ["confirmed", "rejected"].includes(mark.kind) && mark.type === item.flag.name);
  }

  get tags() {
    return this.item.marks.filter((mark) => mark.kind === "error");
  }

  get currentTag() {
    return this.tags.find(({ id }) => id === this.chosenTag) ?? this.tags.at(-1);
  }

  newTag({ type, fact, start, end, severity, note }) {
    return { id: newId(), kind: "error", type, fact, start, end, severity, note };
  }

  addTag(type) {
    if (this.item.facts === null) return this.say("Rate the text first.");
    if (type.counts_as === "omission" && this.span) return this.say("An omission has no words. Choose its fact with ↓.");
    const tag = this.newTag({ type: type.type, fact: this.fact, ...this.span });
    this.commit([tag]);
    Object.assign(this, { chosenTag: tag.id, span: null, fact: null, anchor: null });
  }

  editTag(changes) {
    if (!this.currentTag) return this.say("There is no tag of yours here.");
    this.commit([{ ...this.currentTag, ...changes }]);
  }

  cycleSeverity() {
    const levels = [null, ...this.desk.severities];
    this.editTag({ severity: levels[(levels.indexOf(this.currentTag?.severity ?? null) + 1) % levels.length] });
  }

  chooseTag(step) {
    this.chosenTag = this.tags.at((this.tags.indexOf(this.currentTag) + step) % this.tags.length)?.id;
  }

  decide(kind) {
    const { name, findings } = this.item.flag;
    const old = this.verdict();
    if (kind === "confirmed" && findings.some(({ type }) => !type)) return this.say(`No type of the taxonomy counts as ${name}.`);
    if (old?.kind !== kind) {
      // A confirmation's tags share its id, so that they go when it does.
      const id = newId();
      const gone = old ? this.item.marks.filter((mark) => mark.id.startsWith(old.id)).map((mark) => ({ ...mark, deleted: true })) : [];
      const tags = kind === "confirmed" ? findings.map((finding, n) => ({ ...this.newTag(finding), id: `${id}-${n}` })) : [];
      this.commit([...gone, { id, kind, type: name }, ...tags]);
    }
    this.advance();
  }

  adopt(other) {
    if (!other) return;
    const ratings = this.desk.criteria.map(({ name }) => ({ criterion: name, value: other.ratings[name] ?? null }));
    const theirs = other.marks.filter((mark) => mark.kind === "error").map((mark) => this.newTag(mark));
    this.commit([...this.tags.map((tag) => ({ ...tag, deleted: true })), ...theirs, ...ratings]);
    this.adopted = other;
    this.criterion = this.unanswered();
  }

  get criteria() {
    const isFirst = this.item.facts === null;
    return this.desk.criteria.filter((criterion) => criterion.before_data === isFirst);
  }

  unanswered() {
    return this.criteria.find(({ name }) => this.item.ratings[name] == null);
  }

  rate(criterion, value) {
    if (!(value >= criterion.low && value <= criterion.high)) return this.say(`Answer from ${criterion.low} to ${criterion.high}.`);
    this.commit([{ criterion: criterion.name, value }]);
    this.digits = "";
    this.criterion = this.unanswered() ?? (this.item.facts === null ? criterion : undefined);
  }

  answerWith(key) {
    const criterion = this.criterion;
    if (!criterion || this.span || this.fact !== null) return false;
    if (criterion.kind === "yes-no" && "yn".includes(key)) this.rate(criterion, Number(key === "y"));
    else if (criterion.kind === "scale" && /^\d$/.test(key)) this.rate(criterion, Number(key));
    else if (criterion.kind === "slider" && /^[\d-]$/.test(key)) this.digits += key;
    else if (this.digits && key === "Backspace") this.digits = this.digits.slice(0, -1);
    else if (this.digits && key === "Enter") (this.rate(criterion, Number(this.digits)), (this.digits = ""));
    else if (/^\d$/.test(key)) this.say("Answer with y or n. To tag, select words or a fact first.");
    else return false;
    return true;
  }

  finish() {
    if (this.item.flag) return this.say("Confirm the flag with y, or reject it with n.");
    if ((this.criterion = this.unanswered())) return this.say(`Answer “${this.criterion.question}” first.`);
    if (this.item.facts === null) {
      this.apply(this.index, [{ id: newId(), kind: "revealed" }]);
      // What was judged without the data cannot be changed once it has been seen.
      this.history = this.history.filter(({ index }) => index !== this.index);
      this.undone = [];
      return;
    }
    if (!this.verdict()) this.commit([{ id: newId(), kind: "reviewed" }]);
    this.advance();
  }
}
