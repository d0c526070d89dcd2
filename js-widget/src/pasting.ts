// A task's rule on pasting: what counts as the worker's own, and what happens to the rest.

import type { Field } from "./field";
import type { PromptSet } from "./prompt-set";
import type { TaskMemory } from "./task-memory";
import { normalise } from "./text";
import type { Session } from "./widget.d";

/** Why text from outside was let in: the worker needs a tool, or the page had stated no rule. */
export type Excuse = "tool" | "unwarned";

export interface PasteTerms {
  /** Unknown until the server has answered once. */
  rule?: Session["pasting"] | undefined;
  needsTool?: boolean;
}

// A letter or two is an accent or a symbol that the keyboard lacks.
const SYMBOL_LENGTH = 2;

export class Pasting {
  #terms: PasteTerms;
  /** What was copied here. After a cut, no field has it any more. */
  #copied = new Set<string>();

  constructor(
    private memory: TaskMemory,
    private page: { sets: PromptSet[]; fields: Field[] },
    signal: AbortSignal,
  ) {
    this.#terms = memory.pasteTerms ?? {};
    for (const type of ["copy", "cut", "dragstart"]) {
      addEventListener(type, (event) => this.#noteCopy(event), { capture: true, signal });
    }
  }

  get terms(): PasteTerms {
    return this.#terms;
  }

  /** Nothing while text from outside is declined. */
  get excuse(): Excuse | undefined {
    const { rule, needsTool } = this.#terms;
    return rule !== "refuse" ? "unwarned" : needsTool ? "tool" : undefined;
  }

  /** They are remembered, so that a reload during an outage changes nothing. */
  update(terms: PasteTerms): void {
    this.#terms = this.memory.pasteTerms = { ...this.#terms, ...terms };
  }

  /** A clipboard does not say where its text came from, so the words have to. */
  isFromOutside(text: string): boolean {
    const { sets, fields } = this.page;
    const words = normalise(text);
    const own = [...this.#copied, ...sets.map((set) => set.prompt), ...fields.map((f) => f.text)];
    return words.length > SYMBOL_LENGTH && !own.some((one) => normalise(one).includes(words));
  }

  /** Cancels a paste or drop that the rule does not allow, and returns whether it did. */
  declines(event: Event): boolean {
    const { clipboardData, dataTransfer, data } = event as ClipboardEvent & InputEvent;
    const text = (clipboardData ?? dataTransfer)?.getData("text/plain") ?? data ?? "";
    const declined = event.cancelable && !this.excuse && this.isFromOutside(text);
    if (declined) event.preventDefault();
    return declined;
  }

  #noteCopy(event: Event): void {
    const [source] = event.composedPath();
    const field = this.page.fields.find(({ control }) => control === source);
    if (field) this.#copied.add(field.text);
    // Another of the host's fields, such as one for comments, takes any paste.
    else if (!(source as Element).matches?.(":read-write")) this.#copied.add(`${getSelection()}`);
  }
}
