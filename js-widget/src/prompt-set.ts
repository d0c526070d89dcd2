// The fields of one prompt. Their keystrokes are batched into snapshots, one in flight at a time.

import { Field, type Siblings } from "./field";
import type { PagePrompt, WrittenSet } from "./net/connection";
import type { Stream } from "./net/stream";
import type { Excuse, Pasting } from "./pasting";
import { hasSlot } from "./rules";
import type { TaskMemory } from "./task-memory";
import { isMostlyPasted, type Typing } from "./typing";
import type { Control } from "./view/control";
import type { Hint, Problem, Prompt } from "./widget.d";

// Nothing is shown on an unfinished word, so a pause inside one need not be answered quickly.
const MID_WORD_PAUSE_MS = 600;
const PAUSE_MS = 150;
// Someone who never pauses still gets hints, at the first word's end after this long.
const LONGEST_BATCH_MS = 1200;

/** What a set needs from the widget. */
export interface SetOwner {
  readonly memory: TaskMemory;
  readonly unavailable: boolean;
  readonly dismissedWords: Set<string>;
  readonly pasting: Pasting;
  stream(): Stream | undefined;
  render(): void;
  edited(): void;
  answered(problem?: Problem): void;
  shown(field: Control, hints: Hint[]): void;
}

export class PromptSet implements Siblings {
  fields: Field[] = [];
  /** The server's record of this prompt, in the current session. */
  known: Prompt | undefined;
  #pageSlots: string[] = [];
  /** Whether the server has yet to be asked about the current texts. */
  #stale = false;
  #busy = false;
  #timer: number | undefined;
  #batchStart: number | undefined;
  #restoring = false;

  constructor(
    readonly prompt: string,
    readonly dealtId: string | undefined,
    readonly owner: SetOwner,
  ) {}

  /** As on the server, a slot that the prompt itself lacks is not asked for. */
  get slots(): string[] {
    const all = new Set([...this.#pageSlots, ...(this.known?.slots ?? [])]);
    return [...all].filter((slot) => hasSlot(this.prompt, slot));
  }

  get unavailable(): boolean {
    return this.owner.unavailable;
  }

  /** Pasted text got in although the rule was stated, as a browser extension can make it. */
  get breaksPasteRule(): boolean {
    const { fields } = this;
    const texts = fields.map(({ text }) => text);
    return !this.#excuse && isMostlyPasted(typingIn(fields), texts);
  }

  get pagePrompt(): PagePrompt {
    return { text: this.prompt, slots: this.#pageSlots };
  }

  /** Matches the fields to `controls`, which are in the page's order. */
  update(controls: Control[]): void {
    const before = this.fields;
    const slots = controls.flatMap((control) => control.dataset.paragateSlots?.split("|") ?? []);
    this.#pageSlots = [...new Set(slots.map((slot) => slot.trim()).filter(Boolean))];
    if (controls.length === before.length && before.every((f, i) => f.control === controls[i])) {
      for (const field of before) field.sync();
      return;
    }
    for (const field of before) if (!controls.includes(field.control)) field.destroy();
    this.fields = controls.map(
      (control, i) => before.find((f) => f.control === control) ?? new Field(control, this, i + 1),
    );
    if (!before.length) this.#restore();
    this.resend();
  }

  textsBefore(field: Field): string[] {
    return this.fields.slice(0, this.fields.indexOf(field)).map(({ text }) => text);
  }

  changed(midWord: boolean): void {
    if (this.#restoring) return;
    this.#stale = true;
    this.render();
    const drafts = this.fields.map(({ text, meter }) => ({
      text,
      typing: meter.totals,
      excuse: meter.excuse,
    }));
    this.owner.edited();
    this.owner.memory.saveDrafts(this.#draftsName, drafts);
    this.#batchStart ??= performance.now();
    const overdue = performance.now() - this.#batchStart > LONGEST_BATCH_MS;
    this.#schedule(midWord ? MID_WORD_PAUSE_MS : overdue ? 0 : PAUSE_MS);
  }

  flush(): void {
    this.render();
    if (this.#stale) this.#schedule(0);
  }

  shown(field: Field, hints: Hint[]): void {
    this.owner.shown(field.control, hints);
  }

  render(): void {
    for (const field of this.fields) field.render();
  }

  /** Asks again about the current texts, as after a reconnection. */
  resend(): void {
    this.#stale = true;
    this.flush();
  }

  /** The set as the host receives it, or nothing when the host's page is not asking for it. */
  written(form?: HTMLFormElement): WrittenSet | undefined {
    const fields = this.fields.filter(
      (field) => (!form || field.form === form) && (field.text || field.editable),
    );
    if (!fields.length) return undefined;
    const typing = typingIn(fields);
    return {
      ...(this.dealtId ? { prompt_id: this.dealtId } : { prompt: this.pagePrompt }),
      texts: fields.map(({ text }) => wellFormed(text)),
      typing,
      paste_excuse: typing.pasted ? this.#excuse : undefined,
    };
  }

  /** Ticking the box covers what was pasted before, and unticking it takes nothing back. */
  get #excuse(): Excuse | undefined {
    const earlier = this.fields.map(({ meter }) => meter.excuse).find(Boolean);
    const { excuse } = this.owner.pasting;
    return excuse === "tool" ? excuse : (earlier ?? excuse);
  }

  get #draftsName(): string {
    return this.dealtId ?? this.prompt;
  }

  #restore(): void {
    const drafts = this.owner.memory.draftsOf(this.#draftsName);
    this.#restoring = true;
    for (const [i, field] of this.fields.entries()) field.restore(drafts[i]);
    this.#restoring = false;
  }

  #schedule(pause: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#send();
    }, pause);
  }

  async #send(): Promise<void> {
    const { fields, known } = this;
    const stream = this.owner.stream();
    if (this.#busy || !stream || !known || fields.some((field) => field.composing)) return;
    const texts = fields.map(({ text }) => text);
    this.#batchStart = undefined;
    this.#stale = false;
    if (!texts.some(Boolean)) return;
    this.#busy = true;
    let problem: Problem | undefined;
    try {
      await stream.ask(known.id, texts.map(wellFormed), (hints, deep) => {
        for (const [i, field] of fields.entries()) field.hear(texts[i] ?? "", hints[i] ?? [], deep);
        this.render();
      });
    } catch (error) {
      problem = error as Problem;
    }
    this.#busy = false;
    this.owner.answered(problem);
    if (!problem && this.#timer === undefined && this.#stale) this.#send();
  }
}

function typingIn(fields: Field[]): Typing {
  const total = (name: keyof Typing) =>
    Math.round(fields.reduce((sum, { meter }) => sum + meter.totals[name], 0));
  return { seconds: total("seconds"), typed: total("typed"), pasted: total("pasted") };
}

/** Half an emoji, left by a cut in the wrong place, is not text that a server can take. */
const wellFormed = (text: string) => text.replace(/\p{Cs}/gu, "\uFFFD");
