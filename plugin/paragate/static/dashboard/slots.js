// Marks slots by clicking words, and shows how a file of prompts is read.

import { post } from "./forms.js";
import { csrf } from "./page.js";

const LINES_SHOWN = 200;
const SLOT = /(\[\[[^[\]]+\]\])/;
const INTENT = /^\s*intent\s*:/i;
const words = new Intl.Segmenter(undefined, { granularity: "word" });

function* piecesOf(line) {
  for (const [index, part] of line.split(SLOT).entries()) {
    if (index % 2) yield { text: part.slice(2, -2), isWord: true, isSlot: true };
    else {
      for (const { segment, isWordLike } of words.segment(part)) {
        yield { text: segment, isWord: isWordLike, isSlot: false };
      }
    }
  }
}

function toggled(line, at) {
  const pieces = [...piecesOf(line)];
  pieces[at].isSlot = !pieces[at].isSlot;
  const marked = pieces.map(({ text, isSlot }) => (isSlot ? `[[${text}]]` : text));
  // A word beside a slot joins it, as in "New York".
  const isSlot = (index) => pieces[at].isSlot && pieces[index]?.isSlot;
  for (const side of [-1, 1]) {
    const other = pieces[at + side]?.text === " " ? at + 2 * side : at + side;
    if (!isSlot(other)) continue;
    const [left, right] = [Math.min(at, other), Math.max(at, other)];
    marked[left] = marked[left].slice(0, -2);
    marked[right] = marked[right].slice(2);
  }
  return marked.join("");
}

function draw(box, marker) {
  const lines = box.value.split("\n");
  const rows = lines.slice(0, LINES_SHOWN).flatMap((line, number) => {
    if (!line.trim()) return [];
    if (INTENT.test(line)) {
      return [Object.assign(document.createElement("p"), { className: "quiet", textContent: line })];
    }
    const [prompt, ...otherCells] = line.split("\t");
    const row = Object.assign(document.createElement("p"), { dir: "auto" });
    [...piecesOf(prompt)].forEach(({ text, isWord, isSlot }, at) => {
      if (!isWord) return row.append(text);
      const word = Object.assign(document.createElement("button"), { type: "button" });
      Object.assign(word, { textContent: text, ariaPressed: String(isSlot), tabIndex: -1 });
      word.addEventListener("click", () => {
        lines[number] = [toggled(prompt, at), ...otherCells].join("\t");
        box.value = lines.join("\n");
        draw(box, marker);
      });
      row.append(word);
    });
    if (otherCells.length) row.append(`  (slots: ${otherCells.join(" | ")})`);
    return [row];
  });
  marker.replaceChildren(...rows);
}

async function readFile(box, file, column, report) {
  if (!file.files.length) return;
  const body = new FormData();
  body.set("csrf", csrf());
  body.set("column", column.value);
  body.set("file", file.files[0]);
  Object.assign(report, { className: "quiet", textContent: "Reading…" });
  try {
    const { notice, lines } = await post(file.dataset.read, body);
    Object.assign(report, { className: "good", textContent: notice });
    if (lines === null) return; // it is sent with the form
    // The file's prompts must not fall under an intent that was typed above them.
    const reset = !INTENT.test(lines) && box.value.split("\n").some((line) => INTENT.test(line));
    box.value = [box.value.trimEnd(), reset && "intent:", lines].filter(Boolean).join("\n");
    file.value = "";
  } catch (error) {
    Object.assign(report, { className: "problem", textContent: error.message });
  }
}

export function handlePrompts() {
  const ids = ["prompts", "slot-marker", "file", "column", "file-report"];
  const [box, marker, file, column, report] = ids.map((id) => document.getElementById(id));
  if (!marker) return;
  box.addEventListener("input", () => draw(box, marker));
  box.form.addEventListener("reset", () => {
    marker.replaceChildren();
    Object.assign(report, { className: "", textContent: "" });
  });
  for (const field of [file, column]) {
    field.addEventListener("change", async () => {
      await readFile(box, file, column, report);
      draw(box, marker);
    });
  }
  draw(box, marker);
}
