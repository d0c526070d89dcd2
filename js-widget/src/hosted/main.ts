// The hosted task page. It uses nothing of the widget but its public API.

import type { Delivery, Options, Problem, Session } from "../widget.d";
import { promptCards } from "./cards";
import { showGuide } from "./guide";
import { part, showDone, showMessage, showWork } from "./screens";

const form = part<HTMLFormElement>("work");
const fields = () => [...form.querySelectorAll("textarea")];
/** From Submit on, the delivery decides what is shown, whatever becomes of the session. */
let submitted = false;

function optionsFromAddress(): Options | undefined {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) return { token };
  const project = /\/task\/([^/]+)/.exec(location.pathname)?.[1];
  if (!project) return undefined;
  const query = new URLSearchParams(location.search);
  // With nobody to pay, the work would be done for nothing.
  return query.get("PROLIFIC_PID") || query.get("workerId")
    ? { project }
    : { project, preview: true };
}

/** The field in hand counts only once it is nearly as long as its sentence. */
function isWritten(field: HTMLTextAreaElement): boolean {
  const enough = field.matches(":focus") ? (field.dataset.paragate?.length ?? 0) * 0.8 : 0;
  return field.value.trim().length > enough && field.ariaInvalid !== "true";
}

function showProgress(): void {
  const all = fields();
  const written = all.filter(isWritten).length;
  Object.assign(part("progress"), { max: all.length, value: written });
  part("count").textContent = `${written} of ${all.length} ready`;
}

function showSession(session: Session): void {
  part("project").textContent = session.project_name;
  document.title = `${session.project_name}: paraphrasing task`;
  if (session.submitted) {
    showDone(session);
  } else if (!session.prompts.length) {
    showMessage(
      "There is no work left for you here",
      "Every sentence is taken, or you have already done it. Please return this task on your platform.",
    );
  } else {
    showGuide(session);
    part("prompts").replaceChildren(...promptCards(session));
    if (session.preview) {
      Object.assign(part("submit"), { disabled: true, textContent: "Preview only" });
    }
    showProgress();
    if (!submitted) showWork();
  }
}

function showTrouble(state: string, problem?: Problem): void {
  if (state === "blocked") {
    showMessage("You cannot take this task at the moment", "", problem?.status_url);
  } else if (state === "failed") {
    showMessage("This link does not work", problem?.detail);
  } else {
    showMessage("Trying to reach the server…", "This page will carry on by itself.");
  }
}

function showDelivery(delivery: Delivery): void {
  submitted = delivery.outcome !== "refused";
  if (delivery.outcome === "delivered") {
    showDone(delivery.confirmation);
  } else if (delivery.outcome === "retrying") {
    showMessage(
      "Still sending your work…",
      "The server is not answering. Please keep this page open: it holds your work and will go on trying.",
    );
  } else if (delivery.problem.status === 409) {
    // Another tab has submitted this task. The reloaded page shows its confirmation.
    location.reload();
  } else {
    showWork(`Your work could not be submitted. ${delivery.problem.detail}`);
  }
}

/** Each version is one line, so Enter moves on to the next. */
function moveOnEnter(event: KeyboardEvent): void {
  const index = fields().indexOf(event.target as HTMLTextAreaElement);
  // Safari ends the composition first, so only the key code shows an input method's Enter.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || composing || index < 0) return;
  event.preventDefault();
  (fields()[index + 1] ?? part("submit")).focus();
}

function start(options: Options): void {
  const widget = window.Paragate.mount({ ...options, deal: true, manual: true, root: form });
  submitted = widget.unsent;
  if (submitted) showMessage("Sending your work…");
  form.addEventListener("paragate:state", ({ detail }) => {
    if (fields().length) return;
    if (widget.session) showSession(widget.session);
    else if (!submitted) showTrouble(detail.state, detail.problem);
  });
  form.addEventListener("paragate:delivery", ({ detail }) => showDelivery(detail));
  for (const type of ["paragate:hints", "input", "focusout"]) {
    form.addEventListener(type, showProgress);
  }
  form.addEventListener("keydown", moveOnEnter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!widget.check()) return;
    widget.submit();
    submitted = true;
    showMessage("Sending your work…");
  });
}

// A link with another token is another task, though the browser would not load the page again.
addEventListener("hashchange", () => location.reload());
const options = optionsFromAddress();
if (options) start(options);
else showMessage("This link is incomplete", "Please open the task again from your platform.");
