// The sheet that starts a game, filled in with what the device remembers.

import { byId, html, range } from "./dom.js";
import { closeSheets, openSheet, send, shown } from "./taps.js";
import { RANKS, capitalised } from "./words.js";

const MOST_PLAYERS = 6;
const LONGEST_NAME = 30;
const ALLOWED = [[true, "Lov"], [false, "Ikke lov"]];
const ONE_TO_TEN = range(1, 10).map((count) => [count, `${count} kort`]);
const A_RANK = [["none", "Ingen"], ...RANKS.filter((rank) => rank !== "8").map((rank) => [rank, capitalised(rank)])];
const RULES = {
  draw_two: ["Kortet som betyr trekk to", A_RANK],
  skip: ["Kortet som betyr stå over", A_RANK],
  reverse: ["Kortet som snur retningen", A_RANK],
  call: ["Med ett kort igjen sier vi", [["either", "Begge deler"], ["olsen", "«Olsen»"], ["ett-kort-igjen", "«Ett kort igjen»"], ["none", "Ingenting"]]],
  several_of_a_rank: ["Legge flere like på en gang", ALLOWED],
  first_round_eights: ["Vri med åtter i første runde", ALLOWED],
  out_on_eight: ["Gå ut på en åtter", ALLOWED],
  draw_limit: ["Vi trekker høyst", [...ONE_TO_TEN, ["until-playable", "Til vi kan legge"]]],
  knock_penalty: ["Straff for å glemme ropet", ONE_TO_TEN],
  ends: ["Vi spiller til", [["last-player", "Én sitter igjen"], ["first-out", "Førstemann er ute"]]],
  starts: ["Neste spill begynner", [["same", "Den samme"], ["next", "Nestemann"], ["winner", "Vinneren"], ["olsen", "Den som ble Olsen"]]],
  match: ["Kamp", [[0, "Ingen"], ...range(2, 10).map((wins) => [wins, `Først til ${wins}`])]],
  coach: ["Dommeren hjelper oss å telle kort", [[false, "Nei"], [true, "Ja"]]],
};

const form = byId("new-game-form");
const problem = form.querySelector(".error");
const nameFields = () => [...byId("names").querySelectorAll("input")];
const chosen = (name) => Number(form.elements.namedItem(name).value);

function drawSegments(name, values, selected) {
  const segment = (value) =>
    html("label", {}, html("input", { type: "radio", name, value, checked: value === selected }), html("span", {}, String(value)));
  byId(`${name}-choice`).replaceChildren(...values.map(segment));
}

function swapWithPrevious(player) {
  const [previous, own] = nameFields().slice(player - 2);
  [previous.value, own.value] = [own.value, previous.value];
}

// The name is kept behind the others, for when that player is back.
function remove(player) {
  const players = chosen("players");
  if (players === 1) return;
  for (const seat of range(player + 1, players)) swapWithPrevious(seat);
  form.elements.namedItem("players").value = players - 1;
  fitTheRobot({ target: null });
}

function goToNextName(event, player) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (player < chosen("players")) nameFields()[player].focus();
  else event.target.blur();
}

function nameField(player, value) {
  const keydown = (event) => goToNextName(event, player);
  const id = `name-${player}`;
  const input = html("input", { id, value, keydown, maxlength: LONGEST_NAME, autocomplete: "off", autocapitalize: "words", enterkeyhint: "next" });
  const swap = { type: "button", "aria-label": `Bytt plass på spiller ${player} og ${player - 1}`, click: () => swapWithPrevious(player) };
  const away = { type: "button", class: "remove", "aria-label": `Ta bort spiller ${player}`, click: () => remove(player) };
  return html("div", {}, html("label", { for: id }, `Spiller ${player}`), input, player > 1 && html("button", swap, "↑"), html("button", away, "×"));
}

function ruleField([name, [label, options]], rules) {
  const option = ([value, text]) => html("option", { value: JSON.stringify(value), selected: value === rules[name] }, text);
  const id = `rule-${name}`;
  return html("div", {}, html("label", { for: id }, label), html("select", { id }, options.map(option)));
}

function showSeats() {
  nameFields().forEach((field, seat) => (field.parentElement.hidden = seat >= chosen("players")));
}

// One person needs the robot, and six leave it no seat.
function fitTheRobot({ target }) {
  const robot = byId("robot");
  const [fewest, most] = robot.value === "none" ? [2, MOST_PLAYERS] : [1, MOST_PLAYERS - 1];
  const players = chosen("players");
  if (target === robot) form.elements.namedItem("players").value = Math.min(Math.max(players, fewest), most);
  else if (players < fewest) robot.value = "easy";
  else if (players > most) robot.value = "none";
  showSeats();
}

export function drawNewGame({ phase, top }) {
  byId("unfinished").hidden = !top || phase === "over";
}

// One who left is not dealt in again, unless that would leave a single player.
function nextTable({ names, players, robot, left }) {
  const nameAt = (seat) => names[seat - 1] ?? "";
  const seats = range(1, players).filter((seat) => seat !== robot);
  const stayers = seats.filter((seat) => !left.includes(seat));
  const seated = stayers.length + Boolean(robot) > 1 ? stayers : seats;
  const gone = seats.filter((seat) => !seated.includes(seat));
  const inOrder = [...seated.map(nameAt), ...gone.map(nameAt), ...names.slice(players)];
  return { names: inOrder, people: seated.length || names.findLastIndex(Boolean) + 1 };
}

export function openNewGame() {
  const state = shown();
  const { names, people } = nextTable(state);
  const hasRobot = state.robot_level !== "none" && people < MOST_PLAYERS;
  drawSegments("players", range(1, MOST_PLAYERS), hasRobot ? people || 1 : Math.max(2, people || 3));
  byId("robot").value = hasRobot ? state.robot_level : "none";
  drawSegments("cards", range(5, 8), state.cards_each ?? 5);
  byId("names").replaceChildren(...range(1, MOST_PLAYERS).map((player) => nameField(player, names[player - 1])));
  byId("rules").replaceChildren(...Object.entries(RULES).map((rule) => ruleField(rule, state.next_rules)));
  problem.replaceChildren();
  showSeats();
  openSheet(byId("new-game"), ({ stage, players, cards_each, names, next_rules }) => [stage, players, cards_each, names, next_rules]);
}

async function start() {
  const names = nameFields().slice(0, chosen("players")).map((field) => field.value);
  const rules = Object.fromEntries(Object.keys(RULES).map((name) => [name, JSON.parse(byId(`rule-${name}`).value)]));
  byId("start").disabled = true;
  try {
    await send("new-game", { names, cards: chosen("cards"), rules, robot: byId("robot").value });
    closeSheets();
  } catch (error) {
    problem.textContent = error.message;
  } finally {
    byId("start").disabled = false;
  }
}

form.addEventListener("change", fitTheRobot);
byId("start").addEventListener("click", start);
