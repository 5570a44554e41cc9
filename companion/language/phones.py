"""The recogniser's sounds: few enough that speech in any language teaches all of them."""

from itertools import groupby

# Contrasts that Norwegian lacks (z, w, th) or that vary by dialect (the kinds of r) are merged.
_IPA_OF_PHONE = {
    "a": "aɑɐæʌä",
    "e": "eɛəɘɚɤ",
    "i": "iɪɨᵻɯ",
    "o": "oɔɒ",
    "u": "uʊ",
    "y": "yʏʉ",
    "ø": "øœɜɵ",
    "p": "p",
    "b": "bβ",
    "t": "tʈc",
    "d": "dɖɟð",
    "k": "kq",
    "g": "gɡɣ",
    "f": "fθ",
    "v": "vʋwɥ",
    "s": "sz",
    "ʃ": "ʃʂɕçʒʐʑ",
    "h": "hɦ",
    "x": "xχ",
    "m": "mɱ",
    "n": "nɲɳ",
    "ŋ": "ŋ",
    "l": "lɫɭʎ",
    "r": "rɾʁʀɽɹɻ",
    "j": "jʝ",
}

# The networks' outputs: nobody near is speaking, somebody is but no new phone starts, the phones.
SILENCE = 0
BLANK = 1
UNITS = ("<silence>", "<blank>", *_IPA_OF_PHONE)
PHONES = range(2, len(UNITS))

# Pairs that a dialect or a room turns into each other, as the south says d for t.
NEIGHBOURS = [
    (UNITS.index(pair[0]), UNITS.index(pair[1]))
    for pair in "pb td kg fs fv sʃ rl rd mn nŋ ji ei ea ou uy yi øe øo".split()
]

# How many of a thousand phones in the training speech each one is.
_PER_MILLE = """a 109  e 126  i 85  o 50  u 32  y 15  ø 7  p 24  b 14  t 77  d 38  k 38
    g 11  f 15  v 29  s 61  ʃ 16  h 11  x 5  m 29  n 64  ŋ 6  l 40  r 75  j 21""".split()
SHARES = {
    UNITS.index(phone): int(count) / 1000
    for phone, count in zip(_PER_MILLE[::2], _PER_MILLE[1::2], strict=True)
}

_UNIT_OF_SYMBOL = {
    symbol: UNITS.index(phone) for phone, symbols in _IPA_OF_PHONE.items() for symbol in symbols
}


def phones_of(ipa: str) -> tuple[int, ...]:
    """The units of IPA text. Stress and length are dropped; a doubled sound in a word is one."""
    return tuple(
        unit
        for word in ipa.split()
        for unit, _ in groupby(_UNIT_OF_SYMBOL[c] for c in word if c in _UNIT_OF_SYMBOL)
    )
