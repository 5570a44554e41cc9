import { byId, setText } from "./dom.js";
import { askForCode, takeCodeFromAddress } from "./join.js";
import { follow } from "./link.js";
import { openMore } from "./more.js";
import { openNewGame } from "./new-game.js";
import { pickRepair, pickSuit, pickTop } from "./pickers.js";
import { drawResult } from "./result.js";
import { drawTable } from "./table.js";
import { drawTalk } from "./talk.js";
import { closeSheets, tap } from "./taps.js";

let state;
let scanned = takeCodeFromAddress();

function show(screen) {
  byId("join").hidden = screen !== "join";
  byId("game").hidden = byId("microphone").hidden = screen !== "game";
  setText(byId("offline"), "");
}

function onState(newest) {
  state = newest;
  scanned = "";
  show("game");
  byId("game").dataset.phase = state.phase;
  byId("open-repair").disabled = state.phase !== "playing";
  byId("undo").disabled = state.phase === "resting";
  drawTable(state, () => state);
  drawResult(state);
  drawTalk(state);
}

function onOffline() {
  byId("microphone").hidden = true;
  setText(byId("offline"), "Ingen kontakt. Prøver igjen …");
}

async function onStranger() {
  closeSheets();
  show("join");
  await askForCode(scanned);
  scanned = "";
}

const actions = {
  top: pickTop,
  suit: pickSuit,
  undo: () => tap("undo"),
  "open-repair": () => pickRepair(state),
  "open-new-game": () => openNewGame(state),
  "open-more": () => openMore(state),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
for (const button of document.querySelectorAll(".close")) button.addEventListener("click", closeSheets);

follow({ onState, onOffline, onStranger });
