// The sheets that put the referee right: the top card, the suit and the turn.

import { suitPicture } from "./cards.js";
import { byId, html, range } from "./dom.js";
import { closeSheets, tap } from "./taps.js";
import { RANKS, SUITS, capitalised, playerName } from "./words.js";

function offer(title, layout, buttons) {
  const sheet = byId("picker");
  byId("picker-title").textContent = title;
  byId("choices").replaceChildren(html("div", { class: `choices ${layout}` }, buttons));
  if (!sheet.open) sheet.showModal();
  buttons[0].focus();
}

function send(name, details) {
  closeSheets();
  tap(name, details);
}

export const choice = (click, ...label) => html("button", { click }, ...label);

export const suitChoices = (pick) =>
  SUITS.map((suit) => choice(() => pick(suit), suitPicture(suit), capitalised(suit)));

export function pickWord(title, words, pick) {
  offer(title, "many", words.map((word) => choice(() => pick(word), capitalised(word))));
}

export function pickTop() {
  const pickRank = (suit) =>
    pickWord(`${capitalised(suit)} …`, RANKS, (rank) => send("top", { suit, rank }));
  offer("Hvilket kort ligger øverst?", "suits", suitChoices(pickRank));
}

export function pickSuit() {
  offer("Hvilken farge gjelder?", "suits", suitChoices((suit) => send("suit", { suit })));
}

export function pickTurn(state) {
  const playing = range(1, state.players).filter((player) => !state.out.includes(player));
  const buttons = playing.map((player) => choice(() => send("turn", { player }), playerName(state, player)));
  offer("Hvem sin tur er det?", "", buttons);
}

export function pickRepair(state) {
  offer("Hva er feil?", "list", [
    choice(pickTop, "Kortet som ligger øverst"),
    choice(pickSuit, "Fargen som gjelder"),
    choice(() => pickTurn(state), "Hvem sin tur det er"),
  ]);
}
