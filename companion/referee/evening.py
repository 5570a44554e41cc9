"""What outlasts a game: the results, and what has been learned about the table tonight."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from companion.belief.history import History
from companion.belief.voices import Voices
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.inputs import Voice
from companion.events.memory import Evening, Game, InPlay
from companion.events.moves import Spoken
from companion.events.observations import Evidence
from companion.events.public import RobotLevel
from companion.events.results import Result, person, tally, with_result
from companion.events.robot_remarks import Line
from companion.events.state import TallyRow
from companion.referee import series, thresholds
from companion.referee.state import State

_PRACTICE_SAMPLES = 24  # the latest; more would outweigh what the game itself shows


def ever(state: State) -> tuple[TallyRow, ...]:
    return tally(results(state))


def tonight(state: State) -> tuple[TallyRow, ...]:
    return tally(result for result in results(state) if result.game in state.evening.games)


def earlier_tonight(state: State) -> bool:
    return any(result.game in state.evening.games for result in state.results)


def due(state: State) -> float:
    at = state.evening.played_at + thresholds.EVENING_BREAK
    return at if state.evening.games else inf


def end(state: State) -> State:
    """The voices are forgotten, as they would be in a power cut."""
    has_voices = state.steps and state.belief.accounts.voices.labels
    steps = state.history.without_voices() if has_voices else state.steps
    setup = state.setup and replace(state.setup, roll=(), samples=(), table=())
    state = replace(state, practised=(), guests=())
    return replace(
        state, evening=Evening(), steps=steps, setup=setup, taken=None, before_the_press=None
    )


def after_a_longer_break(state: State, seconds: float) -> State:
    return replace(
        state, evening=replace(state.evening, played_at=state.evening.played_at - seconds)
    )


def played(state: State) -> State:
    """The game in hand has changed."""
    evening, game = state.evening, state.game.id
    is_over = state.position.over
    if game not in evening.games and is_over:  # a result of another day is put right
        return state
    games = evening.games if game in evening.games else (*evening.games, game)
    return replace(state, evening=Evening(games, state.now, evening.is_closed and is_over))


def practised(state: State, seat: int | None, voice: Voice) -> State:
    """A round keeps the set-up from lapsing, and tells whose voice is whose."""
    sample = ((_who(seat, state.chosen.names), voice),) if seat and voice else ()
    samples = (*state.practised, *sample)[-_PRACTICE_SAMPLES:]
    return replace(state, practised=samples, active_at=state.now)


def _who(seat: int, names: Sequence[str]) -> str:
    """People may change seats before the deal. One with no name is known by the seat alone."""
    return person("".join(names[seat - 1 : seat])) or str(seat)


def deal(state: State, dealt: o.Dealt, samples: Sequence[Voice], spoken: Spoken) -> State:
    """`samples` are the voices of the roll call, by seat."""
    names, voices = state.names[: dealt.players], Voices.unknown(dealt.players)
    by_rule = None if dealt.starter else series.starter(state, names, dealt.players)
    state, dealt = series.before_the_deal(state), replace(dealt, starter=dealt.starter or by_rule)
    if state.steps and state.evening.goes_on:
        dealt = replace(dealt, habits=state.belief.habits)
        voices = state.belief.voices.reseated(_old_seats(state, names, dealt.players))
    for seat, voice in enumerate(samples[: dealt.players], 1):
        voices = voices.introduced(seat, voice)
    people = [_who(seat, names) for seat in range(1, dealt.players + 1)]
    for player, voice in state.practised:
        if player in people:
            voices = voices.introduced(people.index(player) + 1, voice)
    game = Game(f"{state.run}-{state.deals + 1}", names, state.chosen.rules)
    if dealt.robot:
        seed = game.id if state.chosen.seed is None else f"{state.chosen.seed}-{state.deals + 1}"
        game = replace(game, robot=state.chosen.robot, seed=seed)
    is_new = state.game.robot is RobotLevel.NONE or not state.evening.goes_on
    evidence = Evidence(dealt, source=spoken.source, utterance=spoken.utterance)
    state = replace(
        replace(state, **vars(InPlay(game))),
        steps=History.dealt(evidence, spoken.at, state.chosen.rules, voices),
        results=results(state),
        game_before=state.game.result(state.position) if state.steps else None,
        evening=state.evening if state.evening.goes_on else Evening(),
        deals=state.deals + 1,
        setup=None,
        practised=(),
        guests=(),
    )
    if dealt.robot and is_new:
        state = state.chat(Line.HAS_ITS_OWN_DECK)
    elif not (dealt.robot or is_new) and state.chosen.robot is not RobotLevel.NONE:
        state = state.tell(Line.TABLE_IS_FULL)  # a guest has taken its seat
    return state.tell(r.OpensTheGame(by_rule)) if by_rule else state


def results(state: State) -> tuple[Result, ...]:
    """With the game in hand, once it has a winner."""
    return with_result(state.results, state.game.result(state.position) if state.steps else None)


def _old_seats(state: State, names: Sequence[str], players: int) -> list[int | None]:
    """Where each player sat in the last game, as far as that is known."""
    seats = state.position.seats
    old = dict(zip(seats, state.game.names, strict=False))
    by_name = {person(name): seat for seat, name in old.items() if name}
    new = dict(enumerate(names, 1))
    return [
        by_name.get(person(new.get(seat, "")))
        or (seat if players == len(seats) and not old.get(seat) else None)
        for seat in range(1, players + 1)
    ]
