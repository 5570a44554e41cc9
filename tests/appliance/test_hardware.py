import re

import pytest

from companion.settings import PanelSettings
from hardware import draw
from tests.appliance.tools import ROOT

PARTS = ("button", "buzzer", "light")


@pytest.mark.parametrize("part", PARTS)
def test_the_pin_table_and_the_schematic_show_the_defaults(part):
    gpio = getattr(PanelSettings(), f"{part}_pin")
    place = draw.place_of(gpio)
    table = (ROOT / "hardware/README.md").read_text("utf-8")
    assert f"| {part.title()} | `{part}_pin` | {gpio} | {place} |" in table
    schematic = re.sub("<[^>]*>", "", (ROOT / "hardware/schematic.svg").read_text("utf-8"))
    assert re.search(rf"GPIO{gpio}\s*pin {place}(?!\d)", schematic)


def test_ground_and_supply_are_where_the_table_says():
    table = (ROOT / "hardware/README.md").read_text("utf-8")
    grounds = re.findall(r"ground, pin (\d+)", table)
    assert set(map(int, grounds)) == {draw.BUTTON_GROUND, draw.BUZZER_GROUND, draw.LIGHT_GROUND}
    assert {draw.HEADER[int(place)].name for place in grounds} == {"GND"}
    assert draw.HEADER[int(re.search(r"3\.3 V, pin (\d+)", table)[1])].name == "3V3"


def test_the_wiring_picture_is_what_its_source_draws():
    assert (ROOT / "hardware/wiring.svg").read_text("utf-8") == draw.wiring()
