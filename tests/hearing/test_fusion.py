import pytest

from companion.hearing import fusion
from companion.hearing.features import Feature, Hypothesis
from companion.hearing.fusion import Context, Decision
from companion.language.parser import parse


def posterior(**scores):
    return fusion.posterior((x, parse(text.replace("_", " "))) for text, x in scores.items())


@pytest.mark.parametrize(("rival", "is_likely"), [(-1.5, False), (-3, True)])
def test_a_card_that_is_not_made_out_is_likely_if_it_leads_other_cards(rival, is_likely):
    unclear = posterior(spar_fem=-0.5, spar_seks=rival, ferdig=-0.6)
    assert unclear.decision is Decision.UNCLEAR
    assert unclear.likely_card == (parse("spar fem") if is_likely else None)


def test_every_card_that_is_not_ruled_out_is_handed_on():
    ranks = "to tre fire fem seks sju åtte ni ti".split()
    found = posterior(**{f"spar_{rank}": 5 - n * 0.8 for n, rank in enumerate(ranks)}, spar_ess=-3)
    assert [reading.text for reading in found.readings] == [f"spar {rank}" for rank in ranks]
    assert found.readings[-1].doubt == pytest.approx(6.4)


def test_the_wordings_of_one_meaning_count_together():
    found = posterior(spar_sju=-0.5, spar_syv=-0.6)
    assert (found.decision, [r.text for r in found.readings]) == (Decision.TAKE, ["spar sju"])


@pytest.mark.parametrize(
    ("text", "between_games", "is_taken"),
    [("nytt spill", True, True), ("nytt spill", False, False), ("seks hver", True, False)],
)
def test_a_faint_new_game_is_expected_only_between_games(text, between_games, is_taken):
    faint = Hypothesis(parse(text), {Feature.MARGIN: -2.0})
    scored = fusion.scored([faint], {Feature.MARGIN: 1.0}, Context(roll_call=between_games))
    assert (fusion.posterior(scored).decision is Decision.TAKE) is is_taken
