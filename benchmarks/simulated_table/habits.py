"""How sloppy a table is. Every number is a probability."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Habits:
    card_unsaid: float = 0.0
    draw_unsaid: float = 0.0
    pass_unsaid: float = 0.0
    misheard: float = 0.0  # an utterance: as another card, as unclear, or as table talk
    chatter: float = 0.0  # unclear speech, in a turn
    forgets_call: float = 0.3
    calls_apart: float = 0.25  # in an utterance of its own, a second after the card
    says_out: float = 0.7
    knocks_rightly: float = 0.8
    knocks_late: float = 0.15  # after the next player's turn
    knocks_wrongly: float = 0.1  # when a player has just laid down to two cards, or has called
    mashes: float = 0.005  # in a turn
    answers: float = 0.0  # a question, an objection, or a wrong penalty
    corrects: float = 0.0  # states the turn on hearing the wrong player named


_SILENT = Habits(card_unsaid=0.05, draw_unsaid=0.5)
_ANSWERING = replace(_SILENT, misheard=0.02, answers=1.0)
TABLES = {
    "careful": Habits(answers=1.0),
    "silent": _SILENT,
    "answering": _ANSWERING,
    "rowdy": replace(
        _ANSWERING, pass_unsaid=0.1, chatter=0.03, mashes=0.03, answers=0.6, corrects=0.3
    ),
}
