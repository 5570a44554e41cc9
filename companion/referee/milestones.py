"""The one thing in the history that is worth a mention when a game has been won."""

from itertools import takewhile

from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.results import person
from companion.referee import evening, series
from companion.referee.state import State

_A_RUN = 3
_ROUND_NUMBER = 10


def of_the_winner(state: State) -> Remark | None:
    seat = state.position.out[0]
    *earlier, last = evening.results(state) or [None]
    if last is None or last.game != state.game.id:
        return None
    winner, match = person(last.winner), state.rules.match
    if any(
        person(row.player) == winner and row.wins == match - 1 for row in series.standing(state)
    ):
        return r.MatchPoint(seat)
    has_a_name = any(state.game.names[seat - 1 : seat])
    # "Spiller 2" may have been somebody else on another day.
    known = [one for one in evening.results(state) if has_a_name or one.game in state.evening.games]
    won = [person(one.winner) == winner for one in known if one.seat_of(winner)]
    if (run := sum(takewhile(bool, reversed(won)))) >= _A_RUN:
        return r.NthWin(seat, run, in_a_row=True)
    is_notable = sum(won) == 1 or not sum(won) % _ROUND_NUMBER
    return r.NthWin(seat, sum(won)) if has_a_name and earlier and is_notable else None
