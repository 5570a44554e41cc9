from hypothesis import given, settings
from hypothesis import strategies as st

from companion.panel.presses import Gesture, Presses

PRESS, HELD, LONG_PRESS, STUCK, FREED = Gesture


def gestures(*edges, presses=None):
    """The edges alternate, beginning with a press."""
    presses = presses or Presses(long_press_seconds=5, stuck_seconds=10)
    return [g for n, t in enumerate(edges) for g in (presses.up if n % 2 else presses.down)(t)]


def test_a_press_counts_on_the_way_down():
    assert gestures(0) == [PRESS]


def test_bounces_at_both_ends_make_one_press():
    assert gestures(0, 0.01, 0.02, 0.4, 0.41, 0.42) == [PRESS]


def test_quick_slaps_all_count():
    assert gestures(0, 0.01, 0.15, 0.16, 0.3) == [PRESS] * 3


def test_a_long_press_counts_on_release():
    assert gestures(0, 4.9) == [PRESS]
    assert gestures(0, 6) == [PRESS, HELD, LONG_PRESS]
    assert gestures(0, 0.01, 0.02, 6) == [PRESS, HELD, LONG_PRESS]


def test_leaning_on_it_shuts_nothing_down():
    assert gestures(0, 11) == [PRESS, HELD, STUCK, FREED]


def test_a_stuck_button_that_flickers_shuts_nothing_down():
    assert LONG_PRESS not in gestures(0, 11, 11.01, 17)


def test_held_at_boot_is_neither_a_press_nor_a_long_one():
    for released, expected in ((6, []), (11, [STUCK, FREED])):
        presses = Presses(5, 10)
        presses.found_down(0)
        assert presses.up(released) == expected
        assert gestures(20, 26, presses=presses) == [PRESS, HELD, LONG_PRESS]


def test_the_long_press_can_be_turned_off():
    assert gestures(0, 6, presses=Presses(0, 10)) == [PRESS]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(*[st.sampled_from([0.004, 0.05, 1, 6, 12])] * 2)))
def test_only_a_hold_of_the_right_length_shuts_down_and_stuck_always_ends(holds):
    presses, t = Presses(5, 10), 0
    for held, pause in holds:
        seen = gestures(t, t + held, presses=presses)
        assert LONG_PRESS not in seen or held == 6
        assert (STUCK in seen) == (FREED in seen) == (held == 12)
        t += held + pause
