import re
import tomllib
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.events.state import Preferences, Talk
from companion.rules.house import HouseRules
from companion.settings import PanelSettings, Settings, SettingsError, load, loading
from companion.settings.keys import SECTIONS

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "companion/settings/settings.toml"

FAMILY = """\
# Våre regler
names = ["Åse", "Bjørn"]
talk = "every-card"

[rules]
call = "ett-kort-igjen"
draw_limit = 2
coach = true
"""
FAMILY_SETTINGS = Settings(
    Preferences(
        HouseRules(call="ett-kort-igjen", draw_limit=2, coach=True),
        names=("Åse", "Bjørn"),
        talk=Talk.EVERY_CARD,
    )
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load(path)

    return read


def test_the_sample_is_strict_toml_with_every_key_at_its_default():
    table = tomllib.loads(SAMPLE.read_text("utf-8"))
    for section, keys in SECTIONS.items():
        written = table[section] if section else table.keys() - SECTIONS.keys()
        assert set(written) == set(keys)
    assert load(SAMPLE) == Settings()


def test_the_manual_gives_every_key_with_its_default():
    manual = (ROOT / "docs/settings.md").read_text("utf-8")
    for key, default in re.findall(r"^(\w+) = (.*)$", SAMPLE.read_text("utf-8"), re.MULTILINE):
        assert f"| `{key}` | `{default}` |" in manual


def test_every_section_reaches_the_settings(read, tmp_path):
    found = read(
        "volume = 3\nsay_turns = ja\n[sound]\ninput = 'Jabra'\noutput = 'USB'\nvoice = 'espeak'\n"
        "[hearing]\nsecond_opinion = false\nvosk_model = 'mine'\nmodels_dir = '/srv/models'\n"
        "[panel]\nbutton_pin = 'GPIO5'\nbuzzer = 'passive'\nlong_press_seconds = 2,5\n"
        "[view]\nhost = '127.0.0.1'\nport = 9000"
    )
    assert found == Settings(
        Preferences(volume=3, say_turns=True),
        input="Jabra",
        output="USB",
        voice="espeak",
        second_opinion="off",
        vosk_model=tmp_path / "mine",
        models_dir=Path("/srv/models"),
        view_port=9000,
        view_host="127.0.0.1",
        panel=PanelSettings(button_pin=5, buzzer="passive", long_press_seconds=2.5),
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings_and_line_ends(read, encoding, line_end):
    assert read(FAMILY.replace("\n", line_end).encode(encoding)) == FAMILY_SETTINGS


HABITS = {
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text),
    "curly single quotes": lambda text: re.sub('"(.*?)"', r"‘\1’", text),
    "guillemets": lambda text: re.sub('"(.*?)"', r"«\1»", text),
    "no quotes": lambda text: text.replace('"', ""),
    "all quoted": lambda text: re.sub(r"= (\w+)", r'= "\1"', text),
    "capitals": lambda text: text.upper().replace("ÅSE", "Åse").replace("BJØRN", "Bjørn"),
    "colons": lambda text: text.replace(" =", ":"),
    "spaces for dashes": lambda text: re.sub("[-_]", " ", text),
    "dashes in keys": lambda text: text.replace("_", "-"),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "decomposed letters": lambda text: unicodedata.normalize("NFD", text),
    "indented, with comments": lambda text: text.replace("\n", "  # merk\n\t"),
    "Norwegian yes": lambda text: text.replace("true", "ja"),
    "a list over lines": lambda text: text.replace('["', '[\n"').replace('", ', '", # eldst\n'),
    "names in one string": lambda text: text.replace('["Åse", "Bjørn"]', '"Åse, Bjørn"'),
    "a heading twice": lambda text: text.replace("coach", "[rules]\ncoach"),
    "dotted keys": lambda text: re.sub(
        "(?m)^(?=call|dr|co)", "rules.", text.replace("[rules]", "")
    ),
    "pasted with its fence": lambda text: f"```toml\n{text}```",
}


@pytest.mark.parametrize("habit", HABITS)
def test_as_people_type_it(read, habit):
    assert read(HABITS[habit](FAMILY)) == FAMILY_SETTINGS


def test_valid_text_is_never_mended(read):
    names = read('names = ["O’Brien", "«Mor»", "<b>Åse</b> #1", ""]').preferences.names
    assert names == ("O’Brien", "«Mor»", "<b>Åse</b> #1", "")


@pytest.mark.parametrize(
    ("text", "line", "cure"),
    [
        ("\nvolum = 3", 2, "the nearest is 'volume'"),
        ("[rules]\n# draw_limt\ndraw_limt = 2", 3, "the nearest is 'draw_limit'"),
        ("[rules]\nvolum = 2", 2, "'volume', at the top of the file"),
        ("[view]\nvolume = 2", 2, "at the top of the file"),
        ("coach = true", 1, "under [rules]"),
        ("[ruls]\ncoach = true", 1, "the nearest is [rules]"),
        ("[names]\nOla = 1", 1, "write names = ..."),
        ("rules = 3", 1, "write [rules]"),
        ("[rules]\ncall = 'olsne'", 2, 'the nearest is "olsen"'),
        ("[rules]\ndraw_limit = 11", 2, "the nearest is 10"),
        ("[rules]\ndraw_limit = true", 2, "from 1 to 10"),
        ("[rules]\ncoach = 'kanskje'", 2, "true or false"),
        ("volume = 2.5", 1, "whole number"),
        ("volume = nan", 1, "whole number"),
        ("volume = 3\nVolume = 4", 2, "also set on line 1"),
        ("volume =", 1, "put a value"),
        ("volume 3", 1, "name = value"),
        ("[rules\ncoach = true", 1, "write a heading"),
        ('names = ["Ola"\nvolume = 3', 1, "brackets"),
        ('names = [\n"Ola",\n]\ntalk = "litle"', 4, 'the nearest is "little"'),
        ("names = ['Ola', 'ola']", 1, "different name"),
        ('names = ["Åse", "A\\u030ase"]', 1, "different name"),
        ('names = ["Åse", "Å\\u200bse"]', 1, "different name"),
        ('names = ["Ola\\u202e"]', 1, "no control characters"),
        ("names = 'a,b,c,d,e,f,g'", 1, "6 names at most"),
        ('names = ["\\u001b[2J"]', 1, "one line of text"),
        ("version = 2", 1, "upgrade Olsen"),
        ("[panel]\nbuzzer_pin = 32", 2, "not the place on the header"),
        ("[panel]\n\nlight_pin = 17", 3, "button_pin and light_pin are both 17"),
        ("[panel]\nlong_press_seconds = 20", 2, "stuck_seconds"),
        ("[view]\nhost = 'olsen.local:80'", 2, "no port"),
        ('[hearing]\nvosk_model = "C:\\models"', 2, "single quotes"),
    ],
)
def test_a_mistake_gets_its_place_and_its_cure(read, text, line, cure):
    with pytest.raises(SettingsError) as error:
        read(text)
    first = str(error.value).splitlines()[0]
    assert f"mine.toml, line {line}: " in first
    assert cure in first


@pytest.mark.parametrize(
    ("rule", "reason"),
    [('skip = "toer"', "draw_two is 2 too"), ("reverse = 8", "the eight has its own job")],
)
def test_a_rank_with_a_job_gets_no_other(read, rule, reason):
    with pytest.raises(SettingsError, match=f"line 3: .*{reason}") as refusal:
        read(f"[rules]\ndraw_two = 2\n{rule}")
    assert refusal.value.fallback.preferences.rules == HouseRules().with_rule("draw_two", 2)


def test_several_mistakes_are_listed_at_once(read):
    with pytest.raises(SettingsError, match=r"line 1: .*\n.*line 3: "):
        read("volum = 1\n[rules]\nends = 'never'")


def test_the_fallback_keeps_every_good_value(read):
    with pytest.raises(SettingsError) as error:
        read("volume = 2\nnames = [\n[panel]\nbuzzer_active_low = true")
    wiring = PanelSettings(buzzer_active_low=True)
    assert error.value.fallback == Settings(Preferences(volume=2), panel=wiring)


@pytest.mark.parametrize(
    "text",
    [
        'volum = 2\n[view]\nhost = "127.0.0.1"',
        '[view]\nhots = "127.0.0.1"',
        '[veiw]\nhost = "localhost"',
        '[view]\nhost = "127.0.0.1',
        '[view]\nhost = "127.0.0.1:8088"',
        b"PK\3\4\0\0",
    ],
)
def test_no_mistake_opens_the_view_to_the_network(read, text):
    with pytest.raises(SettingsError) as error:
        read(text)
    assert error.value.fallback.view_host == "127.0.0.1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"PK\3\4\0\0", "plain text"), (rb"{\rtf1 volume = 3}", "plain text"), (b"#" * 70_000, "kB")],
    ids=["zip", "rtf", "huge"],
)
def test_other_files_are_refused(read, content, cause):
    with pytest.raises(SettingsError, match=cause):
        read(content)


