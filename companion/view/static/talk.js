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

// The newest unbroken run of sentences, and whether the table has moved on since.
function lastWords(log) {
  const kinds = log.map(isSentence);
  const end = kinds.lastIndexOf(true) + 1;
  const start = kinds.slice(0, end).lastIndexOf(false) + 1;
  return { lines: log.slice(start, end).slice(-MOST_SENTENCES), old: end < log.length };
}

function drawSentences({ log, asked }) {
  const { lines, old } = lastWords(log);
  const weighty = lines.filter((line) => line.kind !== "info").pop();
  const mood = old && !asked && lines.length ? "old" : (weighty?.kind ?? "info");
  const texts = lines.map((line) => line.text);
  byId("referee").className = mood;
  setText(byId("referee-label"), lines.length ? LABELS[mood] : "Dommeren");
  byId("sentences").classList.toggle("long", texts.join().length > 90);
  redraw(byId("sentences"), lines, () => (lines.length ? texts : ["Jeg lytter."]).map((text) => html("p", {}, text)));
}

function answers(asked) {
  const give = (answer) => {
    closeSheets();
    tap("answer", { asked, answer });
  };
  if (asked === "yes-no") return [choice(() => give("ja"), "Ja"), choice(() => give("nei"), "Nei")];
  if (asked === "suit") return suitChoices(give);
  const words = asked === "rank" ? RANKS : range(1, 20).map(String);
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

function drawLog({ log }) {
  const { lines, old } = lastWords(log);
  const earlier = log.filter((line) => old || !lines.includes(line));
  redraw(byId("log"), earlier, () => earlier.map(logLine).reverse());
}

function drawLevel({ level }) {
  setText(byId("microphone-label"), level === null ? "Ingen lyd inn" : "Mikrofon");
  byId("level").setAttribute("aria-valuenow", level ?? 0);
  [...byId("level").children].forEach((bar, step) => bar.classList.toggle("lit", step < level));
}

export function drawTalk(state) {
  drawSentences(state);
  redraw(byId("answers"), state.asked, () => answers(state.asked));
  drawLog(state);
  drawLevel(state);
}
