from pathlib import Path

import pytest

from tests.referee.table import checkpoints

HERE = Path(__file__).parent
OWN = sorted((HERE / "scenarios").glob("*.txt"))
SHARED = sorted((HERE.parents[2] / "shared" / "scenarios").rglob("*.txt"))
ABSENT = pytest.param(None, marks=pytest.mark.skip(reason="../shared/scenarios is absent"))


@pytest.mark.parametrize("path", [*OWN, *(SHARED or [ABSENT])], ids=lambda p: p and p.stem)
def test_scenario_holds(path):
    results = list(checkpoints(path))
    assert results, "the scenario states no result"
    for line, wanted, got in results:
        assert got == wanted, f"{path.name}:{line}"
