// What was said: the referee's sentences that still hold, its question, the log and the level.

import { smallCard } from "./cards.js";
import { byId, html, range, redraw, setText } from "./dom.js";
import { choice, pickAnswer, playerChoices, suitChoices } from "./pickers.js";
import { tapAtOnce } from "./taps.js";
import { RANKS, heardText } from "./words.js";

// The weightiest first.
const LABELS = {
  ruling: "Dommeren dømmer",
  question: "Dommeren spør",
  objection: "Dommeren sier stopp",
  info: "Dommeren sier",
};
const LONG_TEXT = 56;
// The buttons are up at once, while the referee leaves time to name the suit unasked.
const WHICH_SUIT = { kind: "question", text: "Hvilken farge vrir du til?" };

// A ruling goes on top, and a question last, next to its answers.
function currentSentences({ log, asked }) {
  const current = log.filter((entry) => entry.current);
  const question = current.find((entry) => entry.open) ?? (asked === "suit" && WHICH_SUIT);
  const rest = current.filter((entry) => !entry.open);
  const rulings = rest.filter((entry) => entry.kind === "ruling");
  return [...rulings, ...rest.filter((entry) => entry.kind !== "ruling"), question].filter(Boolean);
}

function drawSentences(sentences) {
  const kind = Object.keys(LABELS).find((kind) => sentences.some((entry) => entry.kind === kind));
  const texts = sentences.map((entry) => entry.text);
  byId("referee").dataset.kind = kind ?? "quiet";
  const speaker = sentences.every((entry) => entry.player) && sentences[0]?.player;
  setText(byId("referee-label"), speaker ? `${speaker} sier` : (LABELS[kind] ?? "Dommeren"));
  byId("sentences").classList.toggle("long", texts.join().length > LONG_TEXT);
  byId("sentences").tabIndex = kind ? 0 : -1;
  redraw(byId("sentences"), [sentences.at(-1)?.number, texts], () => texts.map((text) => html("p", {}, text)));
}

function answers(state, kind) {
  const { asked } = state;
  const give = (answer) => tapAtOnce("answer", { asked, answer });
  if (!asked || !kind) return [];
  if (asked === "suit") return suitChoices(give);
  if (asked === "player") return [...playerChoices(state, range(1, state.players), give), choice(() => give("nei"), "Ingen")];
  if (asked !== "yes-no") return [choice(() => pickAnswer(asked === "rank" ? RANKS : range(2, 8).map(String), asked), "Svar")];
  if (kind === "objection") return [choice(() => give("ja"), "Jo, godta det")];
  return [choice(() => give("ja"), "Ja"), choice(() => give("nei"), "Nei")];
}

function drawAnswers(state, kind) {
  redraw(byId("answers"), [state.asked, kind, state.players, state.names], () => answers(state, kind));
  for (const button of byId("answers").children) button.classList.add("at-once");
}

function logEntry({ kind, text, card, foul, player, player_is_sure }) {
  const speaker = kind in LABELS ? (player ?? "Dommeren") : player && `${player_is_sure ? "" : "Trolig "}${player}`;
  return html(
    "li",
    { class: kind in LABELS ? "sentence" : kind },
    html("span", { class: "mark" }, card && smallCard(card)),
    html("span", { class: "words" }, speaker && html("span", { class: "speaker" }, `${speaker}: `), kind === "heard" ? heardText(text) : text),
    foul && html("span", { class: "foul" }, "ikke godtatt"),
  );
}

function drawLevel({ level }) {
  setText(byId("microphone-label"), level === null ? "Ingen lyd inn" : "");
  byId("level").hidden = level === null;
  byId("level").setAttribute("aria-valuenow", level ?? 0);
  [...byId("level").children].forEach((bar, step) => bar.classList.toggle("lit", step < level));
}

export function drawTalk(state) {
  const sentences = currentSentences(state);
  const earlier = state.log.filter((entry) => !entry.current);
  drawSentences(sentences);
  drawAnswers(state, sentences.at(-1)?.kind);
  redraw(byId("log"), earlier, () => earlier.map(logEntry).reverse());
  drawLevel(state);
}
