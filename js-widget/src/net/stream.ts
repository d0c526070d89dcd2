// Drafts out and hints back: over a WebSocket while there is one, and by POST otherwise.

import type { Hint } from "../widget.d";
import { Backoff } from "./backoff";
import { request } from "./http";

// A socket that stays silent this long is dead, though the browser may not know yet.
const SILENCE_MS = 4000;

interface Answer {
  seq?: number;
  hints?: Hint[][];
  deep?: boolean;
}

type Listener = (hints: Hint[][], deep?: boolean) => void;

export class Stream {
  #socket: WebSocket | undefined;
  #seq = 0;
  /** For each prompt, its newest draft: deep hints follow the quick ones under the same number. */
  #newest = new Map<string, { seq: number; hear: Listener; settle(answered: boolean): void }>();
  #reconnect = new Backoff(() => this.#connect());
  #api: string;
  #token: string;

  constructor(api: string, token: string) {
    this.#api = api;
    this.#token = token;
    this.#connect();
  }

  /** Resolves once the quick hints were heard. Rejects with a Problem. */
  async ask(promptId: string, texts: string[], hear: Listener): Promise<void> {
    const draft = { seq: ++this.#seq, prompt_id: promptId, texts };
    const socket = this.#socket;
    if (socket?.readyState === WebSocket.OPEN) {
      let watchdog: number | undefined;
      const answered = await new Promise<boolean>((settle) => {
        this.#newest.set(promptId, { seq: draft.seq, hear, settle });
        watchdog = setTimeout(() => this.#drop(), SILENCE_MS);
        socket.send(JSON.stringify(draft));
      });
      clearTimeout(watchdog);
      if (answered) return;
    }
    this.#newest.delete(promptId);
    const call = { url: `${this.#api}/drafts`, token: this.#token, body: draft };
    hear((await request<Answer>(call)).hints ?? []);
  }

  close(): void {
    this.#drop();
    this.#reconnect.reset();
  }

  #connect(): void {
    let socket: WebSocket;
    try {
      socket = new WebSocket(`${this.#api.replace(/^http/, "ws")}/stream`);
    } catch {
      return; // The page's security policy forbids it, and will go on doing so.
    }
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify({ token: this.#token }));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#drop();
  }

  #receive({ seq, hints, deep }: Answer): void {
    if (hints) this.#reconnect.reset();
    for (const draft of this.#newest.values()) {
      if (draft.seq !== seq) continue;
      if (hints) draft.hear(hints, deep);
      // After an error the draft goes by POST, so that errors are handled in one place.
      draft.settle(!!hints);
    }
  }

  #drop(): void {
    if (this.#socket) {
      this.#socket.onclose = null;
      this.#socket.close();
    }
    for (const draft of this.#newest.values()) draft.settle(false);
    this.#reconnect.retry();
  }
}
