"""What to rule on a knock, and whom it may name, from the belief after it."""

from collections.abc import Collection
from dataclasses import dataclass

from companion.belief import habits, hands
from companion.events import observations as o
from companion.events.actions import Verdict
from companion.events.remarks import Named
from companion.referee import thresholds
from companion.referee.state import State


@dataclass(frozen=True)
class Finding:
    verdict: Verdict | None  # None: the table must be asked first
    named: tuple[Named, ...] = ()
    muffled: tuple[int, ...] = ()  # probably one card, but may have called
    has_cause: bool = False


def judge(state: State, spared: Collection[int]) -> Finding:
    """The first that holds decides. `spared` laid after the knock."""
    position, chances = state.position, state.belief.leaning
    before = (state.history.before or state.history).position
    called = [p for p in position.active if p in position.called or p in before.called]
    if not state.belief.knows_seats and not _came_with_a_call(state):
        called = [p for p in called if p != position.layer]  # that call may have been another's
    liable = [p for p in position.active if p not in (*spared, *called, position.robot)]
    exposed = {p: chance for p, chance in chances.in_states(*hands.EXPOSED).items() if p in liable}
    accused = state.knock.accused if state.knock.accused in position.active else None
    # One who is shown as out may have a card after all.
    total = sum(exposed.values()) + sum(chances.in_states(*hands.EXPOSED)[p] for p in position.out)
    muffled = _muffled(state, exposed)

    is_unproven = _is_unproven(state)
    caught = () if is_unproven else _caught(state, liable)
    if position.robot in position.exposed and position.robot not in spared:
        caught = (*(who for who in caught if who.player), Named(position.robot))
    if caught:
        return Finding(Verdict.PENALTY, caught, muffled, True)
    if muffled:
        return Finding(None, (), muffled, True)
    if accused in called:
        return Finding(Verdict.SAFE, (Named(accused),))
    if accused and accused == position.robot:
        return Finding(Verdict.NONE)
    layer = position.robot if position.robot_on_top else position.layer
    if not (accused or state.belief.follows_the_turn or layer in called):
        return Finding(Verdict.CONDITIONAL, has_cause=total > thresholds.PERHAPS)
    explained = thresholds.PERHAPS_AFTER_A_CALL if layer in called else thresholds.PERHAPS
    if not accused and called and total < explained:
        caller = layer if layer in called else called[0]
        who = named(state, caller) if caller else None
        return Finding(Verdict.SAFE, (who,) if who else ())
    has_cause = total > 0.5
    if accused and accused not in spared:
        return Finding(Verdict.CONDITIONAL, (Named(accused),), (), has_cause)
    if not is_unproven and (suspect := _suspect(state, exposed, total)):
        return Finding(Verdict.CONDITIONAL, suspect, (), has_cause)
    return Finding(
        Verdict.CONDITIONAL if total >= thresholds.PERHAPS else Verdict.NONE, (), (), has_cause
    )


def named(state: State, player: int) -> Named | None:
    """A player with one card: by name, by the card while the seat is unsure, or not at all."""
    position, belief = state.position, state.belief
    with_one = belief.of_turn.sizes[:, 1]
    if player == position.robot:
        return Named(player)
    if _is_unproven(state):
        return _by_the_card(state) if player == position.layer else None
    if player == position.layer:
        is_sure = belief.of_turn.of(lambda a: a.layer not in (0, player)) < 1 - thresholds.NAMED
        return Named(player) if is_sure and belief.knows_seats else _by_the_card(state)
    is_sure = with_one[player - 1] >= thresholds.PROBABLY and belief.knows_seats
    return Named(player) if is_sure or belief.seems_careful else None


def _by_the_card(state: State) -> Named:
    return Named(None, state.position.real_pile[-1])


def _came_with_a_call(state: State) -> bool:
    """The last real card."""
    for link in state.history:
        if (link.laid and not link.is_robots) or isinstance(link.observation, o.Called):
            return not link.laid or link.laid.call
    return False


def _is_unproven(state: State) -> bool:
    """A long count that adds up only by making light of a gap: a mumble that may have been a move,
    or a pass with its draws unsaid from a table that says its other draws."""
    belief, history = state.belief, state.history
    if belief.is_counted or history.depth <= thresholds.SHORT_COUNT:
        return False
    has_drawn_aloud = has_drawn_in_silence = has_mumbled = False
    for link in history:
        match link.observation:
            case o.Mumbled(maybe_move=True):
                has_mumbled = True
            case o.Drew(count, passes) if link.before and not link.evidence.source.is_exact:
                before = link.before.position
                is_short = before.drawn + count < min(state.rules.draw_limit, before.stock)
                has_drawn_aloud |= count > 0
                has_drawn_in_silence |= passes and is_short
    has_a_gap = has_mumbled or (has_drawn_aloud and has_drawn_in_silence)
    return has_a_gap and habits.says_all(belief.leaning.kinds) > 0.5


def _suspect(state: State, exposed: dict[int, float], total: float) -> tuple[Named, ...]:
    """One who probably has one card, also with no benefit of the doubt."""
    belief, player = state.belief, max(exposed, key=exposed.__getitem__, default=None)
    if not player or exposed[player] < thresholds.NAMED * total or not belief.follows_the_turn:
        return ()
    if belief.knows_seats:
        who, chances = Named(player), belief.chances.in_states(*hands.EXPOSED)
    else:
        who, chances = _by_the_card(state), belief.chances.of_the_last_card(*hands.EXPOSED)
    return (who,) if chances[player] >= thresholds.PROBABLY else ()


def _caught(state: State, liable: Collection[int]) -> tuple[Named, ...]:
    """By the plain count as long as all has added up. After that, only whoever laid last."""
    belief, leaning = state.belief, state.belief.leaning.in_states(*hands.EXPOSED)
    chances, least = belief.chances, thresholds.OUTRIGHT_UNCOUNTED
    if belief.seems_careful:
        chances, least = belief.as_counted, thresholds.OUTRIGHT
        counted = chances.in_states(*hands.EXPOSED)
        caught = [p for p in liable if counted[p] >= least and leaning[p] >= thresholds.SURE]
        if caught:
            return tuple(map(Named, caught))
    by_the_card = chances.of_the_last_card(*hands.EXPOSED)
    if sum(by_the_card.values()) < least or not belief.follows_the_turn:
        return ()
    layers = [p for p in liable if by_the_card[p] >= thresholds.PROBABLY and belief.knows_seats]
    return tuple(map(Named, layers)) or (_by_the_card(state),)


def _muffled(state: State, exposed: dict[int, float]) -> tuple[int, ...]:
    """An earlier mumble is let be when another player explains the knock."""
    chances = state.belief.leaning.in_states(hands.MUFFLED)
    muffled = tuple(p for p in exposed if chances[p] > max(thresholds.WORTH_ASKING, exposed[p]))
    if any(exposed[p] > thresholds.EXPLAINS_THE_KNOCK for p in exposed if p not in muffled):
        return tuple(p for p in muffled if p == state.position.layer)
    return muffled
