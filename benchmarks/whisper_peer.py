"""Cards right and processor time on one recorded game, beside faster-whisper tiny.

Both run on one thread. Olsen hears the whole recording; faster-whisper is handed the utterances.
It gets Norwegian set, the vocabulary as its prompt, and its text matched to the nearest phrase.
Each turn has a fresh process. They take turns, so that a drifting machine is fair to both.
"""

import argparse
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from statistics import median

from companion.audio.recordings import read_whole
from companion.base.samples import RATE
from companion.clips.manifest import Row, read_manifest
from companion.evaluation.figures import cards_in
from companion.evaluation.trials import run_trials
from companion.events.labels import labels
from companion.hearing.models import ModelFolder
from companion.hearing.recogniser import Recogniser
from companion.language.parser import parse
from companion.language.spelling import words_of
from companion.rules.cards import Suit

_RANKS = "to tre fire fem seks sju syv åtte ni ti knekt dame konge ess"
_OTHERS = ("olsen", "ett kort igjen", "trekker", "jeg trekker", "pass", "bank i bordet")
_PROMPT = ", ".join([*Suit, *_RANKS.split(), *_OTHERS, "jeg legger", "vrir til"]) + "."
_CONTEXT_S = 0.25
_PEER = "faster-whisper tiny, beam 5"  # its default

_Result = tuple[list[list[str]], float]  # the labels for each utterance, and processor seconds


def phrases() -> list[str]:
    cards = [f"{suit} {rank}" for suit in Suit for rank in _RANKS.split()]
    cards += [f"{suit} åtte vrir til {named}" for suit in Suit for named in Suit]
    starts, ends = ("", "jeg legger "), ("", " olsen", " ett kort igjen")
    return [*_OTHERS, *(start + card + end for start in starts for card in cards for end in ends)]


def whisper(folder: Path, rows: Sequence[Row], beam: int) -> _Result:
    # Imported late, to keep them out of Olsen's process.
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import WhisperModel

    if not folder.exists():
        copied = ["tokenizer.json", "preprocessor_config.json"]
        converter = TransformersConverter("openai/whisper-tiny", copy_files=copied)
        converter.convert(str(folder), quantization="int8")
    model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)
    game, known = read_whole(rows[0].path), phrases()
    heard, seconds = [], 0.0
    for row in rows:
        assert row.start is not None and row.end is not None
        clip = game[int((row.start - _CONTEXT_S) * RATE) : int((row.end + _CONTEXT_S) * RATE)]
        started = time.process_time()
        segments, _ = model.transcribe(
            clip,
            language="no",
            initial_prompt=_PROMPT,
            beam_size=beam,
            temperature=0,
            without_timestamps=True,
            max_new_tokens=20,
        )
        text = " ".join(words_of(" ".join(segment.text for segment in segments)))
        seconds += time.process_time() - started
        reading = parse(get_close_matches(text, known, n=1, cutoff=0)[0])
        heard.append(labels(reading.meanings) if reading else [])
    return heard, seconds


def olsen(rows: Sequence[Row], *, second_opinion: bool) -> _Result:
    recogniser = Recogniser(ModelFolder.open(), second_opinion=second_opinion)
    trials = list(run_trials(recogniser, rows, lambda _: None))
    return [trial.heard() for trial in trials], sum(trial.cpu_seconds for trial in trials)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifest", type=Path, help="with start and end; its first file is used")
    parser.add_argument("--peer", type=Path, default=Path("build/faster-whisper-tiny"))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    everything = read_manifest(args.manifest)
    rows = [row for row in everything if row.path == everything[0].path]
    listeners = {
        "faster-whisper tiny, greedy": partial(whisper, args.peer, rows, 1),
        "Olsen on Vosk alone": partial(olsen, rows, second_opinion=False),
        _PEER: partial(whisper, args.peer, rows, 5),
        "Olsen with the second opinion": partial(olsen, rows, second_opinion=True),
    }
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        rounds = [
            {name: fresh.submit(listen).result() for name, listen in listeners.items()}
            for _ in range(args.rounds)
        ]
    print(f"{len(rows)} utterances, {rows[0].kind}, {rows[0].speaker}, {rows[-1].end:.0f} s")
    for name, (heard, _) in rounds[0].items():
        pairs = [(cards_in(r.expected), cards_in(h)) for r, h in zip(rows, heard, strict=True)]
        right = [said == got for said, got in pairs if said]
        seconds = median(each[name][1] for each in rounds)
        ratios = [each[name][1] / each[_PEER][1] for each in rounds]
        print(
            f"{name:32}{sum(right)} of {len(right)} cards right, {seconds:5.1f} s of CPU, "
            f"{median(ratios):.3f} of beam 5's ({min(ratios):.3f} to {max(ratios):.3f})"
        )


if __name__ == "__main__":
    main()