@pytest.mark.parametrize("name", ["absent.toml", "."])
def test_a_named_file_must_be_readable(tmp_path, name):
    with pytest.raises(SettingsError, match="cannot read the settings"):
        load(tmp_path / name)


def test_the_users_file_comes_before_the_services(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(loading, "SYSTEM_FOLDER", tmp_path / "etc")
    assert load(None) == Settings()
    for folder, volume in (("etc", 2), ("olsen", 3)):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "settings.toml").write_text(f"volume = {volume}")
        assert load(None).preferences.volume == volume


def test_the_models_folder_follows_the_environment(monkeypatch):
    monkeypatch.setenv("OLSEN_MODELS", "/srv/olsen")
    assert load(SAMPLE).models_dir == Path("/srv/olsen")


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.integers(0, 2600), st.integers(0, 40), st.text("[]{}=\"'\\#.,\n 0a~") | st.binary())
def test_a_damaged_file_is_read_or_explained(tmp_path_factory, at, cut, inserted):
    data = SAMPLE.read_bytes()
    inserted = inserted.encode() if isinstance(inserted, str) else inserted
    path = tmp_path_factory.getbasetemp() / "damaged.toml"
    path.write_bytes(data[:at] + inserted + data[at + cut :])
    try:
        assert 1 <= load(path).preferences.volume <= 10
    except SettingsError as error:
        assert all(line.startswith(str(path)) for line in str(error).split("\n"))
        assert "\x1b" not in str(error)


