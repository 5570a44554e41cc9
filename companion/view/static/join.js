// Joining with the code, typed or from the QR code's address.

import { cardPicture } from "./cards.js";
import { byId } from "./dom.js";
import { request } from "./link.js";
import { SUITS } from "./words.js";

const form = byId("join-form");
const problem = form.querySelector(".error");
let onJoined = () => {};

async function join(text) {
  const code = text.replace(/\D/g, "");
  try {
    if (code.length !== 6) throw new Error("Koden har seks tall.");
    await request("join", { code });
    form.reset();
    problem.replaceChildren();
    onJoined();
  } catch (error) {
    problem.textContent = error.message;
  }
}

// The code leaves the address bar, so that a bookmark does not try an old one.
export function takeCodeFromAddress() {
  const code = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  return code;
}

export function askForCode(scanned, reason) {
  problem.textContent = scanned ? "" : reason;
  return new Promise((resolve) => {
    onJoined = resolve;
    if (scanned) join(scanned);
  });
}

byId("fan").append(...SUITS.map((suit) => cardPicture({ suit, rank: "8" })));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  join(byId("code").value);
});
addEventListener("hashchange", () => {
  const scanned = takeCodeFromAddress();
  if (scanned && !byId("join").hidden) join(scanned);
});
