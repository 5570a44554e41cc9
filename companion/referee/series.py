"""From one game to the next: who begins, and the match."""

from dataclasses import replace

from companion.events import observations as o
from companion.events.results import name_in_the_tally, tally, with_result
from companion.events.state import TallyRow
from companion.referee.state import State
from companion.rules.game import next_starter


def starter(state: State, names: tuple[str, ...], players: int) -> int | None:
    """Of the next game, by the house rule. None leaves it to the first seat."""
    rules = state.chosen.rules
    if rules.starts == "same" or not (state.steps and state.evening.goes_on):
        return None
    dealt = state.history.back_to(0).observation
    last = state.game.result(state.position)
    seat = (dealt.starter if isinstance(dealt, o.Dealt) else None) or 1
    if last.out:  # a game that was given up is dealt again
        seat = next_starter(seat, last.out[0], last.olsen, len(last.players), rules)
    seated = replace(last, players=tuple(name_in_the_tally(names, p + 1) for p in range(players)))
    return seated.seat_of(last.players[seat - 1])


def standing(state: State) -> tuple[TallyRow, ...]:
    """Of the match: tonight's games since the last one was won. Most wins first."""
    games = state.evening.games
    if state.match_after in games:
        games = games[games.index(state.match_after) + 1 :]
    results = with_result(state.results, state.result(state.position) if state.steps else None)
    return tally(result for result in results if result.game in games)


def champion(state: State, wins: int) -> TallyRow | None:
    """Of a match to so many wins."""
    return next((row for row in standing(state) if wins and row.wins >= wins), None)


def before_the_deal(state: State) -> State:
    """A match that has been won makes way for the next."""
    is_won = champion(state, state.rules.match) or champion(state, state.chosen.rules.match)
    return replace(state, match_after=state.game.id) if is_won else state
