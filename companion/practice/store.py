"""The practice in the state folder. The clips and their manifest are what is kept."""

import shutil
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.audio.wav import read_wav, to_pcm, write_wav
from companion.base import durable
from companion.base.errors import BadInput, MachineFault
from companion.base.samples import Samples
from companion.clips.folder import ClipFolder
from companion.clips.manifest import Row, remove_rows
from companion.hearing.decoding.ctc import CtcNetwork
from companion.hearing.lexicon import Lexicon
from companion.hearing.models import BACKGROUND, CTC_NETWORK, ModelFolder
from companion.language.spelling import words_of
from companion.practice import cache
from companion.practice.cache import Learned
from companion.practice.learning import Label, Learner, Score
from companion.practice.screening import Unfit, reading_in

MOST_CLIPS = 2000
NO_BETTER = "it would hear no better with these clips"


@dataclass(frozen=True)
class Outcome:
    learned: Learned
    left_out: dict[Row, str]  # with the reason
    is_kept: bool  # whether anything new was learned


class PracticeStore:
    def __init__(self, state_dir: Path, models: ModelFolder, lexicon: Lexicon) -> None:
        self.folder = folder_in(state_dir)
        self._models, self._lexicon = models, lexicon
        self._cache = self.folder / "layer.npz"
        networks = [models.digests[name] for name in (CTC_NETWORK, BACKGROUND)]
        self._key = [networks, {word: list(forms) for word, forms in lexicon.own.items()}]

    @property
    def _clips(self) -> ClipFolder:
        return ClipFolder(self.folder, ".wav", write_wav)

    def rows(self) -> list[Row]:
        try:
            return self._clips.rows()
        except (BadInput, OSError) as error:
            raise MachineFault(
                f"The practice in {self.folder} is damaged: {str(error).rstrip('.')}. "
                "Mend it, or delete it with `olsen learn --forget`."
            ) from error

    def check_room_for(self, count: int) -> None:
        if (total := len(self.rows()) + count) > MOST_CLIPS:
            raise BadInput(
                f"That would make {total:,} clips in {self.folder}, and the most is "
                f"{MOST_CLIPS:,}. Give fewer, or start afresh with `olsen learn --forget`."
            )

    def checksums(self) -> set[int]:
        """Of each clip's samples."""
        found = set()
        for row in self.rows():
            with suppress(BadInput):
                found.add(zlib.crc32(to_pcm(read_wav(row.path))))
        return found

    def add(self, clips: Sequence[tuple[Row, Samples]]) -> list[Row]:
        return self._clips.add(clips)

    def cached(self) -> Learned | None:
        """None if there is learning to do."""
        stamps = set(map(_stamp, self.rows()))
        if not stamps:
            return Learned(None, {}, Score(0, 0, 0))
        learned = cache.read(self._cache, self._key)
        return learned if learned and learned.clips.keys() == stamps else None

    def learn(self, network: CtcNetwork | None = None) -> Outcome:
        """From all the clips, judging those that have not been judged. It writes nothing."""
        rows = {_stamp(row): row for row in self.rows()}
        earlier = cache.read(self._cache, self._key) or Learned(None, {}, Score(0, 0, 0))
        is_whole = all(stamp in rows for stamp, is_used in earlier.clips.items() if is_used)
        # What was too little to learn from gets another try when its round is taken up again.
        resumed = {row.source for stamp, row in rows.items() if stamp not in earlier.clips}
        judged = {
            stamp: is_used
            for stamp, is_used in earlier.clips.items()
            if stamp in rows and (is_used or rows[stamp].source not in resumed)
        }
        labels, left_out = _labels(row for s, row in rows.items() if judged.get(s, True))
        new = {label for label, row in labels.items() if _stamp(row) not in judged}

        def clips() -> Iterator[tuple[Label, Samples]]:
            for label, row in labels.items():
                try:
                    yield label, read_wav(row.path)
                except BadInput:
                    left_out[row] = "it is damaged"

        network = network or CtcNetwork(self._models.path / CTC_NETWORK)
        learner = Learner(self._models, self._lexicon, network)
        lesson = learner.learn(clips(), new, earlier.layer if is_whole else None)
        for label in (label for label in labels if label in new):
            if label.sitting in lesson.useless_sittings:
                left_out.setdefault(labels[label], NO_BETTER)
            elif heard := lesson.other_phrases.get(label):
                left_out[labels[label]] = f"it is plainly {heard!r}"
        used = {s: judged.get(s, True) and row not in left_out for s, row in rows.items()}
        learned = Learned(lesson.layer, used, lesson.score if lesson.score.of else earlier.score)
        return Outcome(learned, left_out, any(labels[x] not in left_out for x in new))

    def keep(self, outcome: Outcome, added: Collection[Row], note: Callable[[str], None]) -> None:
        """Of the clips that were just `added`, those that were left out are deleted."""
        learned, dropped = outcome.learned, {row for row in added if row in outcome.left_out}
        gone = set(map(_stamp, dropped))
        clips = {stamp: is_used for stamp, is_used in learned.clips.items() if stamp not in gone}
        try:
            if dropped:
                remove_rows(self._clips.manifest, dropped)
            for row in dropped:
                row.path.unlink()
            cache.write(self._cache, self._key, Learned(learned.layer, clips, learned.score))
        except OSError as error:
            note(
                f"what was learned cannot be saved in {self.folder} ({error.strerror}), "
                "and will be learned again at the next start. Free some space."
            )


def folder_in(state_dir: Path) -> Path:
    return state_dir / "practice"


def forget(state_dir: Path) -> bool:
    """Returns whether there was anything."""
    folder = folder_in(state_dir)
    try:
        if not folder.exists():
            return False
        shutil.rmtree(folder) if folder.is_dir() else folder.unlink()
        durable.sync_folder(state_dir)
    except OSError as error:
        raise MachineFault(
            f"Cannot delete {folder}: {error.strerror}. Check who may write there."
        ) from error
    return True


def _labels(rows: Iterable[Row]) -> tuple[dict[Label, Row], dict[Row, str]]:
    labels, left_out = {}, {}
    for row in rows:
        try:
            labels[Label(reading_in(row), row.source)] = row
        except Unfit as why:
            left_out[row] = str(why)
    # Talk that holds a taught word would teach against it.
    taught = {word for label in labels for word in label.words}
    kept = {x: row for x, row in labels.items() if x.words or taught.isdisjoint(words_of(row.text))}
    return kept, left_out


def _stamp(row: Row) -> str:
    """It changes with the clip and with its label."""
    file, name = row.path.stat(), f"{row.path.parent.name}/{row.path.name}"
    return f"{name} {file.st_size} {file.st_mtime_ns} {row.text} {row.meaning}"
