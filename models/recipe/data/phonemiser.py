"""Text to IPA with libespeak-ng, in process: the corpora have tens of thousands of lines."""

import ctypes
import re
from functools import cache

_UTF8 = 1
_IPA = 2
_NO_PLAYBACK = 2

# espeak-ng's symbols that would land on the wrong one of our phones.
_CORRECTIONS = {
    "en": {"ɾ": "t", "ɚ": "əɹ", "uː": "ʉː", "ɜː": "øː"},
    "ru": {"y": "i", "ɵ": "o", "ʌ": "a"},
    "be": {"y": "i", "ɵ": "o"},
    "uk": {"y": "i"},
    "nl": {"ɣ": "x"},
    "nb": {"x": "ç"},
}


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libespeak-ng.so.1")
    library.espeak_Initialize(_NO_PLAYBACK, 0, None, 0)
    library.espeak_TextToPhonemes.restype = ctypes.c_char_p
    return library


def to_ipa(text: str, voice: str) -> str:
    """Empty where espeak-ng lacks the language or switches to another in the text."""
    library = _library()
    if library.espeak_SetVoiceByName(voice.encode()):
        return ""
    encoded = text.encode()
    cursor = ctypes.c_char_p(encoded)
    clauses = []
    while cursor.value:
        clauses.append(library.espeak_TextToPhonemes(ctypes.byref(cursor), _UTF8, _IPA).decode())
    ipa = " ".join(clauses).strip()
    if "(" in ipa:
        return ""
    for wrong, right in _CORRECTIONS.get(voice.split("-")[0], {}).items():
        ipa = ipa.replace(wrong, right)
    if voice == "nb":
        ipa = re.sub(r"(?<![ˈˌ])a(?![ːɪʊ])", "ə", ipa)  # it writes an unstressed e as a
    return ipa
