// Sends forms in the background, so that an error costs no typing, and remembers how to undo them.

import { csrf, forgetDrafts, inTurn, load, parse, show } from "./page.js";
import { onScreen } from "./screen.js";

const NOTICE = "paragate-notice";
const toast = document.getElementById("toast");
const undoable = [];
let toastTimer;

export function tell(message, { bad = false, undo = false } = {}) {
  toast.querySelector("span").textContent = message;
  toast.querySelector("button").hidden = !undo;
  toast.className = bad ? "bad" : "";
  toast.hidden = !message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), bad ? 12_000 : 6_000);
}

/** Resolves to the answer's JSON or to its page. Rejects with a message for the user. */
export async function post(address, body) {
  const headers = { Accept: "application/json" };
  const response = await fetch(address, { method: "POST", body, headers }).catch(() => {
    throw new Error("The server did not answer. Check what happened before you try again.");
  });
  if (response.headers.get("Content-Type")?.includes("json")) return response.json();
  const page = parse(await response.text());
  if (response.ok) return page;
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab.");
  throw new Error(page.getElementById("problem")?.textContent ?? `HTTP ${response.status}`);
}

/** `seen`: what was on screen when the reviewer asked for this. True if it was done here. */
export async function submit(form, button, seen) {
  if (form.matches(".decides") && seen.work !== onScreen().work) {
    return tell("That came before this submission was on screen, so it was ignored.", {
      bad: true,
    });
  }
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return;
  const [from, fields] = [location.href, new FormData(form, button)];
  form.querySelector(".problem")?.remove();
  form.setAttribute("aria-busy", "true");
  let answer;
  try {
    const hasFiles = form.enctype === "multipart/form-data";
    answer = await post(
      form.getAttribute("action"),
      hasFiles ? fields : new URLSearchParams(fields),
    );
  } catch (error) {
    if (form.matches(".decides, .queue")) await load(from); // it may have changed meanwhile
    return complain(form, error.message);
  } finally {
    form.removeAttribute("aria-busy");
  }
  forgetDrafts(form);
  const target = new URL(answer instanceof Document ? from : (answer.location ?? from), from);
  if (target.pathname !== location.pathname) {
    sessionStorage.setItem(NOTICE, answer.notice);
    return location.assign(target);
  }
  if (answer instanceof Document) show(answer);
  else {
    if (answer.undo) undoable.push({ ...answer.undo, from });
    else undoable.length = 0; // or `u` would reach past this step, to one on other work
    await load(target);
    tell(answer.notice, { bad: answer.partly, undo: Boolean(answer.undo) });
  }
  form.reset();
  return true;
}

function complain(form, message) {
  form.querySelector("[data-open-on-error]")?.setAttribute("open", "");
  const bar = form.querySelector(".actions");
  if (!bar) return tell(message, { bad: true });
  const problem = Object.assign(document.createElement("p"), {
    className: "problem",
    role: "alert",
  });
  problem.textContent = message;
  bar.prepend(problem);
}

export async function undo() {
  const last = undoable.pop();
  if (!last) return tell("Nothing to undo.");
  try {
    const answer = await post(last.action, new URLSearchParams({ ...last.fields, csrf: csrf() }));
    await load(last.from);
    tell(answer.notice, { bad: answer.partly });
  } catch (error) {
    tell(error.message, { bad: true });
  }
}

export function handleForms() {
  const sending = new WeakSet();
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.method !== "post" || form.hasAttribute("data-plain")) return;
    event.preventDefault();
    if (sending.has(form)) return; // a double click
    const seen = onScreen();
    // The second half of a double click lands on whatever the first half brought up.
    if (form.matches(".decides") && seen.isNew) return;
    sending.add(form);
    inTurn(async () => {
      try {
        if (form.isConnected) await submit(form, event.submitter, seen);
      } finally {
        sending.delete(form);
      }
    });
  });
  toast.querySelector("button").addEventListener("click", () => inTurn(undo));
  tell(sessionStorage.getItem(NOTICE) ?? "");
  sessionStorage.removeItem(NOTICE);
}
