// Moving and selecting, with the keyboard and the mouse.
class Controls extends Editor {
  advance() {
    if (this.desk.mode === "tag") return this.go(this.index + 1);
    for (let step = 1; step < this.desk.count; step++) {
      const index = (this.index + step) % this.desk.count;
      if (!this.done.has(index)) return this.go(index);
    }
    this.isOver = true;
  }

  go(index, tell = true) {
    if (index < 0 || index >= this.desk.count) return this.desk.count > 1 && this.say(`This is the ${index < 0 ? "first" : "last"} one.`);
    if (tell) this.isOver = false;
    this.hasMoved ||= tell;
    this.index = index;
    this.reset();
    this.load();
  }

  reset() {
    Object.assign(this, { span: null, fact: null, lastFact: null, anchor: null, cursor: null, digits: "", isNoting: false, adopted: null });
    if (!this.item) return;
    this.item.words ??= segments(this.item.text, "word").filter(({ isSpace }) => !isSpace);
    this.criterion = this.unanswered();
    if (this.hasMoved) this.onMove?.(this.item);
  }

  moveWord(step, extend) {
    const words = this.item.words;
    if (!words.length || this.item.facts === null) return;
    const from = this.cursor ?? (step > 0 ? -1 : words.length);
    this.cursor = Math.min(Math.max(from + step, 0), words.length - 1);
    if (!extend || this.anchor === null) this.anchor = this.cursor;
    const [first, last] = [this.anchor, this.cursor].sort((a, b) => a - b);
    Object.assign(this, { span: { start: words[first].start, end: words[last].end }, fact: null });
  }

  moveFact(step) {
    const count = this.item.facts?.length;
    if (count) this.chooseFact(((this.lastFact ?? (step > 0 ? -1 : count)) + step + count) % count);
  }

  chooseFact(fact) {
    Object.assign(this, { fact, lastFact: fact, span: null, anchor: null });
  }

  // Takes over the browser's own selection: whole words, or with Alt exactly the characters.
  takeSelection(exact) {
    const selection = getSelection();
    const text = this.root.querySelector(".wb-judged");
    if (!text || !selection.rangeCount || selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(text)) return false;
    const range = selection.getRangeAt(0);
    const offset = (node, at) => {
      const before = new Range();
      before.selectNodeContents(text);
      const side = before.comparePoint(node, at);
      if (!side) before.setEnd(node, at);
      return side < 0 ? 0 : length(before.toString());
    };
    const [start, end] = [offset(range.startContainer, range.startOffset), offset(range.endContainer, range.endOffset)];
    selection.removeAllRanges();
    return this.select(start, end, exact ? segments(this.item.text, "grapheme") : this.item.words);
  }

  select(start, end, units) {
    const touched = units.filter((unit) => unit.start < end && unit.end > start);
    if (!touched.length || this.item.facts === null) return false;
    const wordAt = (at) => Math.max(this.item.words.findLastIndex((word) => word.start <= at), 0);
    const span = { start: touched[0].start, end: touched.at(-1).end };
    Object.assign(this, { span, fact: null, anchor: wordAt(span.start), cursor: wordAt(span.end - 1) });
    return true;
  }

  onMouseUp(event) {
    if (!this.isDragging) return;
    this.isDragging = false;
    const start = Number(event.target.dataset?.start);
    if (this.takeSelection(event.altKey) || this.select(event.shiftKey && this.span ? Math.min(this.span.start, start) : start, Math.max(start + 1, (event.shiftKey && this.span?.end) || 0), this.item.words)) this.draw();
  }

