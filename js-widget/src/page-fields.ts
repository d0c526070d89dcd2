// Keeps the sets in step with the page as fields come and go.

import type { Field } from "./field";
import type { WrittenSet } from "./net/connection";
import { PromptSet, type SetOwner } from "./prompt-set";
import type { Control } from "./view/control";

export type Root = Document | Element | ShadowRoot;

export const findControls = (root: Root): Control[] =>
  [...root.querySelectorAll<Control>("textarea[data-paragate],input[data-paragate]")].filter(
    (control) => control.dataset.paragate?.trim(),
  );

export class PageFields {
  #sets = new Map<string, PromptSet>();
  /** Finished sets from earlier steps of a form that shows one step at a time. */
  #earlier = new Map<string, { form: HTMLFormElement | null; written: WrittenSet }>();
  #sent = new Set<string>();

  constructor(private owner: SetOwner) {}

  get sets(): PromptSet[] {
    return [...this.#sets.values()];
  }

  /** In the page's order, whatever their sets. */
  get fields(): Field[] {
    return this.sets
      .flatMap((set) => set.fields)
      .sort((a, b) => (a.control.compareDocumentPosition(b.control) & 4 ? -1 : 1));
  }

  update(controls: Control[]): void {
    const groups = new Map<string, Control[]>();
    for (const control of controls) {
      const { paragateId } = control.dataset;
      // As on the server, spacing does not make another prompt.
      const paragate = control.dataset.paragate?.trim().replace(/\s+/g, " ") ?? "";
      const key = paragateId ?? paragate;
      groups.set(key, [...(groups.get(key) ?? []), control]);
      if (!this.#sets.has(key))
        this.#sets.set(key, new PromptSet(paragate, paragateId, this.owner));
    }
    for (const [key, set] of this.#sets) {
      const group = groups.get(key);
      if (group) {
        this.#earlier.delete(key);
      } else {
        const written = set.written();
        const sent = this.#sent.has(JSON.stringify(written?.texts));
        if (written && !sent && set.fields.every((field) => !field.blocks().length)) {
          this.#earlier.set(key, { form: set.fields[0]?.form ?? null, written });
        }
        this.#sets.delete(key);
      }
      set.update(group ?? []);
    }
  }

  written(form?: HTMLFormElement): WrittenSet[] {
    const earlier = [...this.#earlier.values()].filter((step) => !form || step.form === form);
    return [
      ...earlier.map((step) => step.written),
      ...this.sets.flatMap((s) => s.written(form) ?? []),
    ];
  }

  /** A page that goes on to its next task must not send the last one's sets again. */
  submitted(sets: WrittenSet[]): void {
    this.#earlier.clear();
    this.#sent = new Set(sets.map(({ texts }) => JSON.stringify(texts)));
  }
}
