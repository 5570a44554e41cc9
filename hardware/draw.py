"""Draws wiring.svg and schematic.svg from the default pins. Run `make` in this folder."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from gpiozero.pins.mock import MockFactory

from companion.settings import PanelSettings

HERE = Path(__file__).parent
PINS = PanelSettings()
HEADER = MockFactory().board_info.headers["J8"].pins

# Places on the header. Each part has a ground of its own, so no wire needs splicing.
SUPPLY, BUTTON_GROUND, LIGHT_GROUND, BUZZER_GROUND = 1, 9, 25, 34

RED, BLACK, BLUE, GREEN, ORANGE = "#d22", "#222", "#16c", "#183", "#d70"


def place_of(gpio: int) -> int:
    return next(int(place) for place, pin in HEADER.items() if pin.name == f"GPIO{gpio}")


def _at(place: int) -> tuple[int, int]:
    row, column = divmod(place - 1, 2)
    return 470 + 30 * column, 110 + 27 * row


def _text(x: int, y: int, text: str, anchor: str = "middle", style: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" style="{style}">{text}</text>'


def _wire(place: int, path: str, colour: str) -> str:
    x, y = _at(place)
    return (
        f'<path d="M{x} {y} {path}" fill="none" stroke="{colour}" stroke-width="5" '
        'stroke-linejoin="round"/>'
    )


def _label(place: int, x: int, anchor: str) -> str:
    name = {"GND": "ground", "3V3": "3.3 V"}.get(HEADER[place].name, HEADER[place].name)
    return _text(x, _at(place)[1] - 7, f"pin {place}: {name}", anchor)


def _board() -> Iterator[str]:
    yield '<rect x="415" y="70" width="110" height="590" rx="14" fill="#bfe3c4"/>'
    yield '<rect x="454" y="94" width="62" height="545" rx="4" fill="#555"/>'
    yield _text(470, 684, "Raspberry Pi from above, header on the right")
    yield _text(470, 704, "The memory card is at the top end.")


def _header_pins() -> Iterator[str]:
    for place in HEADER:
        x, y = _at(place)
        corner = 0 if place == 1 else 11
        yield f'<rect x="{x - 11}" y="{y - 11}" width="22" height="22" rx="{corner}" fill="#fd7"/>'
        yield _text(x, y + 4, str(place), style="font-size:12px")


def _button() -> Iterator[str]:
    place = place_of(PINS.button_pin)
    yield _wire(BUTTON_GROUND, "H215 V165 H150", BLACK)
    yield _wire(place, "H195 V205 H150", BLUE)
    yield _label(BUTTON_GROUND, 405, "end") + _label(place, 405, "end")
    yield '<circle cx="110" cy="185" r="56" fill="#444"/>'
    yield f'<circle cx="110" cy="185" r="44" fill="{RED}"/>'
    yield _text(110, 100, "Button", style="font-weight:bold") + _text(110, 119, "either way round")


def _light() -> Iterator[str]:
    place = place_of(PINS.light_pin)
    ground_y = _at(LIGHT_GROUND)[1]
    yield _wire(place, f"H250 V{ground_y - 30} H120", GREEN)
    yield _wire(LIGHT_GROUND, "H120", BLACK)
    yield _label(place, 405, "end") + _label(LIGHT_GROUND, 405, "end")
    yield '<rect x="239" y="305" width="22" height="56" rx="8" fill="#e6cfa3" stroke="#864"/>'
    for y, band in ((315, "#f80"), (326, "#f80"), (337, "#742")):
        yield f'<rect x="239" y="{y}" width="22" height="5" fill="{band}"/>'
    yield _text(270, 338, "330 Ω", "start")
    yield f'<path d="M122 {ground_y + 10} h-34 a25 25 0 0 1 0 -50 h34 z" fill="#4c5"/>'
    yield _text(130, ground_y - 38, "long leg", "start")
    yield _text(130, ground_y + 22, "short leg", "start")
    yield _text(92, ground_y - 52, "Light", style="font-weight:bold")


def _buzzer() -> Iterator[str]:
    place = place_of(PINS.buzzer_pin)
    y = _at(place)[1]
    yield _wire(SUPPLY, f"V55 H690 V{y - 27} H730", RED)
    yield _wire(place, "H730", ORANGE) + _wire(BUZZER_GROUND, "H730", BLACK)
    yield _text(535, 47, f"pin {SUPPLY}: 3.3 V", "start")
    yield _label(place, 535, "start") + _label(BUZZER_GROUND, 535, "start")
    yield f'<rect x="720" y="{y - 50}" width="160" height="100" rx="8" fill="#247"/>'
    for row, name in enumerate(("VCC", "I/O", "GND"), -1):
        yield _text(728, y + 27 * row + 5, name, "start", "fill:#fff")
    yield f'<circle cx="828" cy="{y}" r="38" fill="#111"/>'
    yield f'<circle cx="828" cy="{y}" r="6" fill="#999"/>'
    yield _text(800, y - 62, "Buzzer module", style="font-weight:bold")
    yield _text(800, y + 72, "Go by its labels:") + _text(800, y + 91, "the order varies.")


def wiring() -> str:
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 910 730" width="910" '
            'height="730" font-family="sans-serif" font-size="15">',
            "<title>Wiring of Olsen's button, light and buzzer</title>",
            '<rect width="910" height="730" fill="#fff"/>',
            *_board(),
            *_button(),
            *_light(),
            *_buzzer(),
            *_header_pins(),
            "</svg>\n",
        ]
    )


def schematic() -> str:
    schemdraw = import_module("schemdraw")  # needed for this picture alone, and half typed
    e = schemdraw.elements

    def pin(gpio: int, y: float, x: float = 0) -> object:
        return e.Dot(open=True).at((x, y)).label(f"GPIO{gpio}\npin {place_of(gpio)}", loc="left")

    sheet = schemdraw.Drawing(canvas="svg", show=False)
    sheet.config(unit=2.5, fontsize=13, bgcolor="white", margin=0.6)
    sheet += pin(PINS.button_pin, 4.5)
    sheet += e.Button().right(5).label("Button").label("pulled up in the Pi", "bottom", ofst=0.6)
    sheet += e.Ground()
    sheet += pin(PINS.light_pin, 0)
    sheet += e.Resistor().right().label("330 Ω")
    sheet += e.LED().right().label("Light", "bottom", ofst=0.5)
    sheet += e.Ground()

    sheet += pin(PINS.buzzer_pin, 0, x=8.5)
    sheet += e.Resistor().right().label("1 kΩ")
    sheet += (base := e.Dot())
    sheet += e.Resistor().down().label("10 kΩ")
    sheet += e.Ground()
    sheet += e.Line().at(base.center).right(1.2)
    sheet += (switch := e.BjtNpn(circle=True).right().label("BC337", loc="right"))
    sheet += e.Line().at(switch.emitter).toy(-2.5)
    sheet += e.Ground()
    sheet += e.Line().at(switch.collector).up(0.8)
    sheet += (low := e.Dot())
    sheet += e.RBox().up().label("Buzzer\n(+ at the top)")
    sheet += (high := e.Dot())
    sheet += e.Vdd().label(f"3.3 V, pin {SUPPLY}", ofst=0.3)
    sheet += e.Line().at(low.center).right(1.8)
    sheet += e.Diode().up().label("1N4148", loc="bottom")
    sheet += e.Line().tox(high.center)
    return str(sheet.get_imagedata("svg").decode()) + "\n"


if __name__ == "__main__":
    (HERE / "wiring.svg").write_text(wiring(), encoding="utf-8")
    (HERE / "schematic.svg").write_text(schematic(), encoding="utf-8")
