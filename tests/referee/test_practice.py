from companion.events.inputs import Practised
from companion.events.state import Phase
from tests.referee.table import Table


def test_a_round_keeps_the_set_up_from_lapsing():
    table = Table()
    for second in range(0, 300, 20):
        table.handle(Practised(second))
    assert table.state.phase is Phase.SETUP


def test_a_round_tells_whose_voice_is_whose():
    def turn_after_a_card_by_the_second_player(table):
        return table.say("spar ni", "[stemme B] spar fem").state.turn

    practised = Table(players=3)
    for seat, label in [*enumerate("ABC", 1)] * 8:
        practised.handle(Practised(0, seat, ((label, 1.0),)))
    assert turn_after_a_card_by_the_second_player(Table(players=3)) == 2
    assert turn_after_a_card_by_the_second_player(practised) == 3