@pytest.mark.parametrize(
    "line", ['"knekt" = "kneːgt"', 'Knekt = ["kneːgt"]', "knekt: /kneːgt/", "“KNEKT” = «kneːgt»"]
)
def test_a_pronunciation_as_people_type_it(read, line):
    settings = read(f"[pronunciations]\n{line}\n")
    assert (settings.pronunciations, settings.warnings) == ({"knekt": ("kneːgt",)}, ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"knekt" = 3', "use IPA"),
        ('"knekt" = "123"', "sounds in IPA"),
        ('"knekt" = []', "use IPA"),
        ('"spar knekt" = "spɑːr"', "is not one word"),
        ("volume = 3", "at the top of the file"),
    ],
)
def test_a_wrong_pronunciation_is_named_with_its_line(read, line, cause):
    with pytest.raises(SettingsError, match=f"line 2: .*{cause}"):
        read(f"[pronunciations]\n{line}\n")


def test_a_pronunciation_of_an_unknown_word_gets_a_warning(read):
    (warning,) = read('[pronunciations]\nknekkt = "kneːgt"\n').warnings
    assert "line 2" in warning and "the nearest is 'knekt'" in warning
    assert not read('names = ["Siobhan"]\n[pronunciations]\nSiobhan = "ʃɪvɔːn"\n').warnings
