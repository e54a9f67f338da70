// On a phone, some texts are longer than their boxes. Such a box has `data-more` until it has been
// scrolled to its end, and the style sheet gives it an arrow.

const BOXES = "#status, #notice, #remark :is(.remark, .word)";
const SLACK = 3; // pixels

/** @type {WeakMap<Element, string | null>} */
const texts = new WeakMap();

/** A new text starts at its top. */
export function markOverflow() {
  for (const box of document.querySelectorAll(BOXES)) {
    if (texts.get(box) !== box.textContent) box.scrollTop = 0;
    texts.set(box, box.textContent);
    box.toggleAttribute("data-more", box.scrollHeight - box.scrollTop - box.clientHeight > SLACK);
  }
}
