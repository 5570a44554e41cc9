// The table: the top card, the suit in force and the players round them.

import { cardBack, cardPicture, suitPicture } from "./cards.js";
import { byId, html, range, redraw, setText } from "./dom.js";
import { openNewGame } from "./new-game.js";
import { pickTop, pickTurn } from "./pickers.js";
import { tap } from "./taps.js";
import { capitalised, cardName, playerName } from "./words.js";

function headline(state) {
  if (state.phase === "setup") return state.players ? "Del ut og snu et kort" : "Klar til å spille?";
  if (state.phase === "resting") return "Pause";
  if (state.phase === "playing") return state.turn ? `${playerName(state, state.turn)} sin tur` : "Vi spiller";
  return state.result.olsen ? `${playerName(state, state.result.olsen)} ble Olsen!` : "Spillet er slutt";
}

function seat(state, player) {
  const out = state.out.includes(player);
  const current = player === state.turn;
  return html(
    "li",
    {},
    html(
      "button",
      { class: out ? "seat out" : "seat", "aria-current": current && "true", click: () => pickTurn(state) },
      html("span", { class: "number", "aria-hidden": "true" }, String(player)),
      html("span", { class: "name" }, playerName(state, player)),
      out && html("span", { class: "done" }, "ferdig"),
    ),
  );
}

function drawSeats(state) {
  const players = range(1, state.players);
  const far = Math.ceil(players.length / 2);
  const source = [state.players, state.names, state.turn, state.out];
  redraw(byId("far-seats"), source, () => players.slice(0, far).map((player) => seat(state, player)));
  redraw(byId("near-seats"), source, () => players.slice(far).map((player) => seat(state, player)));
}

function drawTop({ top }) {
  byId("top").setAttribute("aria-label", top ? `Øverst ligger ${cardName(top)}` : "Velg kortet som er snudd");
  redraw(byId("top"), top, () => (top ? cardPicture(top) : cardBack()));
}

function drawSuit({ phase, top, suit }) {
  const twisted = Boolean(suit && top && suit !== top.suit);
  byId("suit").hidden = phase !== "playing";
  byId("suit").classList.toggle("twisted", twisted);
  redraw(byId("suit"), [suit, twisted], () => [
    html("span", { class: "caption" }, twisted ? "Vridd til " : "Fargen er "),
    html("span", { class: "disc" }, suitPicture(suit)),
    html("strong", {}, capitalised(suit ?? "ukjent")),
  ]);
}

function prompt(state, current) {
  const offer = (text, label, click) => [html("p", {}, text), html("button", { class: "primary", click }, label)];
  if (state.phase === "resting") return offer("Dommeren hviler.", "Fortsett", () => tap("resume"));
  if (state.players) return offer("Si kortet høyt, eller velg det her.", "Velg kort", pickTop);
  return offer("Si «nytt spill», eller trykk her.", "Start", () => openNewGame(current()));
}

export function drawTable(state, current) {
  const title = headline(state);
  setText(byId("headline"), title);
  byId("headline").classList.toggle("long", title.length > 21);
  byId("felt").hidden = state.phase === "over";
  byId("top").disabled = !state.players;
  byId("prompt").hidden = state.phase === "playing";
  drawSeats(state);
  drawTop(state);
  drawSuit(state);
  redraw(byId("prompt"), [state.phase, state.players], () => prompt(state, current));
}
