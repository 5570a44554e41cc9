// Choosing a card, a suit or a player. The picker covers the table, and never the moves.

import { smallCard, suitPicture } from "./cards.js";
import { byId, html, range } from "./dom.js";
import { closeSheets, openSheet, shown, tap } from "./taps.js";
import { RANKS, SUITS, capitalised, cardName, playerName } from "./words.js";

const MOST_CARDS = 24;
const position = ({ stage, phase, top, suit, turn, out, asked, names }) => [stage, phase, top, suit, turn, out, asked, names];

function offer(title, layout, buttons) {
  byId("picker-title").textContent = title;
  byId("choices").className = `choices ${layout}`;
  byId("choices").replaceChildren(...buttons.filter(Boolean));
  openSheet(byId("picker"), position);
  byId("picker-title").focus();
}

function choose(name, details) {
  closeSheets();
  tap(name, details);
}

export const choice = (click, ...label) => html("button", { click }, ...label);
const wideChoice = (click, label) => html("button", { class: "wide", click }, label);
const cardChoice = (card, click) => html("button", { class: "card-choice", "aria-label": capitalised(cardName(card)), click }, smallCard(card));
const rankChoices = (suit, pick) => RANKS.map((rank) => cardChoice({ suit, rank }, () => pick(rank)));

export const suitChoices = (pick) =>
  SUITS.map((suit) => choice(() => pick(suit), suitPicture(suit), capitalised(suit)));

export const playerChoices = (state, players, pick) =>
  players.map((player) => choice(() => pick(player), playerName(state, player)));

const everyone = (state) => range(1, state.players);
const stillIn = (state) => everyone(state).filter((player) => ![...state.out, ...state.left].includes(player));
const present = (state) => stillIn(state).filter((player) => !state.away.includes(player));
// Nobody else can see the robot's hand.
const peopleStillIn = (state) => stillIn(state).filter((player) => player !== state.robot);

export function pickForRobot() {
  offer("Roboten", "", [
    choice(() => choose("robot-count"), "Hvor mange kort har du?"),
    stillIn(shown()).includes(shown().robot) && choice(() => choose("turn", { player: shown().robot }), "Det er din tur"),
  ]);
}

export function pickCard(suit) {
  const state = shown();
  if (state.phase === "setup") {
    offer("Hvilket kort snudde dere?", "cards", rankChoices(suit, (rank) => choose("top", { suit, rank })));
    return;
  }
  offer("Hvilket kort legger du?", "cards", [
    ...rankChoices(suit, (rank) => choose("lay", { suits: [suit], rank })),
    state.rules.several_of_a_rank && wideChoice(() => pickFirstOfSeveral(suit), "Flere like"),
  ]);
}

function pickFirstOfSeveral(suit) {
  offer("Flere like: hvilket legger du først?", "cards", rankChoices(suit, (rank) => pickTheRest([suit], rank)));
}

function pickTheRest(suits, rank) {
  const toggle = (suit) => {
    const place = suits.indexOf(suit) + 1;
    const others = suits.filter((other) => other !== suit);
    const button = cardChoice({ suit, rank }, () => pickTheRest(place ? others : [...suits, suit], rank));
    button.setAttribute("aria-pressed", place > 0);
    if (place) button.append(html("span", { class: "place" }, place === suits.length ? "øverst" : `${place}.`));
    return button;
  };
  const lay = { class: "primary", disabled: !suits.length, click: () => choose("lay", { suits, rank }) };
  offer("Velg kortene etter tur", "several", [...SUITS.map(toggle), html("button", lay, `Legg ${suits.length} kort`)]);
}

export function pickAnswer(words, asked) {
  offer("Svar dommeren", "words", words.map((answer) => choice(() => choose("answer", { asked, answer }), capitalised(answer))));
}

export function pickTop() {
  const title = "Hvilket kort ligger øverst?";
  const pickRank = (suit) => offer(title, "cards", rankChoices(suit, (rank) => choose("top", { suit, rank })));
  offer(title, "suits", suitChoices(pickRank));
}

export function pickSuit() {
  offer("Hvilken farge gjelder?", "suits", suitChoices((suit) => choose("suit", { suit })));
}

function pickPlayer(title, name, among) {
  offer(title, "players", playerChoices(shown(), among(shown()), (player) => choose(name, { player })));
}

export const pickTurn = () => pickPlayer(shown().phase === "setup" ? "Hvem begynner?" : "Hvem sin tur er det?", "turn", stillIn);
export const pickDrawer = () => pickPlayer("Hvem trekker?", "draw", peopleStillIn);
export const pickOut = () => pickPlayer("Hvem er ferdig?", "out", peopleStillIn);
export const pickBack = () => pickPlayer("Hvem er tilbake?", "is-back", ({ away }) => away);
export const pickNotOut = () => pickPlayer("Hvem er ikke ferdig likevel?", "not-out", ({ out }) => out);

// It shows no count of its own, which would tell on a forgotten call.
function pickCount() {
  const pickNumber = (player) =>
    offer(`Hvor mange kort har ${playerName(shown(), player)}?`, "words", range(1, MOST_CARDS).map((count) => choice(() => choose("count", { player, count }), String(count))));
  offer("Hvem sine kort?", "players", playerChoices(shown(), peopleStillIn(shown()), pickNumber));
}

export function pickRepair() {
  const { phase, out, away } = shown();
  const inPlay = [
    choice(pickTop, "Kortet som ligger øverst"),
    choice(pickSuit, "Fargen som gjelder"),
    choice(pickTurn, "Hvem sin tur det er"),
    choice(pickCount, "Hvor mange kort noen har"),
    choice(() => pickPlayer("Hvem gir seg?", "leaves", stillIn), "Noen gir seg"),
    choice(() => pickPlayer("Hvem hopper vi over?", "steps-out", present), "Hopp over noen en stund"),
    away.length > 0 && choice(pickBack, "Noen er tilbake"),
  ];
  const afterAnOut = [
    choice(pickNotOut, "Noen er ikke ferdig likevel"),
    choice(() => pickPlayer("Hvem vant?", "won", everyone), "Hvem som vant"),
  ];
  offer("Hva skal rettes?", "", [...(phase === "playing" ? inPlay : []), ...(out.length ? afterAnOut : [])]);
}
