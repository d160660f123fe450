import pytest

from tests.judge.judges import failing_on
from tests.support import asks


@pytest.fixture
def judged(shop, connected):
    """`judged("good 1", "bad 1")` is an agent with a test for each question. The judge fails the "bad" ones."""
    connected.on["Judgement"] = failing_on("bad")
    return lambda *questions: shop(tests=[asks(each, each, success_criteria="Helps") for each in questions])
