// The instructions, the rules and the example.

import { element } from "../view/dom";
import type { Session } from "../widget.d";
import { withSlotsMarked } from "./cards";
import { part } from "./screens";

/** These can hold pay or block Submit, so they stand whatever the requester writes. */
const standingRules = [...part("rules").children];

export function showGuide({ instructions, guide: { lead, rules, example } }: Session): void {
  part("lead").textContent = lead;
  part("instructions").textContent = instructions;
  part("instructions").hidden = !instructions;
  part("rules").replaceChildren(...rules.map((rule) => element("li", "", rule)), ...standingRules);
  part("example").replaceChildren(...withSlotsMarked(example));
  part("versions").replaceChildren(
    ...example.versions.map(({ text, good, note }) =>
      element("li", good ? "good" : "bad", text, " ", element("small", "", note)),
    ),
  );
}
