// A practice round: the card to say, large, and how far the family has come.

import { cardPicture } from "./cards.js";
import { byId, html, range, redraw, setText } from "./dom.js";
import { closeSheets, tap } from "./taps.js";
import { heardText } from "./words.js";

const STARS = 4;

export function drawPractice({ practice }) {
  if (practice && byId("practice").hidden) closeSheets();
  byId("practice").hidden = !practice;
  document.body.classList.toggle("practising", Boolean(practice));
  if (!practice) return;
  const { stage, text, player, card, done, total, stars } = practice;
  const asking = stage === "asking";
  setText(byId("practice-title"), asking ? "Øving" : player ? `${player}, si:` : "Si:");
  setText(byId("practice-words"), heardText(text));
  byId("practice-words").classList.toggle("long", asking);
  redraw(byId("practice-card"), card, () => card && cardPicture(card));
  byId("practice-card").hidden = !card;
  byId("practice-progress").hidden = asking;
  Object.assign(byId("practice-bar"), { max: total || 1, value: done });
  setText(byId("practice-count"), `${done} av ${total}`);
  byId("practice-stars").setAttribute("aria-label", `${stars} av ${STARS} stjerner`);
  redraw(byId("practice-stars"), stars, () => range(1, STARS).map((star) => html("i", { class: star <= stars && "won" })));
  byId("practice-yes").hidden = !asking;
  setText(byId("practice-stop"), asking ? "Nei" : "Stopp");
}

byId("practice-yes").addEventListener("click", () => tap("practice-yes"));
byId("practice-stop").addEventListener("click", () => tap("practice-stop"));
