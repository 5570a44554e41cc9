// What was said: the referee's sentences, its open question, the moves heard and the level.

import { smallCard } from "./cards.js";
import { byId, html, range, redraw, setText } from "./dom.js";
import { choice, pickWord, suitChoices } from "./pickers.js";
import { closeSheets, tap } from "./taps.js";
import { RANKS, heardText } from "./words.js";

const LABELS = {
  objection: "Dommeren protesterer",
  question: "Dommeren spør",
  ruling: "Dommeren dømmer",
  info: "Dommeren sier",
  old: "Dommeren sa sist",
};
const MOST_SENTENCES = 3;

const isSentence = (line) => line.kind in LABELS;

const awaitingAnswer = ({ log, asked }) => asked && log.filter((line) => line.open).pop();

// The newest unbroken run of sentences, and whether the table has moved on since.
// A question stays in front for as long as it can be answered.
function lastWords(state) {
  const { log } = state;
  const kinds = log.map(isSentence);
  const end = kinds.lastIndexOf(true) + 1;
  const start = kinds.slice(0, end).lastIndexOf(false) + 1;
  const run = log.slice(start, end).slice(-MOST_SENTENCES);
  const lines = run.filter((line) => line.kind !== "question" || line.open);
  const pending = awaitingAnswer(state);
  if (pending && !lines.includes(pending)) return { lines: [pending], old: false };
  if (!lines.length) return { lines: run, old: true };
  return { lines, old: !pending && end < log.length };
}

function drawSentences(state) {
  const { lines, old } = lastWords(state);
  const weighty = lines.filter((line) => line.kind === "ruling" || line.open).pop();
  const mood = old && lines.length ? "old" : (weighty?.kind ?? "info");
  const texts = lines.map((line) => line.text);
  byId("referee").className = mood;
  setText(byId("referee-label"), lines.length ? LABELS[mood] : "Dommeren");
  byId("sentences").classList.toggle("long", texts.join().length > 90);
  redraw(byId("sentences"), [lines.at(-1)?.number, texts], () => (lines.length ? texts : ["Jeg lytter."]).map((text) => html("p", {}, text)));
}

function answers(asked, pending) {
  const give = (answer) => {
    closeSheets();
    tap("answer", { asked, answer });
  };
  if (asked === "yes-no") {
    if (pending === "objection") return choice(() => give("ja"), "Jo, godta det");
    return pending && [choice(() => give("ja"), "Ja"), choice(() => give("nei"), "Nei")];
  }
  if (asked === "suit") return suitChoices(give);
  const words = asked === "rank" ? RANKS : range(2, 8).map(String);
  return asked && choice(() => pickWord("Svar dommeren", words, give), "Svar");
}

function logLine(line) {
  const speaker = isSentence(line) && html("span", { class: "speaker" }, "Dommeren: ");
  return html(
    "li",
    { class: speaker ? "sentence" : line.kind },
    html("span", { class: "mark" }, line.card && smallCard(line.card)),
    html("span", { class: "words" }, speaker, line.kind === "heard" ? heardText(line.text) : line.text),
    line.foul && html("span", { class: "foul" }, "ikke godtatt"),
  );
}

function drawLog(state) {
  const { lines, old } = lastWords(state);
  const earlier = state.log.filter((line) => old || !lines.includes(line));
  redraw(byId("log"), earlier, () => earlier.map(logLine).reverse());
}

function drawLevel({ level }) {
  setText(byId("microphone-label"), level === null ? "Ingen lyd inn" : "Mikrofon");
  byId("level").setAttribute("aria-valuenow", level ?? 0);
  [...byId("level").children].forEach((bar, step) => bar.classList.toggle("lit", step < level));
}

export function drawTalk(state) {
  drawSentences(state);
  const pending = awaitingAnswer(state)?.kind;
  redraw(byId("answers"), [state.asked, pending], () => answers(state.asked, pending));
  drawLog(state);
  drawLevel(state);
}
