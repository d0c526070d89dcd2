// One text field: what the worker is doing in it, and the hints that it holds.

import type { Pasting } from "./pasting";
import {
  carryOver,
  isDue,
  isPlaced,
  looksWhole,
  type PlacedHint,
  type Writing,
  wordOf,
} from "./patience";
import { brokenRules, hasSlot } from "./rules";
import type { Draft } from "./task-memory";
import { findEdit, isWordCharacter, toUnits } from "./text";
import { isPaste, isUndo, TypingMeter } from "./typing";
import { type Control, replaceRange, setValue } from "./view/control";
import { Panel } from "./view/panel";
import { afterPress } from "./view/pointer";
import type { Hint } from "./widget.d";
import { say } from "./wording";

const REST_MS = 1500;

/** What a field needs from its set. */
export interface Siblings {
  readonly prompt: string;
  readonly slots: string[];
  readonly unavailable: boolean;
  readonly breaksPasteRule: boolean;
  readonly owner: {
    readonly pasting: Pasting;
    /** Words that the worker has vouched for, in any field. */
    readonly dismissedWords: Set<string>;
    render(): void;
  };
  textsBefore(field: Field): string[];
  changed(midWord: boolean): void;
  /** Sends what is unsent without waiting for a pause. */
  flush(): void;
  shown(field: Field, hints: Hint[]): void;
}

export class Field {
  text: string;
  readonly form: HTMLFormElement | null;
  readonly meter = new TypingMeter();
  #hints: Hint[] = [];
  /** Whether #hints are the server's answer on exactly the current text. */
  #checked = false;
  #deep = false;
  #dismissedKinds = new Set<string>();
  #stopped = false;
  /** A paste was declined, and nothing has been written since. */
  #declined = false;
  #composing = false;
  #replacing = false;
  #writing = { finished: true, resting: false, inBulk: false };
  #typingAt: number | undefined;
  #restTimer: number | undefined;
  #panel: Panel;
  #listening = new AbortController();

