import { element } from "./dom";
import css from "./widget.css";

let sheet: CSSStyleSheet | undefined;

/**
 * A custom element whose inside the host's CSS cannot reach. A constructed style sheet needs no
 * allowance in a content security policy, as a <style> element would.
 */
export function isolated(tag: string): [host: HTMLElement, body: HTMLElement] {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
  }
  const host = document.createElement(tag);
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  return [host, shadow.appendChild(element("div", "body"))];
}

/** Light text around us means a dark page, whatever the system's colour scheme says. */
export function matchSurroundings(host: HTMLElement, body: HTMLElement): void {
  const { color } = getComputedStyle(host.parentElement ?? document.body);
  const [first = 0, green = 0, blue = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  // Other notations, such as oklch(), begin with a share of 1.
  const light = color.startsWith("rgb") ? first + green + blue > 480 : first > 0.65;
  body.classList.toggle("dark", light);
}
