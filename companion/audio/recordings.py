"""Recordings as a stream of mono 16 kHz blocks, whatever their length.

PyAV is imported late: it is large, and a live game does not need it.
"""

import io
import logging
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import soxr

from companion.audio.channels import ChannelChooser
from companion.base import durable
from companion.base.errors import BadInput
from companion.base.samples import RATE, Samples, bounded

if TYPE_CHECKING:
    from av import AudioFrame
    from av.container import InputContainer

LOWEST_RATE = 4000
_BLOCK_S = 0.5
_BLOCKS_AHEAD = 30  # so that the channel is chosen before its first word is passed on
_CURE = "Give a WAV, FLAC, Ogg, MP3 or M4A recording."
_STATE_THEIR_LENGTH = ("flac", "aiff", "mov", "matroska")  # for the others, FFmpeg may estimate it


def read_blocks(path: Path) -> Iterator[Samples]:
    """The rate and the channel count may change within a file that was joined from parts.

    A file that is cut off is read as far as it goes, and a warning is logged."""
    decoder, samples = _Decoder(path), 0
    for (rate, channels), frames in groupby(
        decoder.frames(), lambda frame: (frame.rate, frame.layout.nb_channels)
    ):
        if rate < LOWEST_RATE:
            raise BadInput(f"{path} is sampled at {rate} Hz, too low for speech. Record at 16 kHz.")
        blocks = _resampled(map(_as_floats, frames), rate, channels)
        for block in _one_channel(blocks) if channels > 1 else (b[:, 0] for b in blocks):
            samples += len(block)
            yield block
    if not samples:
        raise BadInput(f"{path} holds no sound. {_CURE}")
    if not decoder.is_whole:
        logging.getLogger(__name__).warning(
            f"{path} is cut off or was never finished. Read the {samples / RATE:.1f} s that it has."
        )


def check_readable(path: Path) -> None:
    """Refuses a bad file before the models are loaded. A pipe can be read only once."""
    if not path.is_fifo():
        next(read_blocks(path))


def read_whole(path: Path) -> Samples:
    return np.concatenate(list(read_blocks(path)))