  constructor(
    readonly control: Control,
    private set: Siblings,
    position: number,
  ) {
    this.text = control.value;
    this.form = control.form;
    this.#panel = new Panel(
      control,
      position,
      (hint, word) => this.#accept(hint, word),
      (kind, word) => this.#dismiss(kind, word),
    );
    const on = (types: string, listener: (event: Event) => void) => {
      for (const type of types.split(" ")) {
        control.addEventListener(type, listener, { signal: this.#listening.signal });
      }
    };
    on("input change", (event) => this.sync(event));
    on("paste drop", (event) => this.#screen(event));
    on("beforeinput", (event) => isPaste((event as InputEvent).inputType) && this.#screen(event));
    on("compositionstart", () => {
      this.#composing = true;
    });
    on("compositionend", () => {
      this.#composing = false;
      this.#typingAt = undefined;
      set.changed(false);
    });
    on("focus", () => {
      this.sync();
      this.meter.start();
    });
    on("keyup click", () => this.render());
    on("blur", () => afterPress(() => control.matches(":focus") || this.#finish()));
  }

  get composing(): boolean {
    return this.#composing;
  }

  /** A disabled field is no part of the host's results, and a hidden one cannot be corrected. */
  get editable(): boolean {
    const { control } = this;
    return !control.matches(":disabled") && !control.readOnly && !!control.getClientRects().length;
  }

  restore(draft: Draft | undefined): void {
    if (!draft) return;
    if (!this.text && draft.text) this.#replace(() => setValue(this.control, draft.text));
    if (this.text !== draft.text) return;
    this.meter.totals = draft.typing;
    this.meter.excuse = draft.excuse;
  }

  /** Takes in the control's value, however it came to change. */
  sync(event?: Event): void {
    const { control, text: before } = this;
    const text = control.value;
    if (text === before) return;
    const inputType = (event as InputEvent | undefined)?.inputType ?? "";
    const byWorker = !!event && !this.#replacing;
    if (byWorker) this.meter.record(before, text, inputType, this.set.owner.pasting);
    this.text = text;
    if (!text) this.#dismissedKinds.clear(); // a fresh start gets fresh advice
    this.#hints = carryOver(this.#hints, before, text);
    this.#checked = this.#stopped = this.#declined = false;

    const { start, newEnd } = findEdit(before, text);
    const caret = control.selectionEnd ?? text.length;
    const inBulk = !this.#composing && [...text.slice(start, newEnd)].length > 1;
    const inWord = isWordCharacter(text[caret - 1]) || isWordCharacter(text[caret]);
    const endsSentence = caret === text.length && /[.?!。？！؟।]\s*$/.test(text) && newEnd > start;
    const byKey = byWorker && control.matches(":focus") && !isPaste(inputType);
    this.#typingAt = byKey && !inBulk && inWord && !isUndo(inputType) ? caret : undefined;
    this.#writing = { finished: !byKey || endsSentence, resting: false, inBulk };
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#writing.resting = !this.#composing;
      this.render();
    }, REST_MS);
    this.set.changed(this.#typingAt !== undefined);
  }

  /** Takes the server's hints on `asked`, which the worker may have changed since. */
  hear(asked: string, hints: Hint[], deep = false): void {
    if (deep && asked !== this.text) return; // its hints on single words are here already
    // Typing in a sibling brings quick answers on this text too. Its deep hints must not blink.
    if (this.#checked && this.#deep && !deep && !this.#hints.some(isBlock)) return;
    this.#deep = deep;
    const inUnits = hints.map((hint) =>
      isPlaced(hint)
        ? { ...hint, start: toUnits(asked, hint.start), end: toUnits(asked, hint.end) }
        : hint,
    );
    this.#hints = carryOver(inUnits, asked, this.text);
    this.#checked = asked === this.text;
  }

  /** The reasons to stop Submit. A repeat depends on the siblings, so the page alone judges it. */
  blocks(): Hint[] {
    const { set } = this;
    const own = brokenRules(this.text, set.prompt, set.slots, set.textsBefore(this));
    const slots = this.#hints.filter((hint) => hint.kind === "missing_slot" && this.#checked);
    return own.some((hint) => hint.kind !== "missing_slot") || !slots.length ? own : slots;
  }

  /** Shows why Submit was stopped, and returns whether there is a reason here. */
  stop(): boolean {
    this.#stopped = this.editable && this.blocks().length > 0;
    if (this.#stopped) this.#finish();
    return this.#stopped;
  }

  render(): void {
    const { text, set } = this;
    const typingAt = this.control.selectionEnd === this.#typingAt ? this.#typingAt : undefined;
    const writing: Writing = { ...this.#writing, text, prompt: set.prompt, typingAt };
    const blocks = this.blocks();
    // Until the next answer, a changed slot keeps its underline, but it no longer blocks.
    const changedSlots = this.#hints.filter((hint) => isBlock(hint) && !this.#checked);
    const hints = [
      ...(blocks[0]?.kind === "missing_slot" && changedSlots.length ? changedSlots : blocks),
      ...this.#hints.filter((hint) => {
        const [dismissed, name] = this.#dismissal(hint.kind, wordOf(hint, text));
        return !isBlock(hint) && !dismissed.has(name);
      }),
    ].filter((hint) => this.#stopped || (text.trim() && isDue(hint, writing)));
    const onPasting = this.#pasteHint();
    if (onPasting && !this.#dismissedKinds.has(onPasting.kind)) hints.unshift(onPasting);
    const isClean = !blocks.length && !this.#hints.length && !onPasting && !set.breaksPasteRule;
    const changed = this.#panel.show({
      text,
      hints,
      slots: set.slots.map((slot) => [slot, hasSlot(text, slot)]),
      fine: this.#checked && isClean && looksWhole(writing),
      unavailable: set.unavailable,
    });
    if (changed) set.shown(this, hints);
  }

  destroy(): void {
    clearTimeout(this.#restTimer);
    this.#listening.abort();
    this.#panel.destroy();
  }

  #screen(paste: Event): void {
    if (!this.set.owner.pasting.declines(paste)) return;
    this.#declined = true;
    this.#dismissedKinds.delete("pasteDeclined"); // every attempt is answered
    this.render();
  }

  #pasteHint(): Hint | undefined {
    const { set } = this;
    const declined = this.#declined && !set.owner.pasting.excuse;
    const gotIn = this.text && this.meter.totals.pasted && set.breaksPasteRule;
    const kind = declined ? "pasteDeclined" : gotIn ? "mostlyPasted" : undefined;
    return kind && { kind, severity: "warn", message: say(kind) };
  }

  #finish(): void {
    this.#typingAt = undefined;
    this.#writing.finished = true;
    this.set.flush();
  }

  #accept({ start, end }: PlacedHint, word: string): void {
    // A script may have changed the value unseen, and the offsets would cut the wrong text.
    if (this.control.value !== this.text) {
      this.sync();
      return;
    }
    const { finished } = this.#writing;
    this.#replace(() => replaceRange(this.control, start, end, word));
    this.#writing.finished = finished;
    this.set.flush();
  }

  /** Where a hint's dismissal is noted, and as what. Its place and message change with typing. */
  #dismissal(kind: string, word: string): [Set<string>, string] {
    return word && /misspelling|gibberish/.test(kind)
      ? [this.set.owner.dismissedWords, word.toLowerCase()]
      : [this.#dismissedKinds, kind];
  }

  #dismiss(kind: string, word: string): void {
    const [dismissed, name] = this.#dismissal(kind, word);
    dismissed.add(name);
    this.set.owner.render();
  }

  #replace(edit: () => void): void {
    this.#replacing = true;
    edit();
    this.#replacing = false;
  }
}

const isBlock = (hint: Hint) => hint.severity === "block";
