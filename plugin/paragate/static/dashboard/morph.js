// Makes a live element look like a fresh copy of itself, touching only what differs.
// Elements stay in place, and with them focus, typing, ticks, selections and scrolling.

export function morph(live, fresh) {
  if (live.nodeType !== Node.ELEMENT_NODE) {
    if (live.nodeValue !== fresh.nodeValue) live.nodeValue = fresh.nodeValue;
  } else if (!live.hasAttribute("data-own") && !live.isEqualNode(fresh)) {
    morphAttributes(live, fresh);
    morphChildren(live, fresh);
  }
}

// A form's fields shadow its properties, `id` among them.
const keyOf = (node) => node.getAttribute?.("id") ?? null;

function morphAttributes(live, fresh) {
  // A tick was given to the work as it stood, which its value names.
  if (live.type === "checkbox" && live.value !== fresh.value) live.checked = false;
  for (const name of live.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") live.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (live.getAttribute(name) !== value) live.setAttribute(name, value);
  }
}

function morphChildren(live, fresh) {
  const wanted = [...fresh.childNodes];
  const keyed = new Map();
  const unkeyed = new Map();
  // An error that the script has added stays until its form is sent again.
  const known = [...live.childNodes].filter((node) => !node.matches?.(".problem:not([id])"));
  for (const node of known) {
    if (keyOf(node)) keyed.set(keyOf(node), node);
    else if (unkeyed.has(kindOf(node))) unkeyed.get(kindOf(node)).push(node);
    else unkeyed.set(kindOf(node), [node]);
  }
  const partners = wanted.map((node) =>
    keyOf(node) ? keyed.get(keyOf(node)) : unkeyed.get(kindOf(node))?.shift(),
  );
  const kept = new Set(partners);
  for (const node of known) if (!kept.has(node)) node.remove();

  let place = live.firstChild;
  wanted.forEach((node, index) => {
    const partner = partners[index];
    if (partner) morph(partner, node);
    // Moving an element would blur it, so text and new nodes go around those that stay.
    if (partner?.nodeType === Node.ELEMENT_NODE && onlyTextBetween(place, partner)) {
      place = partner.nextSibling;
    } else if (partner && partner === place) place = place.nextSibling;
    else live.insertBefore(partner ?? node, place);
  });
}

// One field or form must never turn into another, with what was typed into it.
const kindOf = (node) =>
  `${node.nodeName} ${node.getAttribute?.("name") ?? ""} ${node.getAttribute?.("action") ?? ""}`;

function onlyTextBetween(from, to) {
  let node = from;
  while (node && node !== to && node.nodeType !== Node.ELEMENT_NODE) node = node.nextSibling;
  return node === to;
}
