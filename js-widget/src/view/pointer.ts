// Pressing a button blurs the field. A hint that appeared then could move the button away from
// under the pointer before the click, so such changes wait for the release.

// On a touch screen, blur and click both come shortly after the finger lifts.
const CLICK_MS = 80;
let pressed = false;

for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  const note = () => {
    pressed = type === "pointerdown";
  };
  addEventListener(type, note, true);
}

export function afterPress(action: () => void, tries = 25): void {
  setTimeout(() => (pressed && tries ? afterPress(action, tries - 1) : action()), CLICK_MS);
}
