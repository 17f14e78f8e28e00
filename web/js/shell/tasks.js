// Long work, in pieces that each leave the page free to answer.

/** Lets the browser draw and take input before going on. @returns {Promise<void>} */
export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** A page that is out of sight draws no frames. */
const MOST_PAINT_MS = 100;

/** Lets the answer to a click reach the screen before the work that it asks for. @returns {Promise<void>} */
export function afterPaint() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MOST_PAINT_MS);
  });
}
