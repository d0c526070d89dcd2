// Strings given here always become text nodes: nobody's text is ever parsed as markup.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** A link that opens beside the task. Anything but a web address is left out. */
export function linkTo(url: string | null | undefined, label: string): HTMLAnchorElement[] {
  if (!url || !/^https?:\/\//.test(url)) return [];
  return [
    Object.assign(element("a", "", label), { href: url, target: "_blank", rel: "noreferrer" }),
  ];
}
