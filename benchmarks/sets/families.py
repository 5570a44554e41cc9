"""Whole games by synthetic families, each recorded in a calm kitchen and in a loud one.

Every move is said once and nobody minds the referee. The script beside the recordings holds what
was said and what was then true.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from benchmarks.sets import games
from benchmarks.sets.games import Move
from benchmarks.sets.held_back_sayings import held_back
from benchmarks.sets.held_out_voices import (
    CHILD_FACTORS,
    HeldOutVoices,
    chatter_of,
    meaning_of,
    speaker_name,
)
from benchmarks.sets.kitchen import NOISE_BELOW_DB, Kitchen, from_seat, save, seats
from companion.base import durable
from companion.clips.manifest import TALK, Row, write_manifest
from models.recipe.data.clips import RATE, Wave

VERSION = 1
_WOMEN = ("af_bella", "bf_emma")
_MEN = ("am_michael", "bm_george", "im_nicola", "pm_alex", "hm_psi")
_PLAYERS = {"calibration": (4, 3, 5, 4), "report": (4, 3, 5, 4, 2, 3)}
_CHAIRS = 6
_LOOSE_SHARE = 0.3
_TALK_SHARE = 0.15  # of the gaps between announcements
_HABITS = 3  # how many loose ways one person has of saying the same thing, such as a draw
_PAUSE_S = (1.2, 3.0)
_BREATH_S = (0.4, 1.0)  # between a card and its call or "ferdig"


@dataclass(frozen=True)
class Utterance:
    seat: int  # from 0
    text: str
    kind: str  # card, draw, pass, call, out or talk
    meaning: str  # as in a manifest
    loose: bool
    top: str  # afterwards
    turn: int | None  # afterwards, from 1 as in `olsen replay --json`
    start: float = 0
    end: float = 0


@dataclass(frozen=True)
class Script:
    voices: list[str]  # by seat
    utterances: list[Utterance]
    out: list[int]  # from 1, the winner first

    def write(self, path: Path) -> None:
        text = json.dumps({"version": VERSION, **asdict(self)}, ensure_ascii=False, indent=1)
        durable.replace(path, text.encode())

    @classmethod
    def read(cls, path: Path) -> "Script":
        fields = json.loads(path.read_bytes())
        utterances = [Utterance(**utterance) for utterance in fields["utterances"]]
        return cls(fields["voices"], utterances, fields["out"])


def build(work: Path, speech: Path, half: str) -> Path:
    """Also writes a manifest for each kitchen, for `olsen evaluate`."""
    folder = work / "trials" / half / "families"
    manifests = {name: folder.with_name(f"families-{name}.tsv") for name in NOISE_BELOW_DB}
    if all(manifest.exists() for manifest in manifests.values()):
        return folder
    scripts, voices = scripts_of(half), HeldOutVoices(work)
    for voice in sorted({voice for script in scripts for voice in script.voices}):
        # All at once, since every run of the synthesiser has its own overhead.
        mine = [u.text for s in scripts for u in s.utterances if s.voices[u.seat] == voice]
        voices.say(voice, mine)
    kitchen = Kitchen(speech, half)
    chairs = seats(kitchen.rng, _CHAIRS, places=3, reflections=45)
    rows: dict[str, list[Row]] = {name: [] for name in NOISE_BELOW_DB}
    for number, unspoken in enumerate(scripts, 1):
        script, speech_alone = _spoken(unspoken, voices, chairs, kitchen.rng)
        noise = kitchen.noise(len(speech_alone), below_db=0)
        for name, below_db in NOISE_BELOW_DB.items():
            path = folder / f"{number}-{name}.flac"
            save(path, speech_alone + noise * np.float32(10 ** (-below_db / 20)))
            rows[name] += _rows(script, path)
        script.write(folder / f"{number}.json")
    for name, manifest in manifests.items():
        write_manifest(manifest, rows[name])
    return folder


def scripts_of(half: str) -> list[Script]:
    scripts = []
    for number, players in enumerate(_PLAYERS[half]):
        tries = (_Table(players, half, random.Random(f"{half} {number} {n}")) for n in count())
        scripts.append(next(script for table in tries if (script := table.play())))
    return scripts


class _Table:
    def __init__(self, players: int, half: str, rng: random.Random) -> None:
        self._half, self._rng = half, rng
        children = rng.sample(sorted(CHILD_FACTORS), max(1, players - 2))
        adults = rng.sample([rng.choice(_WOMEN), rng.choice(_MEN)], players - len(children))
        self._voices = rng.sample(adults + children, players)
        self._game = games.Game(players, rng)
        self._said: list[Utterance] = []
        self._turn: int | None = 0
        self._out: list[int] = []

    def play(self) -> Script | None:
        """None if the stock runs out first."""
        game = self._game
        self._add(0, "card", games.name_of(game.top))
        suit = game.suit
        for move in game.moves():
            self._turn = game.seat if move is Move.DRAW else game.next_seat
            if move is Move.LAY:
                self._lay(changes_suit=game.top.suit != suit)
                suit = game.suit
            else:
                self._announce(move.name.lower(), "trekker" if move is Move.DRAW else "pass")
            if self._rng.random() < _TALK_SHARE:
                seat = self._rng.randrange(len(self._voices))
                self._add(
                    seat, "talk", self._rng.choice(chatter_of(self._voices[seat], self._half))
                )
        return Script(self._voices, self._said, self._out) if game.over else None

    def _lay(self, *, changes_suit: bool) -> None:
        game = self._game
        words, left = games.name_of(game.top) + game.twist(), len(game.hands[game.seat])
        call = self._rng.choice(["olsen", "olsen", "ett kort igjen"]) if left == 1 else ""
        if call and self._rng.random() < 0.4:
            words, call = f"{words}, {call}", ""
        self._announce("card", words, changes_suit=changes_suit)
        if call:
            self._announce("call", call)
        if not left:
            self._out.append(game.seat + 1)
            self._announce("out", "ferdig")

    def _announce(self, kind: str, plain: str, *, changes_suit: bool = False) -> None:
        seat, rng = self._game.seat, self._rng
        wordings = list(self._wordings(plain, changes_suit=changes_suit))
        if kind != "card":
            habits = random.Random(self._voices[seat] + plain)
            wordings = habits.sample(wordings, min(_HABITS, len(wordings)))
        if wordings and rng.random() < _LOOSE_SHARE:
            self._add(seat, kind, plain, rng.choice(wordings))
        else:
            self._add(seat, kind, rng.choice([plain, "jeg trekker"]) if kind == "draw" else plain)

    def _wordings(self, plain: str, *, changes_suit: bool) -> Iterator[str]:
        for saying in held_back():
            in_place = saying.follows_a_card or saying.plain == "pass"
            suits_agree = changes_suit or not saying.changes_suit
            if in_place and suits_agree and (said := saying.reworded(plain)):
                yield said

    def _add(self, seat: int, kind: str, plain: str, loose: str = "") -> None:
        meaning = TALK if kind == "talk" else meaning_of(plain)
        top, turn = str(self._game.top), None if self._turn is None else self._turn + 1
        self._said.append(Utterance(seat, loose or plain, kind, meaning, bool(loose), top, turn))


def _spoken(
    script: Script,
    voices: HeldOutVoices,
    chairs: Sequence[Sequence[Wave]],
    rng: np.random.Generator,
) -> tuple[Script, Wave]:
    """The script with its times, and what the microphone would get in a silent kitchen."""
    timed, sounds, at = [], [], 0.0
    for utterance in script.utterances:
        (dry,) = voices.say(script.voices[utterance.seat], [utterance.text])
        start = round(
            at + rng.uniform(*_BREATH_S if utterance.kind in ("call", "out") else _PAUSE_S), 2
        )
        at = round(start + len(dry) / RATE, 2)
        timed.append(replace(utterance, start=start, end=at))
        chair = chairs[utterance.seat * len(chairs) // len(script.voices)]
        sounds.append(from_seat(dry, chair, rng))
    mix = np.zeros(int((at + _PAUSE_S[1]) * RATE), np.float32)
    for utterance, sound in zip(timed, sounds, strict=True):
        mix[int(utterance.start * RATE) :][: len(sound)] += sound
    return replace(script, utterances=timed), mix


def _rows(script: Script, path: Path) -> Iterator[Row]:
    for said in script.utterances:
        speaker = speaker_name(script.voices[said.seat])
        row = Row(path, said.text, said.meaning, speaker, kind="synthetic")
        yield replace(row, start=said.start, end=said.end)
