import queue
import threading
import time

from companion.base import worker
from companion.base.worker import Worker


def test_it_sleeps_until_woken_outlives_a_fault_and_finishes():
    seen, steps = queue.Queue(), iter([lambda: None, lambda: 1 / 0, lambda: None])

    def step():
        seen.put("step")
        return next(steps)()

    with Worker("test", step, on_fault=seen.put, finish=lambda: seen.put("end")) as running:
        assert seen.get(timeout=20) == "step"
        time.sleep(0.1)
        assert seen.empty()
        running.wake()
        later = [seen.get(timeout=20) for _ in range(3)]
    assert later[::2] == ["step", "step"]
    assert isinstance(later[1], ZeroDivisionError)
    assert seen.get_nowait() == "end"


def test_a_step_that_hangs_shows_and_is_left_behind(monkeypatch):
    monkeypatch.setattr(worker, "STOP_SECONDS", 0.05)
    began, freed = threading.Event(), threading.Event()
    with Worker("test", lambda: began.set() or freed.wait()) as running:
        assert began.wait(20)
    assert running.busy_seconds >= 0.05
    freed.set()
