import pytest

from core.agents.outside import from_curl
from core.records.errors import Invalid

PLAIN = """curl -X POST 'https://bot.example/chat' -H 'Authorization: Bearer abcd1234efgh' \
-d '{"session_id": "s1", "input": {"text": "Hello"}, "lang": "en"}'"""


@pytest.mark.parametrize(
    "pasted",
    [
        PLAIN,
        "$ " + PLAIN.replace(" -", " \\\r\n  -"),
        PLAIN.replace("-X POST", "-sSX POST --compressed -H 'sec-fetch-mode: cors'").replace("-d ", "--data="),
        PLAIN.replace("-d '", "--data-raw $'").replace("Hello", r"It\'s late"),
        PLAIN.replace('"', "”").replace("'", "’"),
    ],
)
def test_an_example_fills_the_endpoint_and_its_key_becomes_a_secret(pasted):
    example = from_curl(pasted, "Web bot")
    assert example.endpoint.model_dump(exclude_defaults=True) == {
        "url": "https://bot.example/chat",
        "headers": {"Authorization": "Bearer ${WEB_BOT_TOKEN}"},
        "body": {"session_id": "{conversation_id}", "input": {"text": "{message}"}, "lang": "en"},
    }
    assert (example.kind, example.secrets) == ("http", {"WEB_BOT_TOKEN": "abcd1234efgh"})


def test_keys_are_found_wherever_they_stand():
    example = from_curl(
        """curl "https://bot.example/?api_key=in%2Fthe-query&v=2" -u ann:pw -b 'sid=in-a-cookie' """
        """--json '{"q": "Hi", "token": "in-the-body"}'"""
    )
    assert set(example.secrets.values()) == {"in/the-query", "YW5uOnB3", "sid=in-a-cookie", "in-the-body"}
    assert example.endpoint.url == "https://bot.example/?api_key=${BOT_API_KEY}&v=2"
    assert not any(secret in repr(example) for secret in example.secrets.values())


def test_a_chat_completions_example_gives_that_kind_and_a_variable_names_a_secret():
    example = from_curl(
        """curl https://bot.example/v1/chat/completions -H "Authorization: Bearer $THEIR_KEY" """
        """-d '{"model": "m1", "stream": true, "messages": [{"role": "user", "content": "Hi"}]}'"""
    )
    assert (example.kind, example.model, example.endpoint.body) == ("openai", "m1", {"stream": True})
    assert (example.endpoint.headers, example.secrets) == ({"Authorization": "Bearer ${THEIR_KEY}"}, {})


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [
        ("https://bot.example", "not a curl example"),
        ("curl -d '{}'", "No address"),
        ("curl 'https://bot.example", "never closed"),
        ("curl https://bot.example -d @body.json", "must be JSON"),
        ("curl https://bot.example -F text=Hi", "must be JSON"),
    ],
)
def test_what_cannot_be_used_says_why(pasted, cause):
    with pytest.raises(Invalid, match=cause):
        from_curl(pasted)
