// The mounted widget: ties the page's fields, its forms and the public API to one task.

import { type Capture, type FormOwner, HostForms } from "./host-form";
import type { Identity } from "./identity";
import { findControls, type Root } from "./page-fields";
import { Task } from "./task";
import { TaskMemory } from "./task-memory";
import { Notice } from "./view/notice";
import { ReceiptInputs } from "./view/receipt-inputs";
import type { Delivery, Events, Options, Widget } from "./widget.d";
import { useWording } from "./wording";

export class FormWidget implements Widget, FormOwner {
  /** Starts with the first field, so that a page without any makes no request. */
  #task: Task | undefined;
  #forms: HostForms | undefined;
  #delivery: Delivery | undefined;
  #notice = new Notice((needsTool) => this.#task?.changePasting({ needsTool }));
  #receipts = new ReceiptInputs();
  #life = new AbortController();
  #observer = new MutationObserver(() => this.refresh());

  constructor(
    private identity: Identity,
    private root: Root,
    private options: Options,
  ) {
    useWording(options.wording);
    const { signal } = this.#life;
    const top = root.getRootNode();
    const target = top instanceof ShadowRoot ? top : window;
    if (!options.manual) this.#forms = new HostForms(this, target, signal);
    // A form is emptied only after its reset event.
    target.addEventListener("reset", () => setTimeout(() => this.refresh()), { signal });
    document.addEventListener("DOMContentLoaded", () => this.refresh(), { signal });
    this.#observer.observe(root, {
      subtree: true,
      childList: true,
      attributeFilter: ["data-paragate", "data-paragate-slots", "hidden", "class", "style"],
    });
    this.refresh();
  }

  get state() {
    return this.#task?.state ?? "connecting";
  }

  get session() {
    return this.#task?.connection.session;
  }

  get receipt(): string {
    return this.#task?.connection.receipt ?? "";
  }

  get unsent(): boolean {
    return !!this.#task?.connection.unsent;
  }

  get destroyed(): boolean {
    return this.#life.signal.aborted;
  }

  serves(identity: Identity, root: Root): boolean {
    const same = JSON.stringify(identity) === JSON.stringify(this.identity);
    return same && root === this.root && !this.destroyed;
  }

  refresh(): void {
    // While the page is being parsed, the fields found so far may be only some of them.
    if (this.destroyed || document.readyState === "loading") return;
    this.#forms?.pageChanged();
    const controls = findControls(this.root);
    if (controls.length || this.options.deal) {
      this.#task ??= this.#start(controls.map((control) => control.dataset.paragate ?? ""));
    }
    this.#task?.page.update(controls);
    this.#task?.connect();
    this.#render();
  }

  check(within?: Node): boolean {
    this.refresh();
    // A blocked worker has been told so, and their text is the host's business alone.
    if (this.state === "blocked") return true;
    const [first] = (this.#task?.page.fields ?? [])
      .filter(({ control, form }) => !within || within === form || within.contains(control))
      .filter((field) => field.stop());
    first?.control.focus();
    first?.control.scrollIntoView({ block: "center" });
    return !first;
  }

  submit(): string {
    this.refresh();
    this.#task?.submit(this.#task.page.written());
    this.refresh();
    return this.receipt;
  }

  destroy(): void {
    this.#forms?.leave();
    this.#life.abort();
    this.#observer.disconnect();
    this.#task?.close();
    this.#notice.remove();
    this.#receipts.remove();
  }

  allows(form: HTMLFormElement): boolean {
    return this.check(form);
  }

  capture(form: HTMLFormElement): Capture | undefined {
    this.refresh();
    const task = this.#task;
    const sets = task?.page.written(form);
    if (!task || !sets?.length) return undefined;
    task.connection.prepareFor(sets);
    this.#receipts.add(form);
    this.refresh();
    const fields = task.page.fields.filter((field) => field.form === form && field.editable);
    return {
      send: (certain) => task.submit(sets, certain),
      isPutAway: () =>
        fields.length > 0 &&
        fields.every(({ control, text }) => isGone(control) || (!control.value && !!text)),
    };
  }

  isOwnRequest(url: string): boolean {
    return url.startsWith(`${this.identity.server}/api/v1/`);
  }

  #start(prompts: string[]): Task {
    const memory = new TaskMemory(this.identity, prompts);
    return new Task(this.identity, memory, !!this.options.deal, {
      stateChanged: () => {
        this.#render();
        this.#emit("paragate:state", { state: this.state, problem: this.#task?.problem });
      },
      pastingChanged: () => this.#render(),
      edited: () => this.#forms?.edited(),
      shown: (field, hints) => this.#emit("paragate:hints", { field, hints }),
      delivered: (delivery) => {
        this.#delivery = delivery;
        this.#render();
        this.#emit("paragate:delivery", delivery);
      },
    });
  }

  #render(): void {
    const task = this.#task;
    if (!task || this.destroyed) return;
    const { fields } = task.page;
    for (const { form } of fields) if (form) this.#receipts.add(form);
    this.#receipts.show(task.preview ? "" : this.receipt);
    this.#notice.show(this.root, fields[0]?.control, {
      preview: task.preview,
      blocked: task.state === "blocked",
      statusUrl: task.problem?.status_url ?? this.session?.status_url,
      delivery: this.#delivery?.outcome,
      ...task.pasting.terms,
    });
  }

  #emit<Name extends keyof Events>(name: Name, detail: Events[Name]["detail"]): void {
    if (this.destroyed) return;
    // Later, so that a listener may call the widget without meeting it in mid-update.
    queueMicrotask(() =>
      this.root.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })),
    );
  }
}

const isGone = (control: Element) => !control.getClientRects().length;