  // Rows of keys, what they do, whether they apply, and the action.
  get bindings() {
    const { mode, types, criteria, count } = this.desk;
    const tagging = types.length > 0;
    const others = this.item?.others ?? [];
    return [
      [["j"], "Next output", count > 1, () => this.go(this.index + 1)],
      [["k"], "Previous output", count > 1, () => this.go(this.index - 1)],
      [["y"], "Confirm the flag as a tag", mode === "flags", () => this.decide("confirmed")],
      [["n"], "Reject the flag", mode === "flags", () => this.decide("rejected")],
      [["Enter"], "Finished with this one: with no tags, it has no errors", mode !== "flags", () => this.finish()],
      [["ArrowRight", "l"], "Select the next word", tagging, () => this.moveWord(1)],
      [["ArrowLeft", "h"], "Select the previous word", tagging, () => this.moveWord(-1)],
      [["Shift+ArrowRight", "L"], "Extend the selection", tagging, () => this.moveWord(1, true)],
      [["Shift+ArrowLeft", "H"], "Extend it to the left", tagging, () => this.moveWord(-1, true)],
      [["ArrowDown"], "Select the next fact", tagging, () => this.moveFact(1)],
      [["ArrowUp"], "Select the previous fact", tagging, () => this.moveFact(-1)],
      [["Escape"], "Select nothing: a digit then tags the whole output", true, () => Object.assign(this, { span: null, fact: null, anchor: null, digits: "", showsHelp: false })],
      [["s"], "Severity of the current tag", tagging, () => this.cycleSeverity()],
      [["c"], "Note on the current tag", tagging, () => (this.currentTag ? (this.isNoting = true) : this.editTag())],
      [["x", "Delete", "Backspace"], "Delete the current tag", tagging, () => this.editTag({ deleted: true })],
      [["]"], "Next tag", tagging, () => this.chooseTag(1)],
      [["["], "Previous tag", tagging, () => this.chooseTag(-1)],
      [["g"], "Go to another question", criteria.length > 0, () => ((this.digits = ""), (this.criterion = this.criteria[this.criteria.indexOf(this.criterion) + 1]))],
      [["a"], "Take over the next annotator's answers", mode === "settle", () => this.adopt(others[(others.indexOf(this.adopted) + 1) % others.length])],
      [["u", "Ctrl+z"], "Undo", true, () => this.travel(this.history, this.undone, "There is nothing to undo.")],
      [["U", "Ctrl+Z", "Ctrl+y"], "Redo", true, () => this.travel(this.undone, this.history, "There is nothing to redo.")],
      [["?"], "Show or hide these keys", true, () => (this.showsHelp = !this.showsHelp)],
    ].filter(([, , applies]) => applies);
  }

  onKey(event) {
    const target = event.composedPath()[0];
    const isMine = this.root.contains(target);
    if (!this.root.isConnected || event.isComposing) return;
    if (isMine && target.matches(".wb-note")) return this.onNoteKey(event, target);
    if (target.matches?.("input:not([type=range], [type=radio], [type=checkbox]), textarea, select, [contenteditable=true], [role=combobox], [role=option], [role=grid] *")) return;
    if (target.matches?.("input, button, a, summary") && !(isMine && target.type === "range") && ["Enter", " "].includes(event.key)) return;
    if (isMine && target.matches("input") && event.key.startsWith("Arrow")) return;
    const isControl = (event.ctrlKey || event.metaKey) && !event.altKey;
    const key = (isControl ? "Ctrl+" : event.shiftKey && event.key.length > 1 ? "Shift+" : "") + event.key;
    // Even while loading, arrows must not reach the page behind a dialog.
    if (key.startsWith("Arrow")) event.stopPropagation();
    if (!this.desk?.count || (event.altKey && event.key.length > 1)) return;
    if (key === "Escape" && !(this.span || this.fact !== null || this.showsHelp || this.digits)) return;
    if (!/^[\dyn-]$/.test(key) && !TYPE_KEYS.split("").includes(key) && !this.bindings.some(([keys]) => keys.includes(key))) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down may move, but must not tag or answer twice.
    if (event.repeat && !/Arrow|^[jkhlHL]$/.test(key)) return;
    if (this.isReady() && !this.typed.length) this.press(key);
    else this.typed.push(key);
    this.drawStatus();
  }

  onNoteKey(event, input) {
    event.stopPropagation();
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") input.value = this.currentTag.note ?? "";
    this.root.focus({ preventScroll: true });
  }

  press(key) {
    this.act(() => {
      this.takeSelection(false);
      if (this.isOver && !["k", "u", "Ctrl+z", "?"].includes(key)) return;
      if (this.isOver && key === "k") return this.go(this.index);
      if (this.answerWith(key)) return;
      const type = key.length === 1 && this.desk.types[TYPE_KEYS.indexOf(key)];
      if (type) this.addTag(type);
      else this.bindings.find(([keys]) => keys.includes(key))?.[3]();
    });
  }

  act(action) {
    if (document.activeElement?.matches(".wb-note")) this.root.focus({ preventScroll: true });
    this.message = this.refusal = "";
    action();
    this.draw();
  }

  say(message) {
    this.message = message;
    this.drawStatus();
  }
}
