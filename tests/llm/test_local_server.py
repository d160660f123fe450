import aiohttp
import pytest

from core.llm.local import LocalServer, Machine, Speed
from core.records.models import Connection
from tests.fakes.small_model import small_model

pytestmark = pytest.mark.download

MACHINE = Machine(processors=1, memory=4 * 10**9)
SPEED = Speed(reading=100, writing=10)
THINKS_AND_USES_TOOLS = (
    "{% if tools %}<|im_start|>system\n{{ tools | tojson }}<|im_end|>\n{% endif %}"
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}"
    "{% for call in message.tool_calls or [] %}<tool_call>\n"
    '{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}\n</tool_call>'
    "{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n"
    "{% if enable_thinking is defined and enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}{% endif %}"
)


@pytest.fixture(scope="module")
def models(pytestconfig):
    return pytestconfig.cache.mkdir("models")


@pytest.fixture(scope="module")
def server(models):
    with LocalServer(small_model(models), "SmolLM2", MACHINE) as running:
        yield running


async def test_it_plays_a_whole_chat(server, played, open_services):
    outcome = await played(
        services=await open_services(Connection(endpoint=server.endpoint(SPEED))),
        agent={"instructions": "Answer in one short sentence.", "temperature": 0},
        script=["What is the capital of France?", "And the capital of Italy?"],
        must_say=["Paris", "Rome"],
    )
    assert (outcome.verdict, outcome.cast.agent, len(outcome.transcript)) == ("pass", "SmolLM2", 4)


async def test_it_plays_the_customer_too(server, played, open_services):
    outcome = await played(
        services=await open_services(Connection(endpoint=server.endpoint(SPEED))),
        agent={"instructions": "Answer in one short sentence.", "temperature": 0},
        customer="A cyclist.",
        goal="Learn the price of a bell.",
        max_turns=2,
        must_not_say="xylophone",
    )
    assert (outcome.verdict, outcome.cast.customer) == ("pass", "SmolLM2"), outcome.reason
    assert [message.role for message in outcome.transcript[:2]] == ["customer", "agent"]


async def test_tools_are_never_dropped_silently(server, played, open_services):
    outcome = await played(
        services=await open_services(Connection(endpoint=server.endpoint(SPEED))),
        agent={"tools": ["orders"]},
        must_not_say="xylophone",
    )
    assert outcome.verdict == "error"
    assert "cannot use tools" in outcome.reason


async def test_it_answers_nobody_without_its_key(server):
    url = server.endpoint(SPEED).url
    async with aiohttp.ClientSession() as session, session.post(f"{url}/chat/completions", json={}) as answer:
        assert (url.startswith("http://127.0.0.1:"), answer.status) == (True, 401)


def test_a_slower_machine_gets_a_longer_timeout(server):
    speed = server.measure()
    slower = Speed(reading=speed.reading / 100, writing=speed.writing / 100)
    assert server.endpoint(slower).timeout > server.endpoint(speed).timeout


def test_a_model_that_can_think_is_told_not_to_and_keeps_its_tools(models):
    with LocalServer(small_model(models, "thinker", THINKS_AND_USES_TOOLS), "thinker", MACHINE) as server:
        prompt = server._ask("/apply-template", {"messages": [{"role": "user", "content": "Hello"}]})["prompt"]
        assert prompt.endswith("<think>\n\n</think>\n\n")
        assert not server.endpoint(SPEED).tools_refusal
    assert not server.running


def test_it_ends_by_itself_when_rehearsal_is_gone(models):
    with LocalServer(small_model(models), "SmolLM2", MACHINE) as server:
        server._process.stdin.close()
        assert server._process.wait(timeout=30) == 0
