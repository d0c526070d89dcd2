// Edits to the host's field that its own scripts, React's included, take for the worker's.

export type Control = HTMLInputElement | HTMLTextAreaElement;

export function setValue(control: Control, value: string): void {
  // React shadows `value` on the element to ignore a script's writes. The prototype's gets past.
  Reflect.set(Object.getPrototypeOf(control), "value", value, control);
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

export function replaceRange(control: Control, start: number, end: number, word: string): void {
  const { value } = control;
  const caret = Math.max(control.selectionEnd ?? end, end) + word.length - (end - start);
  control.focus();
  control.setSelectionRange(start, end);
  // Deprecated, but still the only edit that the worker can undo.
  if (!document.execCommand("insertText", false, word)) {
    setValue(control, value.slice(0, start) + word + value.slice(end));
  }
  control.setSelectionRange(caret, caret);
}
