import pytest

from companion.events.state import Preferences
from companion.voice.wording import likely_pieces, pieces, words


@pytest.mark.parametrize("part", ["passer ikke på", "kløver åtte", "ruter", "åse", "spiller to"])
def test_the_parts_of_objections_and_rulings_are_made_ahead(part):
    ready = likely_pieces(Preferences(names=("Åse", "", "O(la")))
    assert words(part) in map(words, ready)


def test_pieces_hold_only_words_and_stops():
    said = pieces("<b>A\u030ase</b> [[vant]]. \x1b\n... Ja, da!")
    assert said == ["b Åse b vant .", "Ja, da!"]
