import { drawControls } from "./controls.js";
import { byId, setText } from "./dom.js";
import { askForCode, takeCodeFromAddress } from "./join.js";
import { follow } from "./link.js";
import { drawMore, refreshInvitation } from "./more.js";
import { drawNewGame } from "./new-game.js";
import { drawPractice } from "./practice.js";
import { drawResult } from "./result.js";
import { drawTable } from "./table.js";
import { drawTalk } from "./talk.js";
import { closeSheets, drawWith, show, showIfNewer } from "./taps.js";

let scanned = takeCodeFromAddress();

function showScreen(screen) {
  byId("join").hidden = screen !== "join";
  byId("game").hidden = byId("menu").hidden = screen !== "game";
  if (screen !== "game") drawPractice({});
  setText(byId("offline"), "");
}

drawWith((state) => {
  Object.assign(byId("game").dataset, { phase: state.phase, asked: state.asked ?? "", version: state.version });
  for (const draw of [drawTable, drawResult, drawTalk, drawControls, drawNewGame, drawMore, drawPractice]) draw(state);
});

function onConnected(state) {
  scanned = "";
  showScreen("game");
  show(state);
  refreshInvitation();
}

const onOffline = () => setText(byId("offline"), "Ingen kontakt. Prøver igjen …");

async function onStranger(reason) {
  closeSheets();
  showScreen("join");
  await askForCode(scanned, reason);
  scanned = "";
}

follow({ onConnected, onState: showIfNewer, onOffline, onStranger });
