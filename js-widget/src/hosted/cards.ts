// A card for each dealt prompt, with the fields that the widget then finds.

import { element } from "../view/dom";
import type { Prompt, Session } from "../widget.d";

const LONGEST_TEXT = 5000;

export function promptCards({ prompts, paraphrases_per_prompt: wanted }: Session): HTMLElement[] {
  return prompts.map((prompt, index) => {
    const place = element("span", "eyebrow", `Sentence ${index + 1} of ${prompts.length}`);
    const sentence = element("span", "original", ...withSlotsMarked(prompt));
    sentence.dir = "auto";
    const fields = Array.from({ length: wanted }, (_, i) => versionField(prompt, i + 1));
    return element("fieldset", "card", element("legend", "", place, " ", sentence), ...fields);
  });
}

function versionField(prompt: Prompt, number: number): HTMLElement {
  const field = element("textarea");
  // The browser's own squiggles would double the widget's.
  Object.assign(field, { rows: 1, dir: "auto", spellcheck: false, maxLength: LONGEST_TEXT });
  Object.assign(field.dataset, { paragate: prompt.text, paragateId: prompt.id });
  field.enterKeyHint = "next";
  field.placeholder = number === 1 ? "Your own way to say it" : "Another way";
  field.ariaLabel = `Version ${number}`;
  const badge = element("span", "number", `${number}`);
  badge.ariaHidden = "true";
  return element("div", "version", badge, element("div", "", field));
}

export function withSlotsMarked({ text, slots }: Omit<Prompt, "id">): (Node | string)[] {
  const patterns = slots
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((slot) => slot.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  if (!patterns.length) return [text];
  // A slot must not light up inside a longer word, in scripts that part their words by spaces.
  const letter = "[\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\d]";
  return text
    .split(new RegExp(`(?<!${letter})(${patterns.join("|")})(?!${letter})`, "iu"))
    .map((piece, i) => (i % 2 ? element("mark", "", piece) : piece));
}
