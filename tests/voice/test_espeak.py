import pytest

from companion.base.errors import MachineFault
from companion.language.lexicon import entries
from companion.voice import espeak

pytestmark = pytest.mark.usefixtures("needs_espeak")


def sounds(text):
    return espeak.ipa(text).replace("ˈ", "").replace("ˌ", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Spar dame", "spɑːr dɑːmə"),
        ("igjen", "ɪjɛn"),
        ("bordet", "buːrə"),
        ("Jeg", "jaɪ"),
        ("kløver åtte", "kløːvər ɔtə"),
        ("Åse", "oːsə"),
    ],
)
def test_words_that_espeak_gets_wrong_are_mended(text, expected):
    assert sounds(text) == expected


def test_espeak_knows_every_sound_that_it_is_given():
    """At a phoneme that it does not know, it drops the rest of the word without complaint."""
    known = espeak.pronunciations()
    assert known.keys() >= entries().keys()
    said = sounds(". ".join(known)).split()
    assert len(said) == len(known)
    for (word, ipa), heard in zip(known.items(), said, strict=True):
        assert len(heard.replace("ː", "")) >= len([c for c in ipa if c not in "ˈˌː"]), word


@pytest.mark.parametrize("name", ["[[k'A:l]]", "<break time='9s'/>", "\x0180S", "--help", "-w x"])
def test_a_name_is_only_text(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = "".join(c if c.isalnum() or c == ":" else " " for c in name)
    assert espeak.synthesise(name).pcm.tobytes() == espeak.synthesise(words).pcm.tobytes()
    assert 0.1 < espeak.synthesise(name).seconds < 4
    assert not list(tmp_path.iterdir())


def test_a_missing_espeak_is_named_with_its_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MachineFault, match="apt install espeak-ng"):
        espeak.synthesise("Klar")
