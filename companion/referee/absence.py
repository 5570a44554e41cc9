"""A player who steps out in mid-game, and is passed by until back."""

from dataclasses import replace

from companion.events import meanings as m
from companion.events import observations as o
from companion.events import remarks as r
from companion.events.moves import Drawing, Laying, Spoken
from companion.events.position import Position
from companion.referee import play, rest
from companion.referee.state import State
from companion.rules.game import next_player


def step_out(state: State, move: m.StepsOut, spoken: Spoken) -> State | None:
    """With nobody left to play against, the game rests."""
    position, player = state.position, move.player or state.belief.sounds_like(spoken.voice)
    if player is None:
        return state.tell(r.Fixed.WHO_STEPS_OUT)
    if player == position.effects.passed_by:  # it is about the card that has just skipped them
        return None
    if player not in position.seats:
        return state.tell(r.NoSuchPlayer(len(position.seats)))
    if player not in position.active:
        return state.tell(r.WentOut(player) if player in position.out else r.HasLeft(player))
    if player not in position.away:
        if len(_present(position)) <= 2:
            return rest.begin(state.tell(r.WaitingFor(player)))
        state = replace(state, question=None, held=()).observe(o.Away(player), spoken).tick()
    return state.tell(r.PassedBy(player), _turn(state))


def come_back(state: State, move: m.IsBack, spoken: Spoken) -> State | None:
    """The turn stays where it is."""
    position = state.position
    only = position.away[0] if len(position.away) == 1 else None
    player = move.player or only or state.belief.sounds_like(spoken.voice)
    if player not in position.away or player is None:
        return rest.wake(state) if state.is_resting and player in (None, *position.active) else None
    state = state.observe(o.Back(player), spoken).tick().tell(r.WelcomeBack(player))
    return rest.wake(state) if state.is_resting else state.chat(_turn(state))


def move_on_return(state: State, move: Laying | Drawing, spoken: Spoken) -> State | None:
    """A move in the voice of one who has just been passed by shows that they are back."""
    position, seen = state.position, state.history.observation
    absent = (*position.away, *([seen.player] if isinstance(seen, o.Back) else []))
    if not absent or spoken.among_words or position.drawn:
        return None
    player = state.belief.sounds_like(spoken.voice)
    if player not in absent or player not in position.active or player is None:
        return None
    others = [seat for seat in position.turnless if seat != player]
    is_just_passed = position.turn == next_player(
        player, len(position.seats), others, position.effects.direction
    )
    if not is_just_passed or (isinstance(move, Laying) and play.names_the_top(state, move)):
        return None
    state = state.observe(o.Back(player, has_turn=True), spoken)
    after = play.move(state, move, spoken)
    return after.chat(r.WelcomeBack(player)) if after and player in position.away else after


def review(state: State) -> State:
    """Nobody plays alone, and one who has been given the turn is back."""
    position = state.position
    is_needed = len(_present(position)) < 2
    back = [p for p in position.away if is_needed or p == position.turn]
    if not back or position.over:
        return state
    facts = (o.Back(player, player == _next_in(position)) for player in back)
    return state.add(*map(o.Evidence, facts), at=state.history.at, minor=True)


def _next_in(position: Position) -> int:
    gone, direction = position.out + position.left, position.effects.direction
    if position.mover is None or position.drawn or position.turn in position.away:
        return position.turn
    return next_player(position.mover, len(position.seats), gone, direction)


def _present(position: Position) -> list[int]:
    return [player for player in position.active if player not in position.away]


def _turn(state: State) -> r.Turn:
    return r.Turn(state.position.turn, state.position.turn_is_sure)
