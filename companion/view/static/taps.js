// A tap means what its user saw: it carries the table that was shown, and when it was made.

import { byId } from "./dom.js";
import { deviceTime, request } from "./link.js";

const TOAST_MS = 4000;
const REACTION_MS = 400; // a change this new has not been seen yet
const DOUBLE_TAP_MS = 450;
const FINGER_PX = 32;
const MOVED_ON = "Noe skjedde ved bordet. Se, og prøv igjen.";

let state;
let draw;
let sheet = null;
let unseen = false;
let unanswered = 0;
let lastTouch = { timeStamp: -Infinity };
let inTurn = 0;
let lastInTurn = Promise.resolve(true);
let toastTimer;
let reactionTimer;

export const shown = () => state;
export const drawWith = (drawing) => (draw = drawing);

export function show(newest) {
  const changed = state !== undefined && newest.version !== state.version;
  state = newest;
  if (sheet?.isStale()) {
    if (!unanswered && (sheet.element.open ?? true)) toast(MOVED_ON);
    closeSheets();
  }
  draw(state);
  if (changed) setUnseen(true);
}

// An answer to a tap can overtake the stream, or be overtaken by it.
export function showIfNewer(newest) {
  if (newest.clock >= state.clock) show(newest);
}

function setUnseen(value) {
  unseen = value;
  for (const button of document.querySelectorAll(".at-once")) button.setAttribute("aria-disabled", value);
  clearTimeout(reactionTimer);
  if (value) reactionTimer = setTimeout(setUnseen, REACTION_MS, false);
}

function countUnanswered(step) {
  unanswered += step;
  byId("controls").setAttribute("aria-busy", unanswered > 0);
}

export async function send(name, details = {}) {
  countUnanswered(1);
  try {
    const after = await request("tap", { tap: name, ...details, seen: state.version, at: deviceTime() });
    showIfNewer(after);
    if (after.version === state.version) setUnseen(false); // one's own move is no surprise
  } catch (error) {
    if (error.status === 409) request("state").then(showIfNewer, () => {});
    throw error;
  } finally {
    countUnanswered(-1);
  }
}

// Resolves to whether it was applied.
export async function tap(name, details) {
  toast("");
  try {
    await send(name, details);
    return true;
  } catch (error) {
    closeSheets();
    toast(error.message);
    return false;
  }
}

// For a button with no sheet before it, which a finger may be on its way to as the table changes.
export function tapAtOnce(name, details) {
  closeSheets();
  if (unseen) toast(MOVED_ON);
  else tap(name, details);
}

// For a button that is tapped once a card. Each tap waits for the one before, while the turn lasts.
export function tapInTurn(name) {
  closeSheets();
  if (unseen && !inTurn) return toast(MOVED_ON);
  const { turn } = state;
  inTurn += 1;
  lastInTurn = lastInTurn
    .then((mayGoOn) => (mayGoOn && state.turn === turn ? tap(name) : false))
    .then((applied) => (--inTurn ? applied : true));
}

function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

// The sheet closes when the part of the table that it is `about` changes.
export function openSheet(element, about = () => null) {
  closeSheets();
  toast("");
  const opened = JSON.stringify(about(state));
  sheet = { element, opener: document.activeElement, isStale: () => JSON.stringify(about(state)) !== opened };
  if (element.showModal) element.showModal();
  else element.hidden = false;
  document.body.dataset.sheet = element.id;
  // An entry of its own, so that the phone's Back closes the sheet and stays on the page.
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
}

export function closeSheets() {
  if (!sheet) return;
  const { element, opener } = sheet;
  const hadFocus = element.contains(document.activeElement);
  sheet = null;
  delete document.body.dataset.sheet;
  if (element.close) element.close();
  else element.hidden = true;
  if (hadFocus) opener?.focus();
}

// The second half of a double tap would hit whatever the first half brought under the finger.
function swallowDoubleTap(event) {
  if (!event.detail) return; // from a keyboard
  const first = lastTouch;
  lastTouch = event;
  const apart = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
  const isDouble = event.timeStamp - first.timeStamp < DOUBLE_TAP_MS && apart < FINGER_PX;
  const button = event.target.closest("button");
  const isOnceACard = button?.id === "draw" && first.target === event.target;
  if (isDouble && button && !isOnceACard) event.stopPropagation();
}

addEventListener("click", swallowDoubleTap, { capture: true });
addEventListener("popstate", closeSheets);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeSheets();
  if (event.repeat && event.key === "Enter") event.preventDefault();
});
