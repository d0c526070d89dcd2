// The three blocking rules, applied in the page so that Submit never waits for the network and
// never meets an answer about older text. They are at most as strict as the server's.

import { normalise, remembering } from "./text";
import type { Hint } from "./widget.d";
import { say } from "./wording";

const letters = remembering((text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, ""),
);

/** Case, accents, spacing, punctuation and a possessive ending may all differ. */
export const hasSlot = (text: string, slot: string): boolean =>
  letters(text).includes(letters(slot.replace(/['’]s$/i, "")));

export function brokenRules(
  text: string,
  prompt: string,
  slots: string[],
  earlierSiblings: string[],
): Hint[] {
  const block = (kind: string, message: string): Hint => ({ kind, severity: "block", message });
  const words = normalise(text);
  if (!words) return [block("empty", say("blockEmpty"))];
  if (words === normalise(prompt)) return [block("repeat", say("blockPrompt"))];
  if (earlierSiblings.some((sibling) => normalise(sibling) === words)) {
    return [block("repeat", say("blockSibling"))];
  }
  return slots
    .filter((slot) => !hasSlot(text, slot))
    .map((slot) => block("missing_slot", say("blockSlot", { slot })));
}
