"""One move of the robot's, with its call."""

from companion.events.inputs import Played
from companion.events.public import RobotTurn
from companion.robot.choice import choose, forgets_the_call
from companion.robot.hand import Hand


def play(t: float, turn: RobotTurn) -> Played:
    level, seed, public = turn
    hand = Hand.held(seed, public).cards
    move = choose(level, hand, public, seed)
    if not move.cards or len(hand) - len(move.cards) != 1 or public.rules.call == "none":
        return Played(t, move)
    # It forgets only where somebody gets the time to knock.
    goes_again = move.cards[0].rank is public.rules.skip and len(move.cards) >= len(public.rivals)
    return Played(t, move, calls=goes_again or not forgets_the_call(level, public, seed))
