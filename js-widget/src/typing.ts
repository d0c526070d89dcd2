// The typing summary: three totals. No key, time or order is recorded.

import type { Excuse, Pasting } from "./pasting";
import { findEdit } from "./text";

export interface Typing {
  seconds: number;
  typed: number;
  /** From outside the page. Moving the prompt or one's own text counts as neither. */
  pasted: number;
}

// A longer gap is a break, and only this much of it counts.
const LONGEST_GAP_SECONDS = 60;

export class TypingMeter {
  totals: Typing = { seconds: 0, typed: 0, pasted: 0 };
  /** Why the last paste from outside was let in. */
  excuse: Excuse | undefined;
  #lastActive: number | undefined;

  start(): void {
    this.#lastActive = performance.now();
  }

  /** Only the browser's own word makes a paste: dictation and assistive tools count as typing. */
  record(before: string, after: string, inputType: string, pasting: Pasting): void {
    const gap = this.#lastActive ? (performance.now() - this.#lastActive) / 1000 : 0;
    this.totals.seconds += Math.min(gap, LONGEST_GAP_SECONDS);
    this.start();
    if (isUndo(inputType)) return;
    const { start, newEnd } = findEdit(before, after);
    const added = after.slice(start, newEnd);
    if (!isPaste(inputType)) {
      this.totals.typed += [...added].length;
    } else if (pasting.isFromOutside(added)) {
      this.totals.pasted += [...added].length;
      this.excuse = pasting.excuse ?? this.excuse;
    }
  }
}

/** Mirrors the server's test. */
export function isMostlyPasted({ typed, pasted }: Typing, texts: string[]): boolean {
  const half = [...texts.join("")].length / 2;
  return typed < half && half < pasted;
}

export const isPaste = (inputType: string): boolean => /^insertFrom(Paste|Drop)/.test(inputType);

export const isUndo = (inputType: string): boolean => inputType.startsWith("history");
