// One worker's go at the page's fields: gets hints for them and submits them.

import type { Identity } from "./identity";
import { Backoff } from "./net/backoff";
import { Connection, type WrittenSet } from "./net/connection";
import { isFinal } from "./net/http";
import { PageFields } from "./page-fields";
import { type PasteTerms, Pasting } from "./pasting";
import type { SetOwner } from "./prompt-set";
import type { TaskMemory } from "./task-memory";
import type { Control } from "./view/control";
import type { Delivery, Hint, Problem, State } from "./widget.d";

export interface TaskListener {
  stateChanged(): void;
  pastingChanged(): void;
  edited(): void;
  shown(field: Control, hints: Hint[]): void;
  delivered(delivery: Delivery): void;
}

export class Task implements SetOwner {
  state: State = "connecting";
  problem: Problem | undefined;
  readonly connection: Connection;
  readonly page = new PageFields(this);
  readonly dismissedWords = new Set<string>();
  readonly pasting: Pasting;
  #connecting = false;
  #life = new AbortController();
  #backoff = new Backoff(() => this.connect(true));

  constructor(
    private identity: Identity,
    readonly memory: TaskMemory,
    deal: boolean,
    private listener: TaskListener,
  ) {
    this.connection = new Connection(identity, memory, deal, (d) => listener.delivered(d));
    this.pasting = new Pasting(memory, this.page, this.#life.signal);
  }

  get preview(): boolean {
    return this.identity.preview || !!this.connection.session?.preview;
  }

  get unavailable(): boolean {
    return this.state === "offline" || this.state === "failed";
  }

  get #closed(): boolean {
    return this.#life.signal.aborted;
  }

  changePasting(terms: PasteTerms): void {
    this.pasting.update(terms);
    this.render();
    this.listener.pastingChanged();
  }

  /** Opens the session and names new prompts to it, where either is still to do. */
  async connect(retrying = false): Promise<void> {
    const { connection, page } = this;
    const refused = this.state === "blocked" || this.state === "failed";
    if (this.#connecting || this.#closed || this.#backoff.waiting || refused) return;
    const unknown = () => page.sets.filter((set) => !set.known);
    if (!retrying && connection.stream && !unknown().length) return;
    this.#connecting = true;
    try {
      if (!connection.stream) {
        await connection.open();
        if (this.#closed) return connection.close();
        for (const set of page.sets) set.known = undefined;
        this.changePasting({ rule: connection.session?.pasting });
        this.#become("ready");
      }
      for (const set of unknown()) {
        set.known = connection.session?.prompts.find(({ id }) => id === set.dealtId);
      }
      while (unknown().length) {
        const sets = unknown();
        const prompts = await connection.register(sets.map((set) => set.pagePrompt));
        for (const [i, set] of sets.entries()) set.known = prompts[i] ?? fail();
      }
      // With text to send, its answer will show whether the server is back.
      if (!page.fields.some(({ text }) => text)) this.answered();
      for (const set of page.sets) set.resend();
    } catch (error) {
      const problem = error as Problem;
      if (!isFinal(problem) || this.#canRenew(problem)) return this.answered(problem);
      this.#become(problem.code === "worker_blocked" ? "blocked" : "failed", problem);
      if (this.state === "failed") console.error(`Paragate: ${problem.detail}`);
    } finally {
      this.#connecting = false;
    }
  }

  stream() {
    return this.#backoff.waiting ? undefined : this.connection.stream;
  }

  answered(problem?: Problem): void {
    if (this.#closed) return;
    if (problem) {
      const renew = this.#canRenew(problem);
      if (renew) this.connection.close();
      if (renew || !isFinal(problem)) this.#backoff.retry();
    } else {
      this.#backoff.reset();
    }
    this.#become(problem ? "offline" : "ready", problem);
  }

  render(): void {
    for (const set of this.page.sets) set.render();
  }

  edited(): void {
    this.listener.edited();
  }

  shown(field: Control, hints: Hint[]): void {
    this.listener.shown(field, hints);
  }

  submit(sets: WrittenSet[], certain = true): void {
    if (!sets.length || this.preview || this.state === "blocked") return;
    this.connection.submit(sets);
    this.page.submitted(sets);
    if (certain) this.memory.forgetUnnamedDrafts();
  }

  close(): void {
    this.#life.abort();
    this.#backoff.reset();
    this.connection.close();
    this.page.update([]);
  }

  /** An expired token is replaced by resuming the session with its receipt. */
  #canRenew({ status }: Problem): boolean {
    return status === 401 && !this.identity.token && !!this.connection.stream;
  }

  #become(state: State, problem?: Problem): void {
    if (state === this.state || this.#closed) return;
    this.state = state;
    this.problem = problem;
    this.render();
    this.listener.stateChanged();
  }
}

function fail(): never {
  throw { status: 0, detail: "The server's answer was incomplete." } satisfies Problem;
}
