// The typing summary: three totals for a reviewer. No key, time or order is recorded.

import { findEdit } from "./text";

export interface Typing {
  seconds: number;
  typed: number;
  pasted: number;
}

// A longer gap is a break, and only this much of it counts.
const LONGEST_GAP_SECONDS = 60;

export class TypingMeter {
  totals: Typing = { seconds: 0, typed: 0, pasted: 0 };
  #lastActive: number | undefined;

  start(): void {
    this.#lastActive = performance.now();
  }

  /** Only the browser's own word makes a paste: dictation and assistive tools count as typing. */
  record(before: string, after: string, inputType: string): void {
    const gap = this.#lastActive ? (performance.now() - this.#lastActive) / 1000 : 0;
    this.totals.seconds += Math.min(gap, LONGEST_GAP_SECONDS);
    this.start();
    if (isUndo(inputType)) return;
    const { start, newEnd } = findEdit(before, after);
    this.totals[isPaste(inputType) ? "pasted" : "typed"] += [...after.slice(start, newEnd)].length;
  }
}

export const isPaste = (inputType: string): boolean => /^insertFrom(Paste|Drop)/.test(inputType);

export const isUndo = (inputType: string): boolean => inputType.startsWith("history");