def write_flac(path: Path, samples: Samples) -> None:
    import av

    pcm = (samples.clip(-1, 1) * 32767).round().astype(np.int16)
    frame = av.AudioFrame.from_ndarray(pcm[None], "s16", "mono")
    frame.rate = RATE
    with av.open(data := io.BytesIO(), "w", "flac") as container:
        stream = container.add_stream("flac", RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    durable.replace(path, data.getvalue())


def _as_floats(frame: "AudioFrame") -> Samples:
    raw = frame.to_ndarray()
    raw = raw.T if frame.format.is_planar else raw.reshape(frame.samples, -1)
    floats = raw.astype(np.float32)
    if raw.dtype.kind != "f":
        floats /= 2 ** (frame.format.bits - 1)
        floats -= raw.dtype.kind == "u"
    return floats


def _resampled(pieces: Iterable[Samples], rate: int, channels: int) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(rate, RATE, channels)
    waiting, count = [np.zeros((0, channels), np.float32)], 0

    def flush(last: bool) -> Samples:
        block = bounded(np.concatenate(waiting))
        del waiting[1:]
        resampled: Samples = resampler.resample_chunk(np.ascontiguousarray(block), last)
        return resampled

    for piece in pieces:
        waiting.append(piece)
        if (count := count + len(piece)) >= rate * _BLOCK_S:
            yield flush(last=False)
            count = 0
    yield flush(last=True)


def _one_channel(blocks: Iterable[Samples]) -> Iterator[Samples]:
    chooser, ahead = ChannelChooser(RATE), deque[Samples]()
    for block in blocks:
        chooser.observe(block)
        ahead.append(block)
        if len(ahead) > _BLOCKS_AHEAD:
            yield ahead.popleft()[:, chooser.channel].copy()
    yield from (block[:, chooser.channel].copy() for block in ahead)


class _Decoder:
    """FFmpeg stops at the end that a WAV states, and where a chained Ogg changes its kind. What
    lies beyond is given to it anew."""

    def __init__(self, path: Path) -> None:
        self.is_whole = True
        self._path = path
        self._read_to = 0  # bytes

    def frames(self) -> Iterator["AudioFrame"]:
        try:
            with self._path.open("rb") as file:
                if not file.peek(1):
                    raise BadInput(f"{self._path} is empty. {_CURE}")
                yield from self._parts(file)
        except OSError as error:
            cause = f"Cannot read {self._path}: {error.strerror}"
            raise BadInput(f"{cause}. Check the name and path.") from error

    def _parts(self, file: BinaryIO) -> Iterator["AudioFrame"]:
        size, start = os.fstat(file.fileno()).st_size, 0
        if not (part := _opened(file, start, to_the_end=not file.seekable())):
            raise BadInput(f"{self._path} is not audio that can be read, or is damaged. {_CURE}")
        while part:
            kind, length = part.format.name, part.duration
            yield from self._decoded(part, size)
            if not (size > self._read_to > start and kind in ("wav", "ogg")):
                return
            after = _after_tags(file, self._read_to, size) if kind == "wav" else self._read_to
            if after >= size or (kind == "ogg" and self.is_whole):
                return
            if part := _opened(file, after):
                start = after
                continue
            # A recorder that loses its power leaves too small a length in the header.
            is_more_sound = kind == "wav" and after == self._read_to
            if is_more_sound and length and (rest := _opened(file, start, to_the_end=True)):
                rest.seek(length)
                yield from self._decoded(rest, size)

    def _decoded(self, part: "InputContainer", size: int) -> Iterator["AudioFrame"]:
        import av

        with part:
            stream, seconds, is_torn = part.streams.audio[0], 0.0, False
            stated = _stated_seconds(part, size)
            try:
                for packet in part.demux(stream):
                    if packet.size:
                        self._read_to = max(self._read_to, (packet.pos or 0) + packet.size)
                        is_torn = packet.is_corrupt
                    with suppress(av.InvalidDataError):  # such as the tags between joined MP3s
                        for frame in packet.decode():
                            seconds += frame.samples / frame.rate
                            yield frame
            except av.FFmpegError:
                is_torn = True
        self.is_whole = not is_torn and seconds > stated - 0.2


def _opened(file: BinaryIO, start: int, to_the_end: bool = False) -> "InputContainer | None":
    import av

    options = {
        "protocol_whitelist": "none",  # so a playlist cannot open another file or the network
        "skip_initial_bytes": str(start),
        "ignore_length": str(int(to_the_end)),
    }
    if file.seekable():
        file.seek(0)
    with suppress(av.FFmpegError, OSError):
        container = av.open(file, "r", options=options, metadata_errors="ignore")
        if container.streams.audio:
            return container
        container.close()
    return None


def _after_tags(file: BinaryIO, at: int, size: int) -> int:
    """FFmpeg cannot tell the tags after a WAV's sound from more sound."""
    file.seek(at + at % 2)
    while tag := re.fullmatch(rb"(?!RIFF)[\w ]{4}(....)", file.read(8), re.DOTALL):
        if (end := file.tell() + int.from_bytes(tag[1], "little")) > size:
            break
        at = file.seek(end + end % 2)
    return at


def _stated_seconds(part: "InputContainer", size: int) -> float:
    """0 where the header says nothing. An estimate is the file's size over its bit rate."""
    stream = part.streams.audio[0]
    seconds = float((stream.duration or 0) * (stream.time_base or 0))
    if not seconds and len(part.streams) == 1:
        seconds = (part.duration or 0) / 1e6
    is_stated = part.format.name.startswith(_STATE_THEIR_LENGTH)
    return seconds if is_stated or seconds * (stream.bit_rate or 0) / 8 > 1.02 * size > 0 else 0.0
