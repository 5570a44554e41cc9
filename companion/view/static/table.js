// The table: the top card, the suit in force and the players round them.

import { cardBack, cardPicture, suitPicture } from "./cards.js";
import { byId, html, range, redraw, setText } from "./dom.js";
import { pickBack, pickForRobot, pickNotOut, pickSuit, pickTop, pickTurn } from "./pickers.js";
import { tapAtOnce } from "./taps.js";
import { capitalised, cardName, playerName } from "./words.js";

const LONG_HEADLINE = 20;
const LONG_ROW_OF_NAMES = 21;

function headline(state) {
  const { phase, turn } = state;
  if (phase === "setup") return state.players ? `Del ut ${state.cards_each ?? ""} kort hver` : "Klar til å spille?";
  if (phase === "resting") return "Pause";
  if (phase === "over") return state.out.length ? `${playerName(state, state.out[0])} vant!` : "Spillet er slutt";
  if (!turn) return "Vi spiller";
  const player = `${state.turn_is_sure ? "" : "Trolig "}${playerName(state, turn)}`;
  return state.to_draw ? `${player}: trekk ${state.to_draw}` : `${player} sin tur`;
}

function advice({ phase, players }) {
  if (phase === "resting") return "Si «fortsett», eller trykk på knappen under.";
  if (!players) return "Si «nytt spill», eller trykk på Start.";
  return "Snu et kort. Si det, eller velg det under.";
}

function seat(state, player) {
  const out = state.out.includes(player);
  const [left, away] = [state.left.includes(player), state.away.includes(player)];
  const status = out ? "ferdig" : left ? "ga seg" : away && "borte";
  const kind = status ? "out" : state.turn_is_sure ? "" : "unsure";
  const current = player === state.turn && "true";
  const click = player === state.robot && state.phase === "playing" ? pickForRobot : out ? pickNotOut : away ? pickBack : pickTurn;
  return html(
    "li",
    {},
    html(
      "button",
      { class: `seat ${kind}`, "aria-current": current, disabled: left || state.phase === "resting", click },
      html("span", { class: "name" }, playerName(state, player)),
      status && html("span", { class: "done" }, ` ${status}`),
    ),
  );
}

function drawSeats(state) {
  const players = range(1, state.players);
  const far = Math.ceil(players.length / 2);
  const rows = { "far-seats": players.slice(0, far), "near-seats": players.slice(far) };
  const source = [state.phase, state.players, state.names, state.turn, state.turn_is_sure, state.out, state.left, state.away, state.robot];
  const letters = (row) => row.map((player) => playerName(state, player)).join("").length;
  byId("felt").classList.toggle("long", Math.max(...Object.values(rows).map(letters)) > LONG_ROW_OF_NAMES);
  for (const [id, row] of Object.entries(rows)) redraw(byId(id), source, () => row.map((player) => seat(state, player)));
}

function drawTop({ phase, players, top, robot_on_top }) {
  byId("top").classList.toggle("imagined", robot_on_top);
  byId("imagined").hidden = !robot_on_top || phase !== "playing";
  byId("top").disabled = !players || phase === "resting";
  byId("top").setAttribute("aria-label", top ? `Øverst ligger ${cardName(top)}` : "Velg kortet som er snudd");
  redraw(byId("top"), top, () => (top ? cardPicture(top) : cardBack()));
}

function drawSuit({ phase, top, suit }) {
  const twisted = Boolean(suit && top && suit !== top.suit);
  byId("suit").hidden = phase !== "playing";
  byId("suit").classList.toggle("twisted", twisted);
  redraw(byId("suit"), [suit, twisted], () => [
    html("span", { class: "disc" }, suitPicture(suit)),
    html("span", {}, twisted ? "Vridd til " : "Fargen er ", html("strong", {}, capitalised(suit ?? "ukjent"))),
  ]);
}

// The seats go clockwise, and so does play to the left.
function drawDirection({ phase, players, rules, direction }) {
  const button = byId("direction");
  button.hidden = phase !== "playing" || rules.reverse === "none" || players < 3;
  button.dataset.direction = direction;
  button.setAttribute("aria-label", `Spillet går ${direction === "left" ? "med" : "mot"} klokka. Trykk for å snu.`);
}

export function drawTable(state) {
  const title = headline(state);
  setText(byId("headline"), title);
  byId("headline").classList.toggle("long", title.length > LONG_HEADLINE);
  byId("felt").hidden = state.phase === "over";
  byId("prompt").hidden = state.phase === "playing";
  byId("starter").hidden = state.phase !== "setup" || !state.players;
  setText(byId("advice"), advice(state));
  drawSeats(state);
  drawTop(state);
  drawSuit(state);
  drawDirection(state);
}

byId("top").addEventListener("click", pickTop);
byId("suit").addEventListener("click", pickSuit);
byId("direction").addEventListener("click", () => tapAtOnce("other-way"));
byId("starter").addEventListener("click", pickTurn);
