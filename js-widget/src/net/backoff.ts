const FIRST_MS = 500;
const LONGEST_MS = 15_000;

/** Runs an action again after ever longer pauses, or as soon as the browser is back online. */
export class Backoff {
  #failures = 0;
  #timer: number | undefined;
  #action: () => void;

  constructor(action: () => void) {
    this.#action = action;
  }

  get waiting(): boolean {
    return this.#timer !== undefined;
  }

  retry(): void {
    if (this.waiting) return;
    const pause = Math.min(FIRST_MS * 2 ** this.#failures++, LONGEST_MS);
    // Jitter keeps a crowd from returning to a restarted server all at once.
    this.#timer = setTimeout(this.#run, pause * (0.5 + Math.random() / 2));
    addEventListener("online", this.#run);
  }

  reset(): void {
    this.#failures = 0;
    this.#cancel();
  }

  #run = () => {
    this.#cancel();
    this.#action();
  };

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    removeEventListener("online", this.#run);
  }
}
