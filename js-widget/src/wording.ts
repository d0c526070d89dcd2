import type { Wording } from "./widget.d";

const DEFAULTS: Wording = {
  notice: "Your text is checked as you type. Only what you submit is kept.",
  ownWords:
    "The words must be your own: use no chatbot or rewriting tool. You can paste the sentence or your own text, but nothing from outside this page. Work that is mostly pasted is held for review.",
  needsTool: "I need a tool that pastes, such as assistive software. This does not affect my pay.",
  pasteDeclined:
    "Text from outside this page cannot be pasted: the words must be your own. If you need a tool that pastes, tick the box above the task.",
  mostlyPasted:
    "This is mostly pasted, which can hold your pay. Write it yourself, or tick the box above the task if you need a tool that pastes.",
  statusLink: "Your status and appeals",
  preview:
    "This is a preview. Try the hints if you like, but nothing you write here is saved or paid.",
  blocked: "You cannot take this task at the moment, so please do not start it.",
  offline: "Hints are unavailable. You can still submit.",
  unsent: "Your work is still being sent. Please keep this page open.",
  refused: "Your text could not be recorded. Please tell the requester.",
  label: "Paraphrase {number}",
  fine: "Nothing to fix",
  keep: "Keep",
  kept: "{slot}: included",
  missing: "{slot}: not included yet",
  replace: "Replace “{word}” with “{suggestion}”",
  dismiss: "Dismiss (Esc)",
  // Shorter than the server's message, which spells out what the buttons show.
  misspelling: "Typo in “{word}”?",
  blockEmpty: "Please write a paraphrase here.",
  blockPrompt: "This is the original sentence. Say it in your own words.",
  blockSibling: "You already wrote this one. Try another way to say it.",
  blockSlot: "Keep “{slot}” in your paraphrase.",
};

let wording = DEFAULTS;

export function useWording(replacements?: Partial<Wording>): void {
  wording = { ...DEFAULTS, ...replacements } as Wording;
}

/** The wording under `name`, filled in, or "" when there is none. */
export function say(name: string, values: Record<string, string | number> = {}): string {
  return (wording[name] ?? "").replace(/\{(\w+)\}/g, (blank, key) => `${values[key] ?? blank}`);
}
