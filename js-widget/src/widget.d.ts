/** The public interface of widget.js. Offsets count UTF-16 code units, as the DOM does. */

export interface Options {
  /** The project's public key. Give this or `token`. */
  project?: string;
  /** A session token that the requester's own server obtained. */
  token?: string;
  /** Read from the page's URL when absent, as are `submission`, `study` and `preview`. */
  worker?: string;
  submission?: string;
  study?: string;
  preview?: boolean;
  /** Where to look for `data-paragate` fields. The whole document by default. */
  root?: Document | Element | ShadowRoot;
  /** By default, the server that widget.js came from. */
  server?: string;
  /** Leave forms alone: the page calls `check()` and `submit()` itself. */
  manual?: boolean;
  /** Ask the server for prompts. They arrive as `widget.session.prompts`. */
  deal?: boolean;
  wording?: Partial<Wording>;
}

export interface Widget {
  readonly state: State;
  /** Absent until the server has answered. */
  readonly session: Session | undefined;
  /** What the host stores with its own results. With a token, empty until the server answers. */
  readonly receipt: string;
  /** Whether submitted work still waits for the server's acknowledgement. */
  readonly unsent: boolean;
  /** Applies the three blocking rules. On failure, shows the reason and focuses the field. */
  check(within?: Node): boolean;
  /** Sends the texts as they stand, retries until they arrive, and returns the receipt at once. */
  submit(): string;
  /** Reads the fields again after a script changed their values without an `input` event. */
  refresh(): void;
  /** Removes all that the widget added. Unsent work is still retried. */
  destroy(): void;
}

/** `offline` is retried; `failed` is a refusal that waiting will not cure, such as a wrong key. */
export type State = "connecting" | "ready" | "offline" | "blocked" | "failed";

export interface Prompt {
  id: string;
  text: string;
  slots: string[];
}

export interface Confirmation {
  receipt: string;
  status_url: string | null;
  completion_code: string | null;
  completion_url: string | null;
}

export interface Session extends Confirmation {
  prompts: Prompt[];
  preview: boolean;
  verified: boolean;
  submitted: boolean;
  paraphrases_per_prompt: number;
  project_name: string;
  accept: "meaning" | "intent";
  pasting: "refuse" | "allow";
  instructions: string | null;
  guide: Guide;
}

/** What the worker is asked to do. It follows `accept`, unless the requester has edited it. */
export interface Guide {
  lead: string;
  rules: string[];
  example: {
    text: string;
    slots: string[];
    versions: { text: string; good: boolean; note: string }[];
  };
}

export interface Problem {
  /** 0 when the server could not be reached. */
  status: number;
  detail: string;
  code?: string;
  status_url?: string;
}

export interface Hint {
  kind: string;
  severity: "block" | "warn" | "info";
  message: string;
  start?: number;
  end?: number;
  suggestions?: string[];
}

export type Delivery =
  | { outcome: "delivered"; confirmation: Confirmation }
  | { outcome: "retrying" | "refused"; problem: Problem };

/** `{name}` is filled in. A hint's message is replaced by the entry named for its `kind`. */
export interface Wording {
  notice: string;
  ownWords: string;
  needsTool: string;
  pasteDeclined: string;
  mostlyPasted: string;
  statusLink: string;
  preview: string;
  blocked: string;
  offline: string;
  unsent: string;
  refused: string;
  label: string;
  fine: string;
  keep: string;
  kept: string;
  missing: string;
  replace: string;
  dismiss: string;
  misspelling: string;
  blockEmpty: string;
  blockPrompt: string;
  blockSibling: string;
  blockSlot: string;
  [kind: string]: string;
}

/** Dispatched on the root. They bubble. */
export interface Events {
  "paragate:state": CustomEvent<{ state: State; problem?: Problem | undefined }>;
  "paragate:hints": CustomEvent<{ field: HTMLInputElement | HTMLTextAreaElement; hints: Hint[] }>;
  "paragate:delivery": CustomEvent<Delivery>;
}

export interface Paragate {
  /** A page has one widget. The same options return it again; other options replace it. */
  mount(options?: Options): Widget;
  readonly widget: Widget | undefined;
}

declare global {
  interface Window {
    Paragate: Paragate;
  }
  interface DocumentEventMap extends Events {}
  interface ElementEventMap extends Events {}
}
