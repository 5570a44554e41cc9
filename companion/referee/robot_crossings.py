"""A person's words that cross the robot's turn: too early for the next, or late for the last."""

from dataclasses import replace

from companion.belief import hands
from companion.belief.history import History
from companion.events import observations as o
from companion.events.meanings import Plain
from companion.events.moves import Drawing, Laying, Spoken
from companion.events.robot_remarks import Line
from companion.referee import finish, play, thresholds
from companion.referee.state import State

_MAY_BE_EMPTY = 0.3  # the chance of it, for a late "ferdig" to come before the robot's last card


def move(state: State, move: Laying | Drawing, spoken: Spoken) -> State | None:
    """None for a move like any other."""
    if not (rewound := _before_its_turn(state)):
        return None
    last = rewound.history
    if spoken.at.start < state.history.since(last)[0].at.start:  # it was not on the robot's move
        after = play.move(rewound, move, spoken)
        has_changed = (
            after and after.history is not last and after.position.pile != last.position.pile
        )
        return after.tell(Line.TAKES_BACK) if after and has_changed else state
    if (owing := _before_an_assumed_draw(last)) and state.now - last.at.end <= thresholds.PAYING:
        if move == Drawing(owing.position.effects.owed):
            return state.tick()
        rank = move.cards[0].rank if isinstance(move, Laying) and move.cards else None
        if isinstance(move, Laying) and rank is state.rules.draw_two and not play.fits(state, move):
            return play.move(replace(state, steps=owing).tell(Line.TAKES_BACK), move, spoken)
    return None


def say_out(state: State, _: Plain, spoken: Spoken) -> State | None:
    """ "Ferdig" is about the card before the robot's turn, which may never have come."""
    if not (rewound := _before_its_turn(state)) or spoken.source.is_exact:
        return None
    layer = rewound.position.layer
    if state.position.robot in state.position.out:
        is_soon = state.now - state.history.at.end <= thresholds.NEW_CALL
        emptied = rewound.belief.chances.in_states(hands.EMPTIED, hands.EMPTIED_AS_CALLED)
        if not (is_soon and layer and emptied[layer] > _MAY_BE_EMPTY):
            return None
    after = finish.claim(rewound, spoken)
    return after if after.position.over and not rewound.position.over else None


def _before_its_turn(state: State) -> State | None:
    """If the robot has made the last move."""
    if not state.history.last_major.is_robots:
        return None
    return replace(state, steps=state.history.before_the_robot)


def _before_an_assumed_draw(link: History) -> History | None:
    was_owed = link.before and link.before.position.effects.owed
    return link.before if was_owed and isinstance(link.observation, o.TurnIs) else None
