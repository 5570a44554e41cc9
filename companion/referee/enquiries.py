"""Answers to the table's questions. None of them gives away a count."""

from companion.events import meanings as m
from companion.events import remarks as r
from companion.events.actions import Remark
from companion.events.meanings import Plain
from companion.referee.game import Game

ABOUT_THE_GAME = (Plain.ASK_TOP, Plain.ASK_SUIT, Plain.ASK_TURN)


def where_we_are(game: Game) -> tuple[Remark, Remark]:
    position = game.position
    return r.OnTop(position.top, position.suit), r.Turn(position.turn, game.turn_is_sure)


def about_the_game(game: Game, question: Plain | m.AskLaid) -> Remark:
    position = game.position
    match question:
        case m.AskLaid(suit):
            return (
                r.LaidSoFar(suit, position.laid_of(suit)) if game.rules.coach else r.Fixed.NO_COACH
            )
        case Plain.ASK_SUIT:
            return r.SuitInForce(position.suit, position.twisted)
    return where_we_are(game)[question is Plain.ASK_TURN]
