"""Recordings as a stream of mono 16 kHz blocks, whatever their length.

PyAV is imported late: it is large, and a live game does not need it.
"""

import io
import os
import re
import struct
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

LOWEST_RATE = 4000
_BLOCK_S = 0.5
_BLOCKS_AHEAD = 30  # so that the channel is chosen before its first word is passed on
_CURE = "Give a WAV, FLAC, Ogg, MP3 or M4A recording."
_COPY_AGAIN = "Copy or record it again."
_STATE_THEIR_LENGTH = ("flac", "aiff", "mov", "matroska")  # for the others, FFmpeg may estimate it
# A program that writes to a pipe cannot know the length, and puts a huge one in the header.
_UNKNOWN_LENGTH = 0x7FFF0000
_WAV = re.compile(rb"RIFF....WAVE", re.DOTALL)
_MP3_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f]....(....)", re.DOTALL)
_OGG_FIRST_PAGE, _OGG_LAST_PAGE = 2, 4


def read_blocks(path: Path) -> Iterator[Samples]:
    """The rate and the channel count may change within a file that was joined from parts."""
    empty = True
    for (rate, channels), frames in groupby(
        _frames(path), lambda frame: (frame.rate, frame.layout.nb_channels)
    ):
        if rate < LOWEST_RATE:
            raise BadInput(f"{path} is sampled at {rate} Hz, too low for speech. Record at 16 kHz.")
        blocks = _resampled(map(_as_floats, frames), rate, channels)
        yield from _one_channel(blocks) if channels > 1 else (block[:, 0] for block in blocks)
        empty = False
    if empty:
        raise BadInput(f"{path} holds no sound. {_CURE}")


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


def _frames(path: Path) -> Iterator["AudioFrame"]:
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise BadInput(f"{path} is empty. {_CURE}")
            for part in _parts(file) if file.seekable() else [file]:
                yield from _decoded(part, path)
    except EOFError:
        raise BadInput(f"{path} is cut off before its end. {_COPY_AGAIN}") from None
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the name and path.") from error


def _decoded(file: BinaryIO, path: Path) -> Iterator["AudioFrame"]:
    import av

    # With no protocol allowed, a playlist cannot make it open another file or the network.
    options = {"protocol_whitelist": "none", "ignore_length": "1"}
    try:
        container = av.open(file, "r", options=options, metadata_errors="ignore")
    except (av.FFmpegError, OSError) as error:
        raise BadInput(f"{path} is not audio that can be read, or is damaged. {_CURE}") from error
    with container:
        if not container.streams.audio:
            raise BadInput(f"{path} is not audio. {_CURE}")
        stream, kind, seconds = container.streams.audio[0], container.format.name, 0.0
        try:
            for packet in container.demux(stream):
                with suppress(av.InvalidDataError):  # such as the tags where two MP3s are joined
                    for frame in packet.decode():
                        seconds += frame.samples / frame.rate
                        yield frame
            stated = float((stream.duration or 0) * (stream.time_base or 0))
            if not stated and len(container.streams) == 1:
                stated = (container.duration or 0) / av.time_base
            whole = seconds > stated - 0.2 or not kind.startswith(_STATE_THEIR_LENGTH)
        except av.FFmpegError:
            whole = False
    if not whole:
        raise BadInput(f"{path} is cut off or damaged: it has {seconds:.1f} s. {_COPY_AGAIN}")


def _parts(file: BinaryIO) -> Iterator[BinaryIO]:
    """What to give FFmpeg, one after the other. Raises EOFError where the framing shows that the
    end is missing, since FFmpeg would read such a file without a word."""
    size, head = os.fstat(file.fileno()).st_size, file.read(1 << 16)
    if head.startswith(b"OggS"):
        links = _ogg_links(file, size)
    elif _WAV.match(head):
        links = _wav_links(file, size)
    elif (stated := _MP3_SIZE.search(head)) and size < 0.98 * int.from_bytes(stated[1]):
        raise EOFError
    else:
        file.seek(0)
        yield file
        return
    for start, end in links:
        file.seek(start)
        yield io.BufferedReader(_UpTo(file, end))


def _wav_links(file: BinaryIO, size: int) -> list[tuple[int, int]]:
    """Each ends with its sound. That goes on to the end of the file unless tags or another WAV
    follow it, since a recorder that loses its power leaves too small a length in the header."""
    links: list[tuple[int, int]] = []
    start, at = 0, 12
    while at + 8 <= size:
        file.seek(at)
        name, length = struct.unpack("<4sI", file.read(8))
        end, at = at + 8 + length, at + 8 + length + length % 2
        if name == b"RIFF":
            start, at = end - length - 8, end - length + 4
        elif name == b"data":
            if size < end and length < _UNKNOWN_LENGTH:
                raise EOFError
            file.seek(at)
            name, length = struct.unpack("<4sI", file.read(8).ljust(8, b"\0"))
            if not (re.fullmatch(rb"[\w ]{4}", name) and at + length < size):
                return [*links, (start, size)]
            links.append((start, end))
    if not links:
        raise EOFError
    return links


def _ogg_links(file: BinaryIO, size: int) -> list[tuple[int, int]]:
    """FFmpeg stops where a chain changes its rate or channels, so each link is read alone."""
    starts, flags, at = [], 0, file.seek(0)
    while len(header := file.read(27)) == 27 and header.startswith(b"OggS"):
        if header[5] & _OGG_FIRST_PAGE and not flags & _OGG_FIRST_PAGE:
            starts.append(at)
        flags = header[5]
        at = file.seek(sum(file.read(header[26])), os.SEEK_CUR)
    if at > size or not flags & _OGG_LAST_PAGE or not starts:
        raise EOFError
    return list(zip(starts, [*starts[1:], size], strict=True))


class _UpTo(io.RawIOBase):
    def __init__(self, file: BinaryIO, end: int) -> None:
        self._file, self._end = file, end

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._file.read(min(len(buffer), self._end - self._file.tell()))
        buffer[: len(data)] = data
        return len(data)
