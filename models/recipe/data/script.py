"""What the synthetic voices are given to say: game phrases, near misses and other Norwegian."""

import csv
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from companion.language import patterns
from companion.language.lexicon import entries, first_names, game_words
from companion.language.spelling import words_of
from companion.language.vocabulary import vocabulary
from models.recipe.data.phonemiser import to_ipa

# How often each part of phrases.toml is said, roughly as a game needs them told apart.
_GAME_SHARES = {
    "{suit} {rank}": 22,
    "{suit} {rank} (olsen | ett kort igjen | vrir til {suit} | og {suit} {rank})": 7,
    "(<opener> | <i-lay>) {suit} {rank} | {suit} {rank} <tail>": 10,
    "olsen": 5,
    "ett kort (igjen|igjen|att)": 3,
    "pass | trekker | jeg trekker | pass | trekker | bank i bordet | ferdig | ja | nei | jo": 12,
    "angre | angre | pause | gjenta | nytt spill | fortsett | hjelp | {few} {ranks}": 7,
    "{rank} | {rank} | {number} | {suit}": 7,
    "<move> | <move> | <opener> <move> | <move> <tail>": 12,
    "<alone>": 10,
    "(jeg heter | <i-am-called>) {first_name} | {first_name}": 10,
}
_TALK_ABOUT_A_MOVE = "{suit} {rank} | {suit} {rank} | {suit} {rank} | olsen | <move>"
_ANY_WORDING = (
    "<move> | <opener> <move> | <move> <tail> | <alone> | <manage> | <question> | <answer>"
)
_COMPOUND = """nei {suit} {rank} | nei {suit} {rank} | [å] nei (jeg må trekke | jeg trekker | pass)
    | {suit} {rank} olsen | {suit} {rank} ett kort igjen | {suit} åtte vrir til {suit}"""
_WORDINGS_DRAWN = 150_000
_SHORTEST_WORDINGS = 25
_LOOSE_SHARE = 0.3
_SAYINGS = Path(__file__).resolve().parents[3] / "tests/language/sayings.tsv"
_RETROFLEX = {"t": "ʈ", "d": "ɖ", "n": "ɳ", "s": "ʂ"}


@dataclass(frozen=True)
class Line:
    text: str
    ipa: str


def pronounce(text: str, rng: random.Random) -> Line:
    """Game words as one dialect or another says them; other words as espeak-ng does."""
    sounds = []
    for word in text.split():
        entry = entries().get(bare := word.rstrip(","))
        forms = [entry.ipa[0], *entry.ipa] if entry else [to_ipa(bare, "nb")]
        sounds.append(rng.choice(forms) + word[len(bare) :])
    ipa = " ".join(sounds)
    if rng.random() < 0.3:
        ipa = re.sub(r"r ([tdns])(?![pt])", lambda match: " " + _RETROFLEX[match[1]], ipa)
    return Line(text, ipa)


def sample_words(pattern: patterns.Pattern, rng: random.Random) -> list[str]:
    match pattern:
        case patterns.Word(text):
            return [text]
        case patterns.Slot("name" | "names" | "first_name"):
            return [rng.choice(first_names()).word]
        case patterns.Slot(name):
            words = list(vocabulary().slots[name])
            return rng.choices(words, [0.15 if entries()[word].rare else 1 for word in words])
        case patterns.Reference(name):
            return sample_words(vocabulary().pattern(name), rng)
        case patterns.Series(parts):
            return [word for part in parts for word in sample_words(part, rng)]
        case patterns.Choice(options, loose):
            plain = len(options) - loose
            is_loose = loose and (not plain or rng.random() < _LOOSE_SHARE)
            return sample_words(rng.choice(options[plain:] if is_loose else options[:plain]), rng)
        case patterns.Repeat(part):
            return sample_words(part, rng)


@cache
def _everyday_words(share: Path) -> list[str]:
    words = (share / "dict/bokmaal").read_text(encoding="latin-1").split()
    return [word for word in words if word.islower() and word.isalpha() and 1 < len(word) < 8]


@cache
def _near_misses(share: Path) -> list[str]:
    short = [word for word in _everyday_words(share) if len(word) < 7]
    keywords = "spar hjerter ruter kløver olsen pass trekker ferdig angre pause hjelp bank kort"
    keywords += " dame konge knekt seks fire åtte fem gjenta lavere høyere fortsett"
    near = {miss for word in keywords.split() for miss in get_close_matches(word, short, 40)}
    return sorted(near - set(entries()))


def training_line(share: Path, game_share: float, rng: random.Random) -> Line:
    """Other words keep the model honest: it must learn sounds, not the game's word list."""
    if rng.random() < game_share:
        (text,) = rng.choices(list(_GAME_SHARES), list(_GAME_SHARES.values()))
        return pronounce(" ".join(sample_words(patterns.read_pattern(text), rng)), rng)
    if rng.random() < 0.5:
        move, talk = sample_words(patterns.read_pattern(_TALK_ABOUT_A_MOVE), rng), vocabulary().talk
        is_before = rng.random() < 0.7
        beside = rng.choice(talk["before" if is_before else "after"])
        return pronounce(" ".join([*beside, *move] if is_before else [*move, *beside]), rng)
    pools = [_everyday_words(share), _near_misses(share), list(game_words())]
    chosen = rng.choices(pools, [6, 2.5, 1.5], k=rng.choice([1, 1, 2, 2, 3]))
    return pronounce(" ".join(rng.choice(pool) for pool in chosen), rng)


def seldom_said_line(rng: random.Random) -> Line:
    """Every word and name is as likely as any other, or most of them would never be said."""
    if rng.random() < 0.5:
        name = rng.choice(first_names()).word
        return pronounce(rng.choice(["", "", "jeg heter ", "jeg er "]) + name, rng)
    return pronounce(rng.choice(rng.choice(_wordings_by_word())), rng)


@cache
def _wordings_by_word() -> list[list[str]]:
    """The shortest few, since synthesis is paid for by the second."""
    rng, pattern = random.Random(0), patterns.read_pattern(_ANY_WORDING)
    holding = defaultdict(set)
    for words in (sample_words(pattern, rng) for _ in range(_WORDINGS_DRAWN)):
        for word in game_words().keys() & words:
            holding[word].add(" ".join(words))
    return [
        sorted(holding[word], key=lambda text: (len(text), text))[:_SHORTEST_WORDINGS]
        for word in sorted(holding)
    ]


def validation_line(share: Path, rng: random.Random) -> Line:
    """Also whole sayings and table talk, from the part that the wording was tuned on."""
    if rng.random() < 0.6:
        return training_line(share, 0.8, rng)
    wanted = rng.random() < 0.35
    return pronounce(rng.choice([text for text, is_move in _sayings() if is_move == wanted]), rng)


def compound_line(rng: random.Random) -> Line:
    """Corrections, and cards with a call or a suit. The fit sees too few of them by chance."""
    return pronounce(" ".join(sample_words(patterns.read_pattern(_COMPOUND), rng)), rng)


@cache
def _sayings() -> list[tuple[str, bool]]:
    with _SAYINGS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["part"] == "tune"]
    said = [(words_of(row["said"]), bool(row["same_as"])) for row in rows]
    return [(" ".join(words), is_move) for words, is_move in said if 0 < len(words) <= 7]
