import pytest

from companion.hearing.ear import Ear
from companion.settings import Settings


@pytest.fixture(params=["off", "on"], ids=["vosk-alone", "second-opinion"])
def ear(request):
    ear = Ear(Settings().models_dir, request.param)
    if request.param == "on" and not ear.second_opinion:
        pytest.skip(ear.second_opinion_absent)
    return ear
