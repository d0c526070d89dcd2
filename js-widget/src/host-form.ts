// Follows the host's forms without ever delaying or repeating them. The only interference is to
// cancel a submit that breaks a blocking rule, as the browser's own validation would.

// How soon after a cancelled submit a request must start to be taken for that submit.
const SEND_WINDOW_MS = 3000;

export interface FormOwner {
  /** False stops the submit. */
  allows(form: HTMLFormElement): boolean;
  /** Notes the form's texts as they stand. Nothing, when the form has none of our fields. */
  capture(form: HTMLFormElement): Capture | undefined;
  isOwnRequest(url: string): boolean;
}

export interface Capture {
  /** `certain` is false when the host may have refused the text. */
  send(certain: boolean): void;
  /** Whether the host has removed, hidden or emptied the fields. */
  isPutAway(): boolean;
}

let onScriptedSubmit: ((form: HTMLFormElement) => void) | undefined;
let submitIsWrapped = false;

/** form.submit() fires no event, so the only way to see it is to wrap it. */
function wrapSubmit(): void {
  if (submitIsWrapped) return;
  submitIsWrapped = true;
  const { submit } = HTMLFormElement.prototype;
  HTMLFormElement.prototype.submit = function (this: HTMLFormElement) {
    try {
      onScriptedSubmit?.(this);
    } finally {
      submit.call(this);
    }
  };
}

export class HostForms {
  /**
   * A submit that the host cancelled. It either refused the form or is sending it by script, and
   * only what it does next tells which. Until then the texts wait here.
   */
  #undecided: { capture: Capture; from: number; until: number; edited: boolean } | undefined;
  #requests = new PerformanceObserver((list) => this.#sawRequests(list.getEntries()));

  constructor(
    private owner: FormOwner,
    target: EventTarget,
    signal: AbortSignal,
  ) {
    // Capturing at the top runs before the host's handlers, so that they find the receipt.
    target.addEventListener("submit", (event) => this.#submitted(event as SubmitEvent), {
      capture: true,
      signal,
    });
    addEventListener("pagehide", () => this.leave(), { signal });
    wrapSubmit();
    onScriptedSubmit = (form) => {
      const capture = signal.aborted ? undefined : owner.capture(form);
      if (capture) this.#send(capture, true);
    };
  }

  edited(): void {
    const waiting = this.#undecided;
    if (!waiting) return;
    waiting.edited = true;
    waiting.until = Math.min(waiting.until, performance.now());
  }

  pageChanged(): void {
    const waiting = this.#undecided;
    if (waiting && !waiting.edited && waiting.capture.isPutAway()) {
      this.#send(waiting.capture, true);
    }
  }

  /** The last chance: the host may have sent the form in a way that cannot be seen. */
  leave(): void {
    this.#sawRequests(this.#requests.takeRecords());
    const waiting = this.#undecided;
    if (waiting && !waiting.edited) this.#send(waiting.capture, false);
    this.#requests.disconnect();
  }

  #submitted(event: SubmitEvent): void {
    const form = event.target as HTMLFormElement;
    // A button such as "Back" or "Save for later" may send unfinished work, which is no submission.
    if (event.submitter?.hasAttribute("formnovalidate")) return;
    if (!this.owner.allows(form)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    const capture = this.owner.capture(form);
    if (!capture) return;
    const from = performance.now();
    const waiting = { capture, from, until: from + SEND_WINDOW_MS, edited: false };
    this.#undecided = waiting;
    this.#requests.observe({ type: "resource" });
    // After every handler, including those that stop the event from bubbling.
    setTimeout(() => {
      if (this.#undecided !== waiting) return;
      if (event.defaultPrevented) return this.pageChanged();
      // A handler may have tidied the text. What the host receives is what counts.
      this.#send(capture.isPutAway() ? capture : (this.owner.capture(form) ?? capture), true);
    });
  }

  #sawRequests(entries: PerformanceEntryList): void {
    const waiting = this.#undecided;
    const isTheSubmit = (entry: PerformanceResourceTiming & { responseStatus?: number }) =>
      waiting &&
      /fetch|xml/.test(entry.initiatorType) &&
      entry.startTime >= waiting.from &&
      entry.startTime <= waiting.until &&
      // 0 is a failure, or an unreadable answer such as analytics get. Safari gives no status.
      /^[23]/.test(`${entry.responseStatus ?? 200}`) &&
      !this.owner.isOwnRequest(entry.name);
    if (waiting && (entries as PerformanceResourceTiming[]).some(isTheSubmit)) {
      this.#send(waiting.capture, true);
    }
  }

  #send(capture: Capture, certain: boolean): void {
    this.#undecided = undefined;
    this.#requests.disconnect();
    capture.send(certain);
  }
}
