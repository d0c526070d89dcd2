// A field cannot style part of its text, so an invisible copy lies over it and carries the marks.

import type { PlacedHint } from "../patience";
import type { Control } from "./control";
import { element } from "./dom";

const SHAPES_TEXT =
  /^(font|padding-(top|right|bottom|left)|(letter|word)-spacing|line-height|text-(align|indent|transform|rendering)|direction|tab-size|word-break|overflow-wrap|white-space|text-wrap)/;

export class Underline {
  readonly frame = element("div", "underline");
  #copy = this.frame.appendChild(element("div"));

  constructor(private control: Control) {
    this.frame.ariaHidden = "true";
  }

  show(text: string, hints: PlacedHint[]): void {
    const pieces: (Node | string)[] = [];
    let done = 0;
    for (const { start, end, severity } of [...hints].sort((a, b) => a.start - b.start)) {
      if (start < done) continue;
      pieces.push(text.slice(done, start), element("mark", severity, text.slice(start, end)));
      done = end;
    }
    this.#copy.replaceChildren(...pieces, done ? text.slice(done) : "");
    this.frame.hidden = !done;
    this.place();
  }

  place(): void {
    const { control, frame } = this;
    const origin = frame.parentElement?.getBoundingClientRect();
    if (frame.hidden || !origin) return;
    const box = control.getBoundingClientRect();
    const { style } = this.#copy;
    const computed = getComputedStyle(control);
    for (const name of computed) {
      if (SHAPES_TEXT.test(name)) style.setProperty(name, computed.getPropertyValue(name));
    }
    // clientWidth is rounded, and half a pixel can move a word to another line.
    const width = box.width - (control.offsetWidth - control.clientWidth);
    Object.assign(frame.style, {
      left: `${box.left + control.clientLeft - origin.left}px`,
      top: `${box.top + control.clientTop - origin.top}px`,
      width: `${width}px`,
      height: `${control.clientHeight}px`,
    });
    style.translate = `${-control.scrollLeft}px ${-control.scrollTop}px`;
    if (control instanceof HTMLInputElement) {
      // A one-line field centres its text.
      Object.assign(style, { whiteSpace: "pre", height: "100%", alignContent: "center" });
    }
  }
}
