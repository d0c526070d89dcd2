// The dashboard's script. The server draws every page; this keeps one current and sends its forms.

import { handleForms, tell } from "./forms.js";
import { handleKeys } from "./keyboard.js";
import { inTurn, keepFresh, load } from "./page.js";
import { handlePrompts } from "./slots.js";

async function copy(source) {
  getSelection().selectAllChildren(source);
  try {
    await navigator.clipboard.writeText(source.textContent);
    tell("Copied.");
  } catch {
    tell("It is selected. Copy it with your keyboard."); // plain HTTP has no clipboard
  }
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    const address = link.href;
    inTurn(() => load(address));
  }
  const source = event.target.closest("[data-copy]")?.dataset.copy;
  if (source) copy(document.getElementById(source));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".filters select")) target.form.requestSubmit();
  if (target.name === "accept") {
    for (const box of target.form.querySelectorAll("[data-usual]")) {
      if (Object.values(box.dataset).includes(box.value)) box.value = box.dataset[target.value];
    }
  }
  if (target.matches("[data-all]")) {
    for (const box of target.form.querySelectorAll("[name^=pick-]")) box.checked = target.checked;
  }
});

handleForms();
handleKeys();
handlePrompts();
keepFresh();
// On a phone the menu is a strip that scrolls sideways.
const here = document.querySelector("#side nav [aria-current]");
here?.parentElement.scrollTo(here.offsetLeft - innerWidth / 3, 0);
