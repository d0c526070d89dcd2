// Keeping and dropping by keyboard. A step takes its texts at the key press, and sends them in turn,
// so keys pressed in a hurry never reach a text that was not on screen.

import { submit } from "./forms.js";
import { csrf, inTurn, load } from "./page.js";

const MOVES = { j: 1, k: -1, arrowdown: 1, arrowup: -1 };
const CHOICES = { y: "keep", d: "drop", b: "" };
const sending = new Set(); // ids of rows, which stay hidden meanwhile
const sent = new Set(); // one of these that comes back was undone or refused
let currentId;
let anchorId; // where a range begins

const byId = (id) => document.getElementById(id);
const form = () => byId("doubts");
const rows = () => [...document.querySelectorAll("#doubts li:not([hidden])")];
const box = (row) => row.querySelector("input");
const selected = () => rows().filter((row) => box(row)?.checked);
const current = () => rows().find((row) => row.id === currentId) ?? rows()[0];

function draw() {
  const here = current();
  currentId = here?.id;
  for (const row of rows()) row.classList.toggle("current", row === here);
  const [status, all, count] = [byId("selection"), byId("all"), selected().length];
  if (!status) return;
  status.textContent = count ? `${count} selected` : "Acts on the marked text.";
  all.hidden = false;
  box(all).checked = count > 0 && count === rows().length;
}

function moveTo(row) {
  currentId = row?.id;
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

function tick(from, to, checked = true) {
  const [first, last] = [from, to].map((row) => rows().indexOf(row)).sort((a, b) => a - b);
  for (const row of rows().slice(first, last + 1)) box(row).checked = checked;
}

function choose(chosen, choice) {
  if (!chosen.length) return;
  const step = Object.assign(document.createElement("form"), { action: form().action });
  const fields = chosen.map((row) => [box(row).name, box(row).value]);
  for (const [name, value] of [["csrf", csrf()], ["choice", choice], ...fields]) {
    step.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  const below = rows().slice(rows().indexOf(current()));
  for (const row of chosen) {
    sending.add(row.id);
    row.hidden = true;
    box(row).checked = false;
  }
  moveTo(below.find((row) => !row.hidden) ?? rows().at(-1));
  inTurn(async () => {
    const isDone = await submit(step);
    for (const { id } of chosen) {
      sending.delete(id);
      sent.add(id);
    }
    // A text that was refused is shown again, as it now stands.
    if (!isDone) await load(location.href);
    else shown();
  });
}

function shown() {
  for (const row of document.querySelectorAll("#doubts li")) row.hidden = sending.has(row.id);
  const back = rows().filter((row) => sent.delete(row.id));
  if (back.length) moveTo(back[0]);
  draw();
}

const targets = () => (selected().length ? selected() : [current()]);

/** False for a key that means nothing here. */
function press({ key, shiftKey, repeat, target }) {
  const [here, name] = [current(), key.toLowerCase()];
  if (name in MOVES) {
    const next = rows()[rows().indexOf(here) + MOVES[name]] ?? here;
    if (shiftKey && box(here)) tick(here, next);
    moveTo(next);
  } else if (!box(here) || repeat) return false;
  else if (name === "x" || (name === " " && target === here)) box(here).click();
  else if (name === "a") tick(rows()[0], here);
  else if (name === "escape") tick(rows()[0], rows().at(-1), false);
  else if (name in CHOICES && form().querySelector(`[data-choice="${CHOICES[name]}"]`)) {
    choose(targets(), CHOICES[name]);
  } else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !current()) return;
  if (press(event)) event.preventDefault();
  draw();
});

document.addEventListener("click", (event) => {
  const [row, button] = ["#doubts li", "[data-choice]"].map((one) => event.target.closest(one));
  if (button) event.preventDefault();
  // The second half of a double click would land on the row that has moved up.
  if (button && (event.detail > 1 || !current())) return;
  if (row) currentId = row.id;
  if (button) choose(row ? [row] : targets(), button.dataset.choice);
  else if (row && event.target === box(row)) {
    const anchor = rows().find((one) => one.id === anchorId);
    if (event.shiftKey && anchor) tick(anchor, row, box(row).checked);
    anchorId = row.id;
  }
  if (row || button) draw();
});

document.addEventListener("change", draw);

let address = location.href;
document.addEventListener("shown", () => {
  // Another intent or list begins at its top, with nothing selected.
  if (address !== location.href) {
    [address, currentId] = [location.href, undefined];
    sent.clear();
    for (const row of selected()) box(row).checked = false;
    if (byId("desk")?.getBoundingClientRect().top < 0) byId("desk").scrollIntoView();
    document.querySelector("#intents [aria-current]")?.scrollIntoView({ block: "nearest" });
  }
  shown();
});
draw();
