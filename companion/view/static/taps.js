// Sending a tap, and saying so when it did not get through.

import { byId } from "./dom.js";
import { request } from "./link.js";

const TOAST_MS = 5000;
let toastTimer;

export async function tap(name, details = {}) {
  try {
    await request("tap", { tap: name, ...details });
  } catch (error) {
    closeSheets();
    byId("toast").textContent = error.message;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
  }
}

export function closeSheets() {
  for (const sheet of document.querySelectorAll("dialog[open]")) sheet.close();
}
