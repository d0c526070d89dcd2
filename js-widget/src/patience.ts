// Which hints to show now. The server judges a text as it stands; only the page knows that a
// word or a sentence is still being written.

import { findEdit, isWordCharacter } from "./text";
import type { Hint } from "./widget.d";

export type PlacedHint = Hint & { start: number; end: number };

export const isPlaced = (hint: Hint): hint is PlacedHint => (hint.end ?? 0) > (hint.start ?? 0);

/** The text that a hint underlines, or "" for one on the whole sentence. */
export const wordOf = (hint: Hint, text: string): string =>
  isPlaced(hint) ? text.slice(hint.start, hint.end) : "";

export interface Writing {
  text: string;
  prompt: string;
  /** The worker left the field, pasted, or ended the sentence. */
  finished: boolean;
  /** No key for a while. */
  resting: boolean;
  /** The last edit put in several characters at once, as dictation does. */
  inBulk: boolean;
  /** The caret, while it stays in the word that the last key changed. */
  typingAt: number | undefined;
}

// A pause in a text much shorter than its prompt is a pause for thought.
const WHOLE_SHARE = 0.8;
const TRUE_OF_A_FRAGMENT = ["gibberish", "language"];

export function looksWhole({ text, prompt, finished, resting, inBulk }: Writing): boolean {
  return finished || (resting && (inBulk || text.length >= prompt.length * WHOLE_SHARE));
}

export function isDue(hint: Hint, writing: Writing): boolean {
  const { text, typingAt = -1, finished, resting } = writing;
  if (isPlaced(hint)) {
    if (hint.start <= typingAt && typingAt <= hint.end) return false;
    // "New " is on its way to "New York".
    const rest = text.slice(hint.start).toLowerCase();
    if (!finished && hint.suggestions?.some((s) => s.toLowerCase().startsWith(rest))) return false;
    if (isAboutOneWord(hint)) return true;
  }
  return looksWhole(writing) || (resting && TRUE_OF_A_FRAGMENT.includes(hint.kind));
}

function isAboutOneWord({ kind }: Hint): boolean {
  return kind === "misspelling" || kind === "missing_slot";
}

/** The hints on `before` that still hold for `after`: those on words that the edit left alone. */
export function carryOver(hints: Hint[], before: string, after: string): Hint[] {
  if (before === after) return hints;
  const edit = findEdit(before, after);
  return hints.filter(isAboutOneWord).flatMap((hint) => {
    if (!isPlaced(hint)) return [];
    if (hint.end > edit.start && hint.start < edit.oldEnd) return [];
    const shift = hint.end > edit.start ? edit.newEnd - edit.oldEnd : 0;
    const [start, end] = [hint.start + shift, hint.end + shift];
    const grew = (now?: string, was?: string) => now !== was && isWordCharacter(now);
    const joined =
      grew(after[start - 1], before[hint.start - 1]) || grew(after[end], before[hint.end]);
    return joined ? [] : [{ ...hint, start, end }];
  });
}
