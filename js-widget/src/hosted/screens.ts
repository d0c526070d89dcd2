// The page shows one of three things: the work, a message, or the confirmation.

import { linkTo } from "../view/dom";
import type { Confirmation } from "../widget.d";

const SCREENS = ["work", "message", "done"] as const;
const STATUS_LINK = "See your status, or appeal a decision";

export function part<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function show(screen: (typeof SCREENS)[number]): void {
  const leavesWork = !part("work").hidden && screen !== "work";
  for (const id of SCREENS) part(id).hidden = id !== screen;
  if (leavesWork || screen === "done") part(`${screen}-title`).focus();
}

export function showWork(refusal = ""): void {
  show("work");
  part("refusal").textContent = refusal;
  part("refusal").hidden = !refusal;
  if (refusal) part("refusal").focus();
}

export function showMessage(title: string, text = "", statusUrl?: string): void {
  part("message-title").textContent = title;
  part("message-text").replaceChildren(`${text} `, ...linkTo(statusUrl, STATUS_LINK));
  show("message");
}

export function showDone(confirmation: Confirmation): void {
  const { completion_code: code, completion_url: url } = confirmation;
  part("code").textContent = code;
  part("completion").hidden = !code;
  const [link] = linkTo(url, "");
  if (link) Object.assign(part("return"), { href: link.href, hidden: false });
  part("receipt").textContent = confirmation.receipt;
  part("status-link").replaceChildren(...linkTo(confirmation.status_url, STATUS_LINK));
  show("done");
}
