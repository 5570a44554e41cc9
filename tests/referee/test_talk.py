"""What the referee says."""

import pytest

from companion.events import meanings as m
from companion.events.actions import SayKind, Signal
from companion.events.meanings import Asked
from companion.events.memory import Saved
from companion.events.remarks import Fixed
from companion.events.results import Result
from companion.events.state import Preferences, Talk, TallyRow
from companion.language.parser import parse
from companion.language.sentences import common_sentences, sentence
from tests.referee.chaos import tap
from tests.referee.table import FOUR_TWOS, Table

WON_BY_ONE = ("spar ni", f"{FOUR_TWOS}, Olsen", "hjerter fem", "hjerter ti")
TWISTED = ("spar to", "spar tre", "hjerter åtte, vrir til kløver")


def reply(table, *lines):
    table.say(*lines[:-1]).wait()
    earlier = len(table.said())
    return " ".join(table.say(lines[-1]).wait().said()[earlier:])


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["spar to"], ""),
        (["hjerter fem"], "Hjerter fem passer ikke på spar ni."),
        (["hjerter fem", "gjenta"], "Hjerter fem passer ikke på spar ni."),
        ([*TWISTED, "hjerter fem"], "Nå må du legge kløver, eller en åtter."),
        ([*TWISTED, "hva ligger?"], "Det ligger hjerter åtte. Det er vridd til kløver."),
        (["spar åtte", "hjerter to"], "Hjerter to passer ikke på spar åtte."),
        (["to firere", "hva ligger øverst?"], "Det ligger en firer."),
        (["hvilken farge er det?"], "Fargen er spar."),
        (["spar to", "hvem sin tur er det?"], "Det er spiller to sin tur."),
        (["pause", "[knapp]"], "Det ligger spar ni. Det er spiller én sin tur."),
        (["spiller seks har to kort"], "Dere er bare to spillere."),
        (["trekker ti"], "Du kan bare trekke tre kort. Legg et kort, eller si pass."),
        (["hvor mange spar er lagt?"], "Det må dere huske selv."),
        (
            ["straffen er to kort"],
            "Dette gjelder fra neste spill. "
            "Glemmer du å si fra, og noen banker, må du trekke to kort.",
        ),
        (["snakk mer", "spar to og ruter to"], "To toere, ruter øverst."),
        (["snakk mindre", "spar to", "angre"], ""),
    ],
)
def test_replies(lines, expected):
    assert reply(Table(), "spar ni", *lines) == expected


def test_an_accepted_move_gets_one_tick_and_a_repeat_none():
    table = Table().say("spar ni", "spar to", "spar to", "trekker tre, pass", "hjerter fem")
    signals = [action for action in table.actions if isinstance(action, Signal)]
    assert signals == [Signal.TICK] * 3 + [Signal.FOUL]


def test_setup_asks_only_for_what_is_missing():
    table = Table(None, None)
    assert reply(table, "nytt spill") == "Hvor mange er dere? Eller si hva dere heter, én og én."
    assert table.state.asked is Asked.NUMBER
    assert reply(table, "ni") == "Dere må være fra to til seks spillere."
    assert reply(table, "tre spillere og fem kort") == (
        "Tre spillere, fem kort hver. Snu et kort, og si hva det er."
    )
    assert table.state.asked is None


def test_a_new_game_by_taps():
    table = Table().say("spar ni", "spar to")
    taps = (m.SetNames(("Åse", "Per", "Liv")), m.SetRule("coach", True), m.Players(3))
    tap(table, m.Plain.NEW_GAME, m.Plain.YES, *taps, m.CardsEach(6))
    assert table.said(SayKind.QUESTION) == []
    tap(table, m.SetTop(parse("ruter to").meanings[0].card))
    assert (table.state.hands, table.state.preferences.rules.coach) == ((6, 6, 6), True)
    assert reply(table, "hvem sin tur er det?") == "Det er Åse sin tur."


def test_names_are_said_and_understood():
    table = Table(3, preferences=Preferences(names=("Ola", "Ingrid")))
    lines = ("spar ni", "det er Ingrid sin tur", FOUR_TWOS, "[knapp]")
    assert reply(table, *lines) == "Ingrid glemte å si Olsen. Trekk tre kort!"


