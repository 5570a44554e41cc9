import pytest

from companion.hearing import judge
from companion.hearing.evidence import Candidate, Clue
from companion.language.parser import parse


def verdict(**scores):
    candidates = [
        Candidate(parse(text.replace("_", " ")), {Clue.FIRST_MARGIN: score})
        for text, score in scores.items()
    ]
    return judge.verdict(candidates, {Clue.FIRST_MARGIN: 1}, None, roll_call=False)


@pytest.mark.parametrize(("rival", "is_likely"), [(-1.5, False), (-3, True)])
def test_a_card_that_is_not_made_out_is_likely_if_it_leads_other_cards(rival, is_likely):
    unclear = verdict(spar_fem=-0.5, spar_seks=rival, ferdig=-0.6)
    assert unclear.outcome is judge.Outcome.UNCLEAR
    assert unclear.likely_card == (parse("spar fem") if is_likely else None)


def test_only_a_reading_that_is_just_believed_and_no_card_is_slight():
    assert verdict(trekker=0.5).is_slight
    assert not verdict(trekker=4).is_slight
    assert not verdict(trekker=-0.5).is_slight
    assert not verdict(spar_fem=0.5).is_slight
