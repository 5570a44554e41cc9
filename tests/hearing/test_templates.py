import numpy as np
import pytest

from companion.hearing.decoding.templates import Templates


@pytest.mark.parametrize("seed", range(5))
def test_a_take_is_found_anywhere_and_at_another_pace(seed):
    rng = np.random.default_rng(seed)
    short, long, other = (rng.integers(-40, 40, (n, 256), np.int8) for n in (6, 12, 20))
    templates = Templates([("to", short), ("konge", long)], np.zeros(256, np.float32))
    same = templates.likenesses(np.concatenate([other, short, other]))
    assert same["to"] == pytest.approx(1, abs=1e-4) and same["konge"] < 0.3
    slower = templates.likenesses(np.concatenate([other, long.repeat(2, axis=0)]))
    assert slower["konge"] > 0.9 and slower["to"] < 0.3
