// What the browser remembers of one worker's go at one task: the receipt, the drafts
// and the rule on pasting.

import type { Identity } from "./identity";
import type { Excuse, PasteTerms } from "./pasting";
import { browserShelf, type Shelf, tabShelf } from "./storage";
import type { Typing } from "./typing";

export interface Ticket {
  receipt: string;
  token?: string | undefined;
  /** A digest of the texts that were submitted under this receipt. */
  sent?: number;
}

export interface Draft {
  text: string;
  typing: Typing;
  excuse?: Excuse | undefined;
}

export class TaskMemory {
  readonly draftsKey: string;
  #ticketKey: string;
  #pastingKey: string;
  #shelf: Shelf;
  #preview: boolean;

  constructor(identity: Identity, prompts: string[]) {
    // Without a token or a submission id nothing proves that another tab is the same person at
    // the same task, so the memory stays with this tab, this address and these prompts.
    const named = identity.token || identity.submission;
    const key = JSON.stringify([identity, named ? 0 : [digest(location.href), digest(prompts)]]);
    this.#shelf = named ? browserShelf : tabShelf;
    this.#ticketKey = `ticket:${key}`;
    this.#pastingKey = `pasting:${key}`;
    this.draftsKey = `drafts:${key}`;
    this.#preview = identity.preview;
  }

  get ticket(): Ticket | undefined {
    return this.#shelf.read(this.#ticketKey);
  }

  set ticket(ticket: Ticket) {
    if (!this.#preview) this.#shelf.write(this.#ticketKey, ticket);
  }

  get pasteTerms(): PasteTerms | undefined {
    return this.#shelf.read(this.#pastingKey);
  }

  set pasteTerms(terms: PasteTerms) {
    if (!this.#preview) this.#shelf.write(this.#pastingKey, terms);
  }

  draftsOf(prompt: string): Draft[] {
    return this.#drafts().get(prompt) ?? [];
  }

  saveDrafts(prompt: string, drafts: Draft[]): void {
    if (!this.#preview) this.#shelf.write(this.draftsKey, [...this.#drafts().set(prompt, drafts)]);
  }

  /** The next person at this tab must not find them. Named drafts go when they are delivered. */
  forgetUnnamedDrafts(): void {
    tabShelf.remove(this.draftsKey);
    tabShelf.remove(this.#pastingKey);
  }

  #drafts(): Map<string, Draft[]> {
    return new Map(this.#shelf.read<[string, Draft[]][]>(this.draftsKey));
  }
}

/** Tells values apart without storing them. It keeps no secret. */
export function digest(value: unknown): number {
  let hash = 0;
  for (const character of JSON.stringify(value)) {
    hash = (hash * 65_599 + (character.codePointAt(0) ?? 0)) % 68_719_476_731;
  }
  return hash;
}
