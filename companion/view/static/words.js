// The page's words for cards and players.

export const SUITS = ["spar", "hjerter", "ruter", "kløver"];
export const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "knekt", "dame", "konge", "ess"];
const NUMERALS = { 2: "to", 3: "tre", 4: "fire", 5: "fem", 6: "seks", 7: "sju", 8: "åtte", 9: "ni", 10: "ti" };

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const playerName = (state, player) => state.names[player - 1] || `Spiller ${player}`;

export function cardName({ suit, rank }) {
  const word = NUMERALS[rank] ?? rank;
  if (suit && rank) return `${suit} ${word}`;
  if (suit) return `et kort i ${suit}`;
  return rank ? `${word} i ukjent farge` : "ukjent kort";
}

// The recogniser's words come in lower case.
export const heardText = (text) => capitalised(text.replace(/\bolsen\b/g, "Olsen"));
