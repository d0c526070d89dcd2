// Reviewing by keyboard. A key presses the visible control that names it in `data-key`.

import { submit, undo } from "./forms.js";
import { inTurn, load } from "./page.js";
import { onScreen } from "./screen.js";

const STEPS = { s: 1, w: -1 };
let currentId;

const texts = () => [...document.querySelectorAll("[data-text]")];

function markCurrent(text) {
  const all = texts();
  const current = text ?? all.find((one) => one.id === currentId) ?? all[0];
  currentId = current?.id;
  for (const one of all) one.classList.toggle("current", one === current);
  return current;
}

async function press(key, seen) {
  if (key === "u") return undo();
  const current = markCurrent();
  if (key in STEPS && current) {
    const all = texts();
    return markCurrent(all[all.indexOf(current) + STEPS[key]]).focus();
  }
  const named = `"${CSS.escape(key)}"`;
  const control =
    current?.querySelector(`[data-text-key=${named}]`) ??
    [...document.querySelectorAll(`[data-key=${named}]`)].find((one) => one.offsetParent);
  if (control instanceof HTMLAnchorElement) await load(control.href);
  else if (control instanceof HTMLButtonElement) await submit(control.form, control, seen);
  else if (control?.hasAttribute("data-draft")) control.focus();
  else control?.click();
}

export function handleKeys() {
  let openCase;
  document.addEventListener("shown", () => {
    markCurrent();
    const now = document.querySelector(".case")?.id;
    if (now === openCase) return;
    if (openCase) scrollTo(0, 0);
    openCase = now;
    const row = document.querySelector(".queue [aria-current]");
    row?.parentElement.scrollBy(
      0,
      row.offsetTop - row.parentElement.offsetTop - row.parentElement.scrollTop - row.offsetHeight,
    );
  });
  for (const event of ["click", "focusin"]) {
    document.addEventListener(event, ({ target }) => {
      const text = target.closest("[data-text]");
      if (text) markCurrent(text);
    });
  }
  let lastKey;
  let writing = false; // between `n` and its field taking the focus, letters are not commands
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    // Enter in a note would press the form's first button, which pays.
    if (target.matches("[data-draft]") && ["Enter", "Escape"].includes(key) && !event.isComposing) {
      event.preventDefault();
      return target.blur();
    }
    if (target.matches("[type=checkbox]") && key === "Enter") return event.preventDefault();
    const isTyping = writing || target.matches("textarea, select, input:not([type=checkbox])");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!/^[a-z0-9?]$/.test(key) || !document.querySelector(".help")) return;
    event.preventDefault();
    if (event.repeat) return; // a key held down must not decide one submission after another
    writing = key === "n";
    const seen = onScreen();
    // The second half of a double press would land on whatever the first half brought up.
    if (key === lastKey && seen.isNew) seen.work = undefined;
    lastKey = key;
    inTurn(() => press(key, seen).finally(() => (writing &&= key !== "n")));
  });
}
