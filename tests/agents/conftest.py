import pytest

from tests.fakes.recorder import Recorder


@pytest.fixture
def server():
    with Recorder() as recorder:
        yield recorder
