// The sheet that starts a game, filled in with what the device remembers.

import { byId, html, range } from "./dom.js";
import { request } from "./link.js";
import { closeSheets } from "./taps.js";

const MOST_PLAYERS = 6;
const LONGEST_NAME = 30;
const ALLOWED = [[true, "Lov"], [false, "Ikke lov"]];
const ONE_TO_TEN = range(1, 10).map((count) => [count, `${count} kort`]);
const RULES = {
  call: ["Med ett kort igjen sier vi", [["either", "Begge deler"], ["olsen", "«Olsen»"], ["ett-kort-igjen", "«Ett kort igjen»"], ["none", "Ingenting"]]],
  several_of_a_rank: ["Legge flere like på en gang", ALLOWED],
  first_round_eights: ["Vri med åtter i første runde", ALLOWED],
  out_on_eight: ["Gå ut på en åtter", ALLOWED],
  draw_limit: ["Vi trekker høyst", ONE_TO_TEN],
  knock_penalty: ["Straff for å glemme ropet", ONE_TO_TEN],
  ends: ["Vi spiller til", [["last-player", "Én sitter igjen"], ["first-out", "Førstemann er ute"]]],
  coach: ["Dommeren hjelper oss å telle kort", [[false, "Nei"], [true, "Ja"]]],
};

const form = byId("new-game-form");
const problem = form.querySelector(".error");
const nameFields = () => [...byId("names").querySelectorAll("input")];
let cardsEach = 5;

function drawSegments(name, values, chosen) {
  const segment = (value) =>
    html("label", {}, html("input", { type: "radio", name, value, checked: value === chosen }), html("span", {}, String(value)));
  byId(`${name}-choice`).replaceChildren(...values.map(segment));
}

function nameField(player, value) {
  const input = html("input", { value, maxlength: LONGEST_NAME, autocomplete: "off", autocapitalize: "words" });
  return html("label", {}, html("span", {}, `Spiller ${player}`), input);
}

function ruleField([name, [label, options]], rules) {
  const option = ([value, text]) => html("option", { value: JSON.stringify(value), selected: value === rules[name] }, text);
  return html("div", {}, html("label", { for: name }, label), html("select", { id: name }, options.map(option)));
}

const players = () => Number(form.elements.namedItem("players").value);

function showSeats() {
  nameFields().forEach((field, seat) => (field.parentElement.hidden = seat >= players()));
}

export function openNewGame(state) {
  drawSegments("players", range(2, MOST_PLAYERS), Math.min(MOST_PLAYERS, Math.max(2, state.players || state.names.length || 3)));
  drawSegments("cards", range(5, 8), state.result?.hands_by_move[0]?.[0] ?? cardsEach);
  byId("names").replaceChildren(...range(1, MOST_PLAYERS).map((player) => nameField(player, state.names[player - 1])));
  byId("rules").replaceChildren(...Object.entries(RULES).map((rule) => ruleField(rule, state.rules)));
  byId("unfinished").hidden = state.phase === "setup" || state.phase === "over";
  problem.replaceChildren();
  showSeats();
  byId("new-game").showModal();
}

form.addEventListener("change", showSeats);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const start = form.querySelector(".primary");
  const names = nameFields().slice(0, players()).map((field) => field.value);
  const rules = Object.fromEntries(Object.keys(RULES).map((name) => [name, JSON.parse(byId(name).value)]));
  cardsEach = Number(form.elements.namedItem("cards").value);
  start.disabled = true;
  try {
    await request("tap", { tap: "new-game", names, cards: cardsEach, rules });
    closeSheets();
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    start.disabled = false;
  }
});
