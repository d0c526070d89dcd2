// One session with the server: opening it, keeping its stream, and submitting under its receipt.

import type { Identity } from "../identity";
import type { Excuse } from "../pasting";
import { digest, type TaskMemory, type Ticket } from "../task-memory";
import type { Typing } from "../typing";
import type { Delivery, Prompt, Session } from "../widget.d";
import { request } from "./http";
import { isUnsent, post, watchDelivery } from "./outbox";
import { Stream } from "./stream";

export type PagePrompt = Omit<Prompt, "id">;

export interface WrittenSet {
  /** The id of a dealt prompt. The page's own prompts go by text, which any session accepts. */
  prompt_id?: string;
  prompt?: PagePrompt;
  texts: string[];
  typing: Typing;
  paste_excuse?: Excuse | undefined;
}

const digestOf = (sets: WrittenSet[]) =>
  digest(sets.map((set) => [set.prompt_id ?? set.prompt?.text, set.texts]));

export class Connection {
  session: Session | undefined;
  stream: Stream | undefined;
  #ticket: Ticket;
  #api: string;

  constructor(
    private identity: Identity,
    private memory: TaskMemory,
    private deal: boolean,
    private onDelivery: (delivery: Delivery) => void,
  ) {
    this.#api = `${identity.server}/api/v1`;
    this.#ticket = this.#adopt(memory.ticket ?? this.#newTicket());
  }

  get receipt(): string {
    return this.#ticket.receipt;
  }

  get unsent(): boolean {
    return isUnsent(this.#parcelId(this.#ticket));
  }

  /** Opens the session, or resumes the one with this receipt. Rejects with a Problem. */
  async open(): Promise<void> {
    const { receipt: asked } = this.#ticket;
    const given = this.identity.token;
    const { token = given ?? "", ...session } = await request<Session & { token?: string }>(
      given
        ? { url: `${this.#api}/session`, token: given }
        : { url: `${this.#api}/widget/sessions`, body: this.#opening() },
    );
    if (asked !== this.receipt) return this.open();
    this.#adopt({ ...this.#ticket, receipt: session.receipt, token });
    this.session = session;
    this.close();
    this.stream = new Stream(this.#api, token);
  }

  async register(prompts: PagePrompt[]): Promise<Prompt[]> {
    const { token } = this.#ticket;
    const call = { url: `${this.#api}/session/prompts`, token, body: { prompts } };
    return (await request<{ prompts: Prompt[] }>(call)).prompts;
  }

  /**
   * A receipt stands for one text for ever. Other text gets a new receipt and session, unless the
   * server has tied this session to the platform's submission and would only hand it back.
   */
  prepareFor(sets: WrittenSet[]): void {
    const stored = this.memory.ticket;
    const { sent } = stored?.receipt === this.receipt ? stored : this.#ticket;
    const tied = this.identity.token || (this.identity.submission && this.session?.verified);
    if (sent === undefined || sent === digestOf(sets) || tied || this.deal) return;
    this.close();
    this.#adopt(this.#newTicket());
  }

  submit(sets: WrittenSet[]): void {
    this.prepareFor(sets);
    const ticket = this.#adopt({ ...this.#ticket, sent: digestOf(sets) });
    const { token } = ticket;
    post(this.#parcelId(ticket), {
      draftsKey: this.memory.draftsKey,
      ...(token
        ? { url: `${this.#api}/submissions`, token, body: { sets } }
        : { url: `${this.#api}/widget/submissions`, body: { ...this.#opening(), sets } }),
    });
  }

  close(): void {
    this.stream?.close();
    this.stream = undefined;
  }

  #opening() {
    const { server: _, token: __, ...claims } = this.identity;
    return { ...claims, receipt: this.receipt, prompts: this.deal ? undefined : [] };
  }

  /** The page makes the receipt, so that the host's form carries one even during an outage. */
  #newTicket(): Ticket {
    const { token } = this.identity;
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    const random = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
    // With a letter first, no spreadsheet takes it for a number.
    return { token, receipt: token ? "" : `r${random}` };
  }

  #parcelId({ receipt }: Ticket): string {
    return this.identity.token ?? receipt;
  }

  #adopt(ticket: Ticket): Ticket {
    this.#ticket = this.memory.ticket = ticket;
    watchDelivery(this.#parcelId(ticket), this.onDelivery);
    return ticket;
  }
}
