// Which submission is on screen, in which state. A decision must be about what the reviewer saw.

const DOUBLE_CLICK_MS = 500;

function openWork() {
  const open = document.querySelector(".case");
  return open && `${open.id} ${open.dataset.revision}`;
}

let work = openWork();
let shownAt = -Infinity;

document.addEventListener("shown", () => {
  if (work !== openWork()) [work, shownAt] = [openWork(), performance.now()];
});

export const onScreen = () => ({ work, isNew: performance.now() - shownAt < DOUBLE_CLICK_MS });
