// The hidden field that carries the receipt into the host's own results.

import { element } from "./dom";

const NAME = "paragate_receipt";

export class ReceiptInputs {
  #inputs = new Set<HTMLInputElement>();
  #added: HTMLInputElement[] = [];

  /** Uses the form's own input of that name, if it has one. */
  add(form: HTMLFormElement): void {
    let input = form.querySelector<HTMLInputElement>(`input[name=${NAME}]`);
    if (!input) {
      input = form.appendChild(Object.assign(element("input"), { type: "hidden", name: NAME }));
      this.#added.push(input);
    }
    this.#inputs.add(input);
  }

  show(receipt: string): void {
    for (const input of this.#inputs) {
      if (!input.isConnected) this.#inputs.delete(input);
      else if (input.value !== receipt) input.value = receipt;
    }
  }

  remove(): void {
    for (const input of this.#added) input.remove();
  }
}
