// The buttons that make the moves. They look the same whatever the hands hold.

import { byId, setText } from "./dom.js";
import { openMore } from "./more.js";
import { openNewGame } from "./new-game.js";
import { pickCard, pickOut, pickRepair, suitChoices } from "./pickers.js";
import { closeSheets, shown, tap, tapAtOnce } from "./taps.js";

const NEXT = {
  setup: ["Start", openNewGame],
  resting: ["Fortsett", () => tapAtOnce("resume")],
  over: ["En gang til", () => tapAtOnce("again")],
};

export function drawControls({ phase, players, asked, out, rules, can_undo }) {
  const playing = phase === "playing";
  const turningUp = phase === "setup" && players > 0;
  // Two rows of suits, one to answer and one to lay, would be mixed up.
  byId("lay").hidden = !(playing || turningUp) || asked === "suit";
  byId("moves").hidden = !playing;
  byId("next").hidden = playing || turningUp;
  setText(byId("lay-label"), playing ? "Legg et kort" : "Vi snudde");
  setText(byId("call"), rules.call === "ett-kort-igjen" ? "Ett kort igjen" : "Olsen");
  setText(byId("next"), NEXT[phase]?.[0] ?? "");
  byId("undo").disabled = !can_undo;
  byId("open-repair").disabled = !playing && !(phase === "over" && out.length);
}

const actions = {
  draw: () => tapAtOnce("draw"),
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