def test_the_end_gives_the_order_the_olsen_and_the_evening():
    table = Table()
    assert reply(table, *WON_BY_ONE) == (
        "Spillet er slutt. Spiller én vant! Gratulerer! "
        "Spiller to ble Olsen. Bedre lykke neste gang!"
    )
    assert (table.state.olsen, table.state.hands_by_move[-2:]) == (2, ((1, 4), (0, 4)))
    assert "Spiller én leder, med to seire." in reply(table, "nytt spill", *WON_BY_ONE)
    table.wait(24 * 3600).say("nytt spill", *WON_BY_ONE)
    assert table.state.evening[0] == TallyRow("Spiller 1", 1, 1, 0)
    assert table.state.tally == (TallyRow("Spiller 1", 3, 3, 0), TallyRow("Spiller 2", 3, 0, 3))


def test_the_coach_counts_from_the_last_shuffle():
    table = Table(6, 8, coach=True).say("spar ni", "spar to", "spar tre og ruter tre", "pass")
    assert reply(table, "hvor mange spar er lagt?") == "Det er lagt tre spar."
    assert reply(table, "trekker", "hvor mange spar er lagt?") == "Det er ikke lagt noen spar."


def test_the_rules_explained_are_this_tables():
    usual = reply(Table(), "hvordan er reglene?")
    own = reply(Table(draw_limit=1, call="none"), "hvordan er reglene?")
    assert "opptil tre kort" in usual
    assert "banker" in usual
    assert "Du kan trekke ett kort," in own
    assert "banker" not in own


def test_volume_and_talk_stop_at_their_ends():
    table = Table().say(*["høyere"] * 5, "lavere", *["snakk mindre"] * 3)
    assert (table.state.preferences.volume, table.state.preferences.talk) == (9, Talk.LITTLE)


@pytest.mark.parametrize("lines", [["hjerter fem"], [FOUR_TWOS, "[knapp]"], WON_BY_ONE[1:]])
def test_hearing_is_told_to_favour_yes_and_no_for_a_while(lines):
    table = Table().say("spar ni", *lines).wait()
    assert table.state.asked is Asked.YES_NO
    assert table.wait(60).state.asked is None


def test_the_sentences_to_prepare_have_every_fixed_one_and_the_names():
    texts = common_sentences(["Åse", "Per"])
    assert {"Er Per ferdig?", *(sentence(remark, ()) for remark in Fixed)} <= set(texts)


@pytest.mark.parametrize(("opening", "asks"), [("nytt spill", [0, 3, 6]), ("hei på deg", [0])])
def test_only_a_table_that_asked_for_a_game_is_asked_again_as_it_plays_on(opening, asks):
    table = Table(players=None, cards=None).say(opening)
    ranks = "to tre fire fem seks sju ni".split()
    assert [n for n, rank in enumerate(ranks) if reply(table, f"spar {rank}")] == asks


@pytest.mark.parametrize(("answer", "hands"), [(["sju"], (7, 7, 7)), (["to", "sju"], (7, 7))])
def test_a_table_with_its_names_in_the_settings_is_not_asked_how_many_it_is(answer, hands):
    table = Table(None, None, preferences=Preferences(names=("Åse", "Per", "Liv")))
    assert reply(table, "nytt spill") == (
        "Rekkefølgen er Åse, Per og Liv. Hvor mange kort skal dere ha hver?"
    )
    assert table.say(*answer).state.hands == hands


def test_earlier_evenings_end_the_guide_and_count_in_the_answers():
    earlier = tuple(Result(f"g{n}", ("Åse", "Per"), (2,)) for n in range(2))
    table = Table(saved=Saved(results=earlier), preferences=Preferences(names=("Per", "Åse")))
    assert reply(table, "spar ni") == ""
    assert "tredje seier på rad for Per" in reply(table, *WON_BY_ONE[1:])
    assert reply(table, "hva er stillingen?") == (
        "Per leder, med én seier. Dette er alle kveldene til sammen. Per har vunnet tre ganger."
    )
    assert table.state.wins_by_game == ((0, 1, 2, 3), (0, 0, 0, 0))


@pytest.mark.parametrize(
    ("roll", "seated"),
    [
        (["Sara"], ("Ingrid", "Ola", "Sara")),
        (["Sigrid", "Ola"], ("Ingrid", "Ola")),
        (["Ingrid", "Sara"], ("Ingrid", "Sara")),
    ],
    ids=["a guest", "misheard", "in another's seat"],
)
def test_nobody_plays_under_a_name_from_the_settings_that_is_not_theirs(roll, seated):
    table = Table(None, preferences=Preferences(names=("Ingrid", "Ola")))
    table.say(*(f"jeg heter {name}" for name in roll), "spar ni")
    assert table.state.preferences.names[: len(table.state.hands)] == seated
