// Loads pages into the one on screen, one step at a time, and keeps it up to date.

import { morph } from "./morph.js";

const app = () => document.getElementById("app");
const drafts = new Map(); // notes by their field's id, kept while another submission is open
let steps = Promise.resolve();
let stepsBegun = 0;

/** Keys pressed in a hurry act in order, each on the page that the one before it left. */
export function inTurn(step) {
  steps = steps
    .then(() => {
      stepsBegun += 1;
      return step();
    })
    .catch(reportError)
    .finally(() => {
      stepsBegun += 1;
    });
}

export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const csrf = () => app().dataset.csrf;

export function show(page) {
  morph(app(), page.getElementById("app"));
  document.title = page.title;
  for (const field of document.querySelectorAll("[data-draft]")) {
    if (!field.value) field.value = drafts.get(field.id) ?? "";
  }
  settle();
}

export async function load(address) {
  const response = await fetch(address).catch(() => null);
  if (response?.ok) show(parse(await response.text()));
  else location.assign(address);
}

export function forgetDrafts(form) {
  for (const field of form.querySelectorAll("[data-draft]")) drafts.delete(field.id);
}

function settle() {
  history.replaceState(null, "", app().dataset.address + location.hash);
  document.dispatchEvent(new Event("shown"));
}

async function refresh() {
  const before = stepsBegun;
  if (document.hidden || before % 2) return;
  const signal = AbortSignal.timeout(30_000);
  const response = await fetch(location.href, { signal }).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => null) : null;
  const stale = document.getElementById("stale");
  stale.hidden = html !== null;
  stale.textContent =
    {
      401: "You are signed out. Reload the page to sign in.",
      404: "What this page shows no longer exists.",
    }[response?.status] ?? "The server does not answer, so this page may be out of date.";
  // What the reviewer did meanwhile is newer than this answer.
  if (html !== null && before === stepsBegun) show(parse(html));
}

export function keepFresh() {
  document.addEventListener("input", ({ target }) => {
    if (target.hasAttribute("data-draft")) drafts.set(target.id, target.value);
  });
  settle();
  (function again() {
    const seconds = Number(app().dataset.refresh);
    if (seconds) setTimeout(() => refresh().finally(again), seconds * 1000);
  })();
}
