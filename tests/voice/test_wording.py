from companion.events import remarks
from companion.events.actions import SayKind
from companion.events.state import Preferences
from companion.language.sentences import sentence
from companion.rules.cards import DECK
from companion.voice.wording import likely_pieces, pieces


def test_every_ruling_starts_with_a_piece_that_is_ready():
    names = ("Åse", "", "Ola")
    ready = likely_pieces(Preferences(names=names), players=3)
    for who in (remarks.Named(seat, card) for seat in (1, 2, 3) for card in DECK):
        for ruling in (remarks.Penalty((who,), 3), remarks.Safe(who, "either")):
            assert pieces(sentence(ruling, names), SayKind.RULING)[0] in ready


def test_pieces_hold_only_words_and_stops():
    said = pieces("<b>A\u030ase</b> [[vant]]. \x1b\n... Ja, da!", SayKind.INFO)
    assert said == ["b Åse b vant .", "Ja, da!"]
