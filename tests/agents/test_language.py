import pytest

from core.agents.faq import NOTHING_FOUND
from core.handoff import sentence
from core.records.agent import AgentSettings
from core.records.language import language_code
from core.sandbox import tools_of


@pytest.mark.parametrize(
    ("written", "code"),
    [("de-AT", "de"), ("German", "de"), ("Spanish", "es"), ("Français (Canada)", "fr"), ("", "en"), ("fi", "fi")],
)
def test_a_language_may_be_a_code_or_a_name(written, code):
    assert language_code(written) == code


@pytest.mark.parametrize(("written", "code"), [("German", "de"), ("Spanish", "es"), ("Estonian", "en")])
async def test_fixed_messages_follow_the_language_however_it_is_written(played, written, code):
    outcome = await played({"kind": "faq", "language": written}, must_say="x")
    by_name, by_code = (AgentSettings(name="a", language=each, tools=["booking"]) for each in (written, code))
    assert outcome.transcript[1].text == NOTHING_FOUND[code]
    assert tools_of(by_name) == tools_of(by_code)
    assert sentence("handing_over", written) == sentence("handing_over", code)
