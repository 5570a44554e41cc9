"""A tap's way to the loop. It is applied to the table that its user saw, soon, or never."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future

from companion.events.inputs import Reading
from companion.view.snapshot import PublicState
from companion.view.tap_readings import NOT_UNDERSTOOD, BadTap, LateTap, reading_for, seat_for

LIFETIME_SECONDS = 8.0  # the page waits longer than this before it reports a failure

# These are judged by when they were tapped, whatever has happened since.
_RACES = ("call", "knock", "practice-stop")
_MOVED_ON = "Noe skjedde ved bordet. Se, og prøv igjen."
_TOO_SLOW = "Trykket kom ikke fram. Prøv igjen."
_NO_USE = "Det går ikke akkurat nå."


class PageTap:
    """Made on the server's thread. The loop calls `resolve`, and then `finish`."""

    def __init__(self, body: object, public: PublicState, abandoned: Callable[[], bool]) -> None:
        if not isinstance(body, dict):
            raise BadTap(NOT_UNDERSTOOD)
        snapshot = public.snapshot
        self.ago = _seconds_since(body.get("at"))
        self._public, self._abandoned = public, abandoned
        self._is_race = body.get("tap") in _RACES
        self._seen = body.get("seen", snapshot.version)
        if self._is_stale(snapshot.version):
            raise LateTap(_MOVED_ON)
        self._reading = reading_for(body, snapshot)
        self.seat = seat_for(body, snapshot)
        self._taken_before = 0
        self._refusal: Future[str | None] = Future()

    def resolve(self) -> Reading | None:
        """Only here, on the loop's thread, can nothing come between the check and the move."""
        if not self._refusal.set_running_or_notify_cancel():
            return None
        if self._abandoned() or self._is_stale(self._public.snapshot.version):
            self._refusal.set_result(_MOVED_ON)
            return None
        self._taken_before = self._public.readings_taken
        return self._reading

    def finish(self) -> None:
        if self._refusal.running():
            taken = self._is_race or self._public.readings_taken > self._taken_before
            self._refusal.set_result(None if taken else _NO_USE)

    async def outcome(self) -> None:
        """Returns when the tap has been applied. After a LateTap it never will be."""
        try:
            async with asyncio.timeout(LIFETIME_SECONDS - self.ago):
                refusal = await asyncio.wrap_future(self._refusal)
        except TimeoutError:
            refusal = _TOO_SLOW if self._refusal.cancel() else None  # or the loop is at it now
        if refusal:
            raise LateTap(refusal)

    def _is_stale(self, version: str) -> bool:
        return self._seen != version and not self._is_race


def _seconds_since(at: object) -> float:
    now = time.monotonic()
    if at is None:
        return 0.0
    if not isinstance(at, int | float):
        raise BadTap(NOT_UNDERSTOOD)
    if not at > now - LIFETIME_SECONDS:  # NaN too
        raise LateTap(_TOO_SLOW)
    return now - min(at, now)
