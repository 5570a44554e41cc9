// After a game: the finishing order, the hand sizes through the game, the tally and the wins over time.

import { byId, html, range, redraw, svg } from "./dom.js";
import { playerName } from "./words.js";

function finishingOrder(state) {
  const { olsen } = state.result;
  const placed = state.out.filter((player) => player !== olsen);
  const rest = range(1, state.players).filter((player) => !placed.includes(player) && player !== olsen);
  return [
    ...placed.map((player, index) => ({ player, place: `${index + 1}.`, kind: index ? "" : "winner" })),
    ...rest.map((player) => ({ player, place: state.left.includes(player) ? "Ga seg" : "–", kind: "" })),
    ...(olsen ? [{ player: olsen, place: "Olsen", kind: "olsen" }] : []),
  ];
}

// One small chart a player, on one scale: lines in a shared chart would lie on top of each other.
function stepChart(counts, most, label) {
  const steps = counts.map((count, move) => `V${most - count}H${move + 1}`).join("");
  return svg(
    "svg",
    { class: "hand", viewBox: `0 0 ${counts.length} ${most}`, preserveAspectRatio: "none", role: "img", "aria-label": label },
    svg("path", { class: "area", d: `M0 ${most}${steps}V${most}Z` }),
    svg("path", { class: "edge", d: `M0 ${most - counts[0]}${steps}` }),
  );
}

function chart(counts, most, label) {
  const figure = (count) => html("span", { class: "count", "aria-hidden": "true" }, String(count));
  return html("span", { class: "chart" }, figure(counts[0]), stepChart(counts, most, label), figure(counts.at(-1)));
}

function standing(state, { player, place, kind }, most) {
  const counts = state.result.hands_by_move.map((hands) => hands[player - 1] ?? 0);
  const label = `${counts[0]} kort først, ${Math.max(...counts)} på det meste og ${counts.at(-1)} til slutt`;
  return html(
    "li",
    { class: kind },
    html("span", { class: "place" }, place),
    html("span", { class: "name" }, playerName(state, player)),
    counts.length > 0 && chart(counts, most, label),
  );
}

function winsOverTime({ tally, wins_by_game }) {
  const most = Math.max(1, ...wins_by_game.flat());
  const line = ({ player, games, wins }, row) =>
    html("li", {}, html("span", { class: "name" }, player), chart(wins_by_game[row], most, `Har vunnet ${wins} av ${games} spill`));
  return [html("h3", {}, "Seire, fra første spill til nå"), html("ol", { id: "wins", class: "charts" }, tally.map(line))];
}

function tally(title, rows) {
  const heads = ["Spiller", "Spill", "Seire", "Olsen"].map((text) => html("th", { scope: "col" }, text));
  const line = ({ player, games, wins, olsens }) =>
    html("tr", {}, html("th", { scope: "row" }, player), [games, wins, olsens].map((n) => html("td", {}, String(n))));
  return html(
    "table",
    {},
    html("caption", {}, title),
    html("thead", {}, html("tr", {}, heads)),
    html("tbody", {}, rows.map(line)),
  );
}

export function drawResult(state) {
  const { result } = state;
  byId("result").hidden = !result;
  redraw(byId("result"), [result, state.names, state.out, state.left], () => {
    if (!result) return [];
    const most = Math.max(1, ...result.hands_by_move.flat());
    const longerRecord = JSON.stringify(result.tally) !== JSON.stringify(result.evening);
    return [
      html("h3", {}, "Kort på hånden, fra start til slutt"),
      html("ol", { id: "order", class: "charts" }, finishingOrder(state).map((row) => standing(state, row, most))),
      result.match.length > 0 && tally(`Kampen, først til ${state.rules.match}`, result.match),
      longerRecord && result.evening.length > 0 && tally("Stillingen i kveld", result.evening),
      result.tally.length > 0 && tally("Stillingen i familien", result.tally),
      ...(result.wins_by_game[0]?.length > 2 ? winsOverTime(result) : []),
    ];
  });
}
