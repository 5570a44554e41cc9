from companion.app.loop import Announcement
from companion.app.practice_offer import MANY_REPEATS, PracticeOffer
from companion.events.actions import Understood
from companion.events.inputs import Clock, Unclear
from companion.events.state import Phase, Preferences, TableState
from companion.language import practice as words
from companion.language.parser import parse

NAME = Understood(parse("jeg heter ingrid"))
PLAYING, OVER = (TableState(phase, Preferences()) for phase in (Phase.PLAYING, Phase.OVER))
HARD_GAME = [PLAYING, *[Unclear(0, 0, 0)] * MANY_REPEATS, OVER]


def offers(*happenings, has_practised=False):
    """A number is that many seconds of quiet."""
    offer, now, said = PracticeOffer(lambda: True, lambda: has_practised), 0, []
    for each in happenings:
        if isinstance(each, Understood | TableState):
            offer.notify(now, each)
        else:
            given = each if isinstance(each, Unclear) else Clock(now := now + each)
            said += [x.text for x in offer.between([given]) if isinstance(x, Announcement)]
    return said


def test_it_is_mentioned_once_in_a_lull_after_the_first_roll_call():
    assert offers(NAME, 2, NAME, 2) == []
    assert offers(NAME, PLAYING, 60) == []
    assert offers(NAME, 2, NAME, 10, NAME, 10) == [words.OFFER]
    assert offers(NAME, 10, has_practised=True) == []


def test_it_is_mentioned_after_many_repeats_at_most_once_an_evening():
    assert offers(PLAYING, Unclear(0, 0, 0), OVER, 10) == []
    assert offers(*HARD_GAME, 10, *HARD_GAME, 10) == [words.OFFER_AFTER_REPEATS]
    assert len(offers(*HARD_GAME, 10, 24 * 3600, *HARD_GAME, 10)) == 2
