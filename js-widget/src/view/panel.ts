// The strip under a field: its slots, its hints and their suggestions.

import { isPlaced, type PlacedHint, wordOf } from "../patience";
import type { Hint } from "../widget.d";
import { say } from "../wording";
import type { Control } from "./control";
import { element } from "./dom";
import { isolated, matchSurroundings } from "./shadow";
import { Underline } from "./underline";

let panels = 0;

export interface PanelContent {
  text: string;
  hints: Hint[];
  slots: [slot: string, kept: boolean][];
  fine: boolean;
  unavailable: boolean;
}

export class Panel {
  #host: HTMLElement;
  #body: HTMLElement;
  #slots = element("span", "slots");
  #status = element("span");
  #list = element("div", "hints");
  /** Rows outlive a redraw, so that focus stays put and a screen reader hears each hint once. */
  #rows = new Map<string, { row: HTMLElement; hint: Hint }>();
  #slotsShown = "";
  #width = 0;
  #underline: Underline;
  #resizes = new ResizeObserver(() => this.#fit());
  #life = new AbortController();

  constructor(
    private control: Control,
    position: number,
    private accept: (hint: PlacedHint, word: string) => void,
    private onDismiss: (kind: string, word: string) => void,
  ) {
    const [host, body] = isolated("paragate-hints");
    this.#host = host;
    this.#body = body;
    this.#underline = new Underline(control);
    this.#list.ariaLive = "polite";
    body.classList.add("panel");
    body.append(
      this.#underline.frame,
      this.#slots,
      element("div", "advice", this.#list, this.#status),
    );
    host.id = `paragate-hints-${++panels}`;
    this.#attach();

    const described = control.getAttribute("aria-describedby") ?? "";
    this.#borrow("aria-describedby", `${described} ${host.id}`.trim());
    if (!control.labels?.length && !control.matches("[aria-label],[aria-labelledby],[title]")) {
      this.#borrow("aria-label", say("label", { number: position }));
    }
    const follow = () => this.#underline.place();
    const { signal } = this.#life;
    control.addEventListener("scroll", follow, { signal });
    addEventListener("resize", follow, { signal });
    const onKey = (event: Event) => this.#escape(event as KeyboardEvent);
    control.addEventListener("keydown", onKey, { signal });
    body.addEventListener("keydown", onKey, { signal });
    this.#resizes.observe(control);
  }

  /** Returns whether the hints differ from those shown before. */
  show({ text, hints, slots, fine, unavailable }: PanelContent): boolean {
    // A host that redraws its page may sweep away what it does not know.
    if (!this.#host.isConnected) this.#attach();
    this.#showSlots(slots);
    const changed = this.#showHints(text, hints);
    this.#underline.show(text, hints.filter(isPlaced));
    const offline = unavailable && !!text && !hints.length && !fine;
    this.#status.className = fine ? "fine" : "quiet";
    this.#status.textContent = fine ? say("fine") : offline ? say("offline") : "";
    if (changed) {
      const blocked = hints.some(({ severity }) => severity === "block");
      if (blocked) this.control.ariaInvalid = "true";
      else if (this.#body.classList.contains("blocked")) this.control.ariaInvalid = null;
      this.#body.classList.toggle("blocked", blocked);
      // Room once taken is kept, so that the page below does not bob up and down.
      const height = this.#body.offsetHeight;
      if (height) this.#body.style.minHeight = `${height}px`;
    }
    return changed;
  }

  destroy(): void {
    if (this.#body.classList.contains("blocked")) this.control.ariaInvalid = null;
    this.#resizes.disconnect();
    this.#host.remove();
    this.#life.abort();
  }

  #attach(): void {
    const { control } = this;
    const place = document.getElementById(control.dataset.paragateHints ?? "");
    if (place) place.append(this.#host);
    // Inside a label, the hints would become part of the field's name.
    else (control.closest("label") ?? control).after(this.#host);
    matchSurroundings(this.#host, this.#body);
  }

  #showSlots(slots: PanelContent["slots"]): void {
    if (JSON.stringify(slots) === this.#slotsShown) return;
    this.#slotsShown = JSON.stringify(slots);
    const chips = slots.map(([slot, kept]) => {
      const chip = element("span", kept ? "slot kept" : "slot", slot);
      chip.role = "img";
      chip.ariaLabel = say(kept ? "kept" : "missing", { slot });
      return chip;
    });
    this.#slots.replaceChildren(...(chips.length ? [say("keep"), ...chips] : []));
  }

  #showHints(text: string, hints: Hint[]): boolean {
    const before = this.#rows;
    this.#rows = new Map();
    let changed = false;
    let previous: HTMLElement | undefined;
    for (const hint of hints) {
      const word = wordOf(hint, text);
      const message = say(hint.kind, { word }) || hint.message;
      let key = JSON.stringify([hint.severity, message, word, hint.suggestions]);
      while (this.#rows.has(key)) key += "+";
      let row = before.get(key)?.row;
      if (!row) {
        row = this.#row(key, hint, message, word);
        if (previous) previous.after(row);
        else this.#list.prepend(row);
        changed = true;
      }
      before.delete(key);
      this.#rows.set(key, { row, hint });
      previous = row;
    }
    for (const { row } of before.values()) row.remove();
    return changed || before.size > 0;
  }

  #row(key: string, hint: Hint, message: string, word: string): HTMLElement {
    const buttons = ((word && hint.suggestions) || []).map((suggestion) => {
      const button = element("button", "", suggestion);
      button.title = say("replace", { word, suggestion });
      button.onclick = () => this.accept(this.#rows.get(key)?.hint as PlacedHint, suggestion);
      return button;
    });
    const row = element("div", `hint ${hint.severity}`, element("span", "", message), ...buttons);
    if (hint.severity !== "block") {
      const button = row.appendChild(element("button", "dismiss"));
      button.title = button.ariaLabel = say("dismiss");
      // Escape is the keyboard's way, so the button need not stand between two fields.
      button.tabIndex = -1;
      button.onclick = () => {
        if (row.matches(":focus-within")) this.control.focus();
        this.onDismiss(hint.kind, word);
      };
    }
    // The caret stays in the field, and a phone's keyboard stays up.
    row.onmousedown = (event) => event.preventDefault();
    return row;
  }

  /** Dismisses the hint that has the focus, or else the first. With none, the key is the host's. */
  #escape(event: KeyboardEvent): void {
    const within = this.#list.querySelector(".hint:focus-within") ?? this.#list;
    const button = within.querySelector<HTMLElement>(".dismiss");
    if (event.key !== "Escape" || event.isComposing || !button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  }

  #fit(): void {
    const { offsetWidth } = this.control;
    if (offsetWidth !== this.#width) this.#body.style.minHeight = "";
    this.#width = offsetWidth;
    this.#body.hidden = !offsetWidth;
    this.#underline.place();
  }

  #borrow(attribute: string, value: string): void {
    const { control } = this;
    const own = control.getAttribute(attribute);
    control.setAttribute(attribute, value);
    this.#life.signal.addEventListener("abort", () =>
      own === null ? control.removeAttribute(attribute) : control.setAttribute(attribute, own),
    );
  }
}
