// The buttons that make the moves. They look the same whatever the hands hold.

import { byId, setText } from "./dom.js";
import { openMore } from "./more.js";
import { openNewGame } from "./new-game.js";
import { pickCard, pickDrawer, pickOut, pickRepair, suitChoices } from "./pickers.js";
import { closeSheets, shown, tap, tapAtOnce, tapInTurn } from "./taps.js";
import { playerName } from "./words.js";

const NEXT = {
  setup: ["Start", openNewGame],
  resting: ["Fortsett", () => tapAtOnce("resume")],
};

function drawOwed(state) {
  const { owed, phase } = state;
  byId("owed").hidden = phase !== "playing" || !owed.length;
  const cards = owed.filter((player) => player === owed[0]).length;
  if (cards) setText(byId("owed-label"), `${playerName(state, owed[0])} trekker ${cards} i straff`);
}

// After "har du bare ett kort?" a draw may be the penalty, or the next player's.
function draw() {
  const { log, owed } = shown();
  const mayBeAPenalty = log.some((entry) => entry.open && entry.verdict === "conditional");
  if (mayBeAPenalty && !owed.length) pickDrawer();
  else tapInTurn("draw");
}

export function drawControls(state) {
  const { phase, players, asked, out, rules, can_undo } = state;
  drawOwed(state);
  const playing = phase === "playing";
  const turningUp = phase === "setup" && players > 0;
  // Two rows of suits, one to answer and one to lay, would be mixed up.
  byId("lay").hidden = !(playing || turningUp) || asked === "suit";
  byId("moves").hidden = !playing;
  byId("next").hidden = !(phase in NEXT) || turningUp;
  // Far from Ferdig, which a finger may be on its way to as the game ends.
  byId("again").hidden = phase !== "over";
  setText(byId("lay-label"), playing ? "Legg et kort" : "Vi snudde");
  setText(byId("draw"), state.to_draw && !state.owed.length ? `Trekk ${state.to_draw}` : "Trekk");
  setText(byId("call"), rules.call === "ett-kort-igjen" ? "Ett kort igjen" : "Olsen");
  setText(byId("next"), NEXT[phase]?.[0] ?? "");
  const robotMoves = playing && state.turn === state.robot;
  for (const button of [...byId("lay").querySelectorAll("button"), byId("pass")]) button.disabled = robotMoves;
  byId("draw").disabled = robotMoves && !state.owed.length;
  byId("undo").disabled = !can_undo;
  byId("open-repair").disabled = !playing && !(phase === "over" && out.length);
}

const actions = {
  draw,
  drawn: () => tapAtOnce("drawn"),
  again: () => tapAtOnce("again"),
  pass: () => tapAtOnce("pass"),
  out: pickOut,
  call: () => tap("call"),
  knock: () => tap("knock"),
  next: () => NEXT[shown().phase][1](),
  undo: () => tapAtOnce("undo"),
  "open-repair": pickRepair,
  "open-new-game": openNewGame,
  "open-more": openMore,
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const button of document.querySelectorAll(".close")) button.addEventListener("click", closeSheets);
byId("lay").append(...suitChoices(pickCard));
