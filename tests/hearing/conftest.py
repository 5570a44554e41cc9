import pytest

from tests.hearing.sounds import new_recogniser


@pytest.fixture(
    params=[pytest.param(False, marks=pytest.mark.slow), True], ids=["vosk-alone", "second-opinion"]
)
def recogniser(request):
    return new_recogniser(second_opinion=request.param)
