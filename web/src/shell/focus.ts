/** When the control that has the focus goes away or is disabled, a button near it gets the focus, and never the page. */

const BUTTONS = "button:enabled:not([tabindex='-1']), summary";

/** The control, and each element around it with how many of its buttons come before that control. */
let last: { control: Element; around: [Element, number][] } | undefined;

const isUsable = (it: Element): boolean => it.isConnected && !it.matches(":disabled") && it.checkVisibility();
const buttonsIn = (box: Element): HTMLElement[] => [...box.querySelectorAll<HTMLElement>(BUTTONS)];

function remember({ target }: FocusEvent): void {
  if (!(target instanceof Element)) return;
  const isBefore = (button: Element) => button.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING;
  last = { control: target, around: [] };
  for (let box = target.parentElement; box; box = box.parentElement)
    last.around.push([box, buttonsIn(box).filter(isBefore).length]);
}

function restore(): void {
  const now = document.activeElement;
  if (!last || isUsable(last.control) || (now !== document.body && now !== last.control)) return;
  for (const [box, place] of last.around.filter(([box]) => box.isConnected)) {
    const all = buttonsIn(box);
    const next = all.slice(place).find(isUsable) ?? all.findLast(isUsable);
    if (next) return next.focus({ preventScroll: true });
  }
}

export function keepFocus(): void {
  addEventListener("focusin", remember);
  // A click on the page itself takes the focus away on purpose.
  addEventListener("pointerdown", ({ target }) => last?.control.contains(target as Node) || (last = undefined));
  const changes = { subtree: true, childList: true, attributeFilter: ["disabled", "hidden"] };
  new MutationObserver(restore).observe(document.body, changes);
}
