import pytest

from companion.hearing.ear import Ear


@pytest.fixture(
    params=[pytest.param("off", marks=pytest.mark.slow), "on"], ids=["vosk-alone", "second-opinion"]
)
def ear(request):
    ear = Ear(request.param)
    assert ear.second_opinion == (request.param == "on"), ear.second_opinion_absent
    return ear
