// Cards as pictures. Suits are drawn as shapes, so they need neither a font nor colour vision.

import { svg } from "./dom.js";

const SHAPES = {
  spar: "M0-50C12-28 46-14 46 13C46 36 18 42 5 25C6 36 10 44 18 50H-18C-10 44-6 36-5 25C-18 42-46 36-46 13C-46-14-12-28 0-50Z",
  hjerter: "M0 48C-12 27-48 8-48-20C-48-50-10-56 0-26C10-56 48-50 48-20C48 8 12 27 0 48Z",
  ruter: "M0-52Q17-23 41 0Q17 23 0 52Q-17 23-41 0Q-17-23 0-52Z",
  kløver: "M-13-10A22 22 0 1 1 13-10A22 22 0 1 1 4 18C5 34 10 44 18 50H-18C-10 44-5 34-4 18A22 22 0 1 1-13-10Z",
};
const INDEX = { knekt: "Kn", dame: "D", konge: "K", ess: "A" };
const HEADWEAR = {
  knekt: "M-44 22C-58-16-20-30 8-26C16-46 36-56 56-54C52-36 42-24 30-19C48-10 52 6 44 22Z",
  dame: "M-42 22L-52-16Q-32-4-22-22Q-10-16 0-42Q10-16 22-22Q32-4 52-16L42 22ZM0-58a8 8 0 1 0 .1 0Z",
  konge: "M-44 22L-52-34L-24-8L-5-34V-42H-13V-51H-5V-59H5V-51H13V-42H5V-34L24-8L52-34L44 22Z",
};

const pairs = (...rows) => rows.flatMap((y) => [[-1, y], [1, y]]);
const PIPS = {
  2: [[0, -1], [0, 1]],
  3: [[0, -1], [0, 0], [0, 1]],
  4: pairs(-1, 1),
  5: [...pairs(-1, 1), [0, 0]],
  6: pairs(-1, 0, 1),
  7: [...pairs(-1, 0, 1), [0, -0.5]],
  8: [...pairs(-1, 0, 1), [0, -0.5], [0, 0.5]],
  9: [...pairs(-1, -1 / 3, 1 / 3, 1), [0, 0]],
  10: [...pairs(-1, -1 / 3, 1 / 3, 1), [0, -2 / 3], [0, 2 / 3]],
};

const ink = (suit) => (suit === "hjerter" || suit === "ruter" ? "red" : "black");
const picture = (kind, suit, viewBox, ...parts) =>
  svg("svg", { class: `${kind} ${ink(suit)}`, viewBox, "aria-hidden": "true" }, ...parts);
const index = (rank) => INDEX[rank] ?? rank ?? "?";

function pip(suit, x, y, size, upsideDown = false) {
  if (!suit) return svg("text", { x, y: y + size * 0.36, "font-size": size }, "?");
  const transform = `translate(${x} ${y}) scale(${size / 100}) rotate(${upsideDown ? 180 : 0})`;
  return svg("path", { d: SHAPES[suit], transform });
}

function corner({ suit, rank }, turn) {
  const wide = index(rank).length > 1;
  const fit = wide ? { textLength: 58, lengthAdjust: "spacingAndGlyphs" } : {};
  return svg(
    "g",
    { transform: `rotate(${turn})` },
    svg("text", { x: -88, y: -110, "font-size": 66, ...fit }, index(rank)),
    pip(suit, -91, -85, 27),
  );
}

function face({ suit, rank }) {
  if (suit && rank in PIPS) {
    return PIPS[rank].map(([x, y]) => pip(suit, x * 38, y * (rank < 9 ? 82 : 88), rank < 7 ? 56 : 44, y > 0));
  }
  if (!(rank in HEADWEAR)) return pip(suit, 0, 0, 124);
  return [
    svg("rect", { class: "frame", x: -57, y: -112, width: 114, height: 224, rx: 10 }),
    svg("path", { class: "gilt", d: `${HEADWEAR[rank]}M-44 28H44V38H-44Z`, transform: "translate(0 -44) scale(.85)" }),
    pip(suit, 0, 48, 80),
  ];
}

const paper = () => svg("rect", { class: "face", x: -125, y: -175, width: 250, height: 350, rx: 20 });
const CARD_BOX = "-125 -175 250 350";

export function cardPicture(card) {
  return picture("card", card.suit, CARD_BOX, paper(), corner(card, 0), corner(card, 180), face(card));
}

export function cardBack() {
  const back = svg("rect", { class: "back", x: -111, y: -161, width: 222, height: 322, rx: 11 });
  const suits = Object.keys(SHAPES).map((suit, n) => pip(suit, [0, 56, -56, 0][n], [-70, 0, 0, 70][n], 56));
  return picture("card", null, CARD_BOX, paper(), back, svg("g", { class: "gilt" }, suits));
}

export function smallCard({ suit, rank }) {
  const label = svg("text", { x: 0, y: -18, "font-size": 160 }, index(rank));
  return picture("small-card", suit, CARD_BOX, paper(), label, pip(suit, 0, 82, 135));
}

export function suitPicture(suit) {
  return picture("pip", suit, "-55 -55 110 110", pip(suit, 0, 0, 100));
}
