// Words, edits and offsets in a field's text.

// Kana and kanji stand without spaces, so any of them may end a word and no space starts one.
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}ー]/u;
const GAP = new RegExp(` ?(${UNSPACED.source}) ?`, "gu");

export const isWordCharacter = (character = ""): boolean =>
  /[\p{L}\p{N}\p{M}'’-]/u.test(character) && !UNSPACED.test(character);

const MOST_REMEMBERED = 500;

/** Each keystroke compares every text of a set with the others, and only one has changed. */
export function remembering(convert: (text: string) => string): (text: string) => string {
  const results = new Map<string, string>();
  return (text) => {
    const result = results.get(text) ?? convert(text);
    if (results.size > MOST_REMEMBERED) results.clear();
    results.set(text, result);
    return result;
  };
}

/** Mirrors the server's comparison: by words, ignoring case and punctuation. */
export const normalise = remembering((text) => {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  const words = plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.join(" ").replace(GAP, "$1");
});

/** The server counts code points and the DOM counts UTF-16 units. */
export function toUnits(text: string, codePoints: number): number {
  return [...text].slice(0, codePoints).join("").length;
}

/** `before[start:oldEnd]` became `after[start:newEnd]`. */
export interface Edit {
  start: number;
  oldEnd: number;
  newEnd: number;
}

export function findEdit(before: string, after: string): Edit {
  let start = 0;
  let oldEnd = before.length;
  let newEnd = after.length;
  while (start < oldEnd && before[start] === after[start]) start++;
  while (oldEnd > start && newEnd > start && before[oldEnd - 1] === after[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }
  return { start, oldEnd, newEnd };
}
