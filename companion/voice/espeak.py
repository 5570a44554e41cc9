"""The small voice. espeak-ng's Norwegian spelling rules are poor, so it is given the sounds."""

import io
import re
import subprocess
import wave
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from companion.audio.sound import Sound
from companion.base.errors import MachineFault
from companion.language.lexicon import entries
from companion.voice.wording import plain

WORDS_A_MINUTE = 155  # a little slower than its default, for children
TIMEOUT_SECONDS = 4.0  # well inside the watchdog's patience

# IPA to espeak-ng's own names for its Norwegian phonemes. Other letters are the same in both.
_PHONEMES = {
    "æɪ": "aI", "æʉ": "aU", "œʏ": "Wy", "ˈ": "'", "ˌ": ",", "ː": ":", "ɑ": "A", "æ": "a",
    "ɛ": "E", "ə": "@", "ɪ": "I", "ʏ": "y", "ʉ": "u-", "ʊ": "U", "ɔ": "O", "ø": "Y", "œ": "W",
    "r": "R", "ŋ": "N", "ʃ": "S", "ʂ": "RS", "ç": "C", "ʈ": "Rt", "ɖ": "Rd", "ɳ": "Rn",
    "ɭ": "l",
}  # fmt: skip
_IPA = re.compile("|".join(_PHONEMES))


def synthesise(text: str, voice: str = "nb") -> Sound:
    made = _espeak(voice, ["-s", str(WORDS_A_MINUTE), "-a", "130", "--stdout"], respelt(text))
    if not made:
        return Sound.silence()
    try:
        with wave.open(io.BytesIO(made)) as file:
            pcm = np.frombuffer(file.readframes(len(made)), "<i2")
            return Sound(pcm, file.getframerate()).trimmed()
    except (wave.Error, EOFError, ValueError):
        raise _no_voice("espeak-ng gave something other than sound") from None


def respelt(text: str) -> str:
    return re.sub(r"[^\W_]+", lambda word: _respelt_word(word[0].lower()), plain(text))


def ipa(text: str) -> str:
    """What the voice will really say."""
    return " ".join(_espeak("nb", ["-q", "--ipa"], respelt(text)).decode().split())


@lru_cache(maxsize=1024)
def _respelt_word(word: str) -> str:
    if known := pronunciations().get(word):
        return f"[[{_IPA.sub(lambda sound: _PHONEMES[sound[0]], known)}]]"
    if word.endswith("e"):  # which it ends with an a, as in "Åsa" for "Åse"
        guess = _espeak("nb", ["-q", "-x"], word).decode().strip()
        if re.fullmatch(r"[\w@:;,'#-]+a#", guess):
            return f"[[{guess.removesuffix('a#')}@]]"
    return word


@cache
def pronunciations() -> dict[str, str]:
    text = files(__package__).joinpath("pronunciations.txt").read_text(encoding="utf-8")
    own = dict(line.split() for line in text.splitlines() if line and not line.startswith("#"))
    return {word: entry.ipa[0] for word, entry in entries().items()} | own


def _espeak(voice: str, options: list[str], text: str) -> bytes:
    """The text goes in on standard input, where it cannot be taken for an option."""
    command = ["espeak-ng", "-v", voice, "-b", "1", *options, "--stdin"]
    try:
        return subprocess.run(
            command,
            input=f"{text}\n".encode(),
            capture_output=True,
            check=True,
            timeout=TIMEOUT_SECONDS,
            start_new_session=True,  # Ctrl-C is for us to handle
        ).stdout
    except FileNotFoundError:
        cause = "espeak-ng is not installed"
    except subprocess.TimeoutExpired:
        cause = f"espeak-ng did not answer in {TIMEOUT_SECONDS:g} s"
    except (OSError, subprocess.SubprocessError) as error:
        cause = f"espeak-ng failed ({type(error).__name__})"
    raise _no_voice(cause)


def _no_voice(cause: str) -> MachineFault:
    cure = "Install it with `sudo apt install espeak-ng`."
    return MachineFault(f"{cause}, so there is no voice. {cure}")
