// What a worker is told before starting: that text is checked, any rule on pasting, and any
// preview or block.

import type { Root } from "../page-fields";
import type { PasteTerms } from "../pasting";
import type { Delivery } from "../widget.d";
import { say } from "../wording";
import type { Control } from "./control";
import { element, linkTo } from "./dom";
import { isolated, matchSurroundings } from "./shadow";

export interface NoticeContent extends PasteTerms {
  preview: boolean;
  blocked: boolean;
  statusUrl: string | null | undefined;
  delivery: Delivery["outcome"] | undefined;
}

export class Notice {
  #host: HTMLElement;
  #body: HTMLElement;
  #banner = element("div");
  #ownWords = element("p", "own-words");
  #needsTool = element("input");
  #line = element("p", "quiet");
  #shown = "";

  constructor(onTool: (needed: boolean) => void) {
    [this.#host, this.#body] = isolated("paragate-notice");
    this.#banner.role = "status";
    this.#needsTool.type = "checkbox";
    this.#needsTool.onchange = () => onTool(this.#needsTool.checked);
    this.#body.append(this.#banner, this.#ownWords, this.#line);
  }

  show(root: Root, first: Control | undefined, content: NoticeContent): void {
    if (first && !this.#host.isConnected) {
      const beside = (first.closest("label") ?? first).parentElement;
      (root.querySelector("[data-paragate-notice]") ?? first.form ?? beside)?.prepend(this.#host);
      matchSurroundings(this.#host, this.#body);
    }
    if (JSON.stringify(content) === this.#shown) return;
    this.#shown = JSON.stringify(content);
    const { preview, blocked, statusUrl, delivery, rule, needsTool } = content;
    const banners: [applies: boolean, tone: string, text: string][] = [
      [blocked, "block", say("blocked")],
      [preview, "warn", say("preview")],
      [delivery === "retrying", "warn", say("unsent")],
      [delivery === "refused", "block", say("refused")],
    ];
    const [, tone, text] = banners.find(([applies]) => applies) ?? [];
    this.#banner.replaceChildren(text ? element("p", `banner ${tone}`, text) : "");
    this.#showRule(rule === "refuse" && !blocked);
    this.#needsTool.checked = !!needsTool;
    this.#line.replaceChildren(`${say("notice")} `, ...linkTo(statusUrl, say("statusLink")));
  }

  remove(): void {
    this.#host.remove();
  }

  /** Drawn once, so that the box keeps the focus when it is ticked. */
  #showRule(applies: boolean): void {
    if (!applies) {
      this.#ownWords.replaceChildren();
    } else if (!this.#ownWords.firstChild) {
      const box = element("label", "quiet", this.#needsTool, say("needsTool"));
      this.#ownWords.append(say("ownWords"), box);
    }
  }
}
