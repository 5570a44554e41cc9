"""What the device says about itself. The referee's sentences are in `sentences`."""

import re

NO_MICROPHONE = "Jeg finner ikke mikrofonen. Sjekk ledningen."
SILENT_MICROPHONE = "Mikrofonen er helt stille. Er den slått av?"
HEARING_AGAIN = "Nå hører jeg igjen."
NO_LOUDSPEAKER = "Jeg finner ikke høyttaleren. Sjekk ledningen."
DOUBTFUL_LOUDSPEAKER = "Jeg fant ingen høyttaler, så jeg prøver denne kontakten."
NO_VOICE = "Jeg sliter med å snakke."
SPEAKING_AGAIN = "Nå kan jeg snakke igjen."
STUCK_BUTTON = "Knappen sitter fast. Dere kan fortsatt banke med stemmen."
BUTTON_FREE = "Knappen virker igjen."
NO_PANEL = "Jeg får ikke kontakt med knappen."
WEAK_HEARING = "Jeg strever, og hører dårligere en stund. Snakk tydelig."
TOO_SLOW = "Jeg henger ikke med, og kan ha mistet noe."
BAD_SETTINGS = "Det er en feil i innstillingene. Jeg bruker det som er riktig."
NO_VIEW = "Jeg får ikke vist bordet på telefonen."
VIEW_OFF = "Visningen på telefon er ikke slått på."
POWERING_OFF = "Jeg slår meg av. Takk for nå."
CANNOT_POWER_OFF = "Jeg får ikke slått meg av. Spillet er lagret."
SOUND_CHECK = "Hei! Hører du meg, så virker høyttaleren."

_DIGITS = "null en to tre fire fem seks sju åtte ni".split()
_SIGNS = dict(zip("0123456789.:-", [*_DIGITS, "punktum,", "kolon,", "bindestrek"], strict=True))


def view_at(url: str, code: str) -> list[str]:
    """A box has no screen, so the address is read out as well, as it must be typed."""
    address = re.sub(r"^http://|/$", "", url)
    spelt = (_SIGNS.get(part, part) for part in re.findall(r"[^\W\d_]+|[0-9.:-]", address))
    return [f"Adressen er {' '.join(spelt)}.", view_code(code)]


def view_code(code: str) -> str:
    return f"Koden er {', '.join(_SIGNS[digit] for digit in code if digit.isdigit())}."
