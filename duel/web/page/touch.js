// The display and the buttons of a touch screen, which stand beside the canvas.
import { press, release } from "./keyboard.js";

/**
 * What src/draw/readout.rs sends. A button is its key and its label.
 * @typedef {{alerts: string[], lines: string[], buttons: [string, string][], scene: string}} Readout
 */

const [alertBox, lineBox, tools] = ["alerts", "lines", "tools"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
/** @type {HTMLElement[]} */
const padButtons = Array.from(document.querySelectorAll(".pad button"));

export const isTouched = () => document.body.classList.contains("has-touch");

/**
 * @param {Element} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Comes in every frame. Buttons are reused, so that one is not replaced under a finger.
 * @param {Readout} readout
 */
export function showReadout({ alerts, lines, buttons, scene }) {
  if (document.body.dataset.scene !== scene) document.body.dataset.scene = scene;
  write(alertBox, alerts.join("\n"));
  write(lineBox, lines.join("\n"));
  while (tools.children.length > buttons.length) tools.lastChild?.remove();
  buttons.forEach(([key, label], index) => {
    const button = /** @type {HTMLButtonElement} */ (tools.children[index] ?? tools.appendChild(document.createElement("button")));
    write(button, label);
    if (button.value !== key) button.value = key;
  });
}

/**
 * The pad's button under each finger that landed on a pad.
 * @type {Map<number, Element | null>}
 */
const fingers = new Map();

/**
 * Holds the keys that have a finger on them now, wherever it landed.
 * @param {PointerEvent} event
 */
function follow({ type, pointerId, clientX, clientY }) {
  if (type === "pointerup" || type === "pointercancel") fingers.delete(pointerId);
  else if (type === "pointerdown" || fingers.has(pointerId)) fingers.set(pointerId, document.elementFromPoint(clientX, clientY));
  for (const button of padButtons) {
    const isHeld = [...fingers.values()].includes(button);
    if (isHeld !== button.classList.contains("held")) (isHeld ? press : release)(button.dataset.key ?? "");
    button.classList.toggle("held", isHeld);
  }
}

export function wireTouch() {
  const reveal = () => document.body.classList.add("has-touch");
  if (matchMedia("(pointer: coarse)").matches) reveal();
  addEventListener("touchend", reveal, { once: true });

  // A phone starts a download or a file chooser only from a click.
  tools.onclick = ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    press(target.value, target.value);
    release(target.value);
  };
  // But there is no click while another finger is down, as a pilot's thumb is.
  tools.addEventListener("touchend", (event) => {
    if (event.touches.length === 0 || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    event.target.click();
  });
  for (const button of padButtons) button.onpointerdown = follow;
  for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) addEventListener(type, follow);
  // The canvas keeps the keyboard, and a long press opens no menu.
  for (const element of [tools, ...padButtons]) element.onmousedown = element.oncontextmenu = (/** @type {Event} */ event) => event.preventDefault();
}
