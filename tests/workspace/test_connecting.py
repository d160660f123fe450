import pytest

from core.records.agent import AgentSettings
from core.records.errors import Forbidden, Invalid
from core.workspace import connecting, secrets
from tests.fakes.recorder import Recorder


def example(key):
    return f"""curl https://bot.example -H 'X-Api-Key: {key}' -d '{{"text": "Hi"}}'"""


def test_a_pasted_key_is_saved_and_never_replaces_another(owner, workspace):
    read = [connecting.read_example(owner, example(key), "Café") for key in ("key-one-1", "key-two-2", "key-one-1")]
    names = ["CAFE_API_KEY", "CAFE_2_API_KEY", "CAFE_API_KEY"]
    assert [each.secrets for each in read] == [{name: ""} for name in names]
    assert secrets.readable(workspace) == {"CAFE_API_KEY": "key-one-1", "CAFE_2_API_KEY": "key-two-2"}


def test_a_test_message_obeys_the_same_rules_as_saving_and_running(owner, as_role, shop):
    with Recorder({"answer": "Hi"}) as bot:
        endpoint = {"url": bot.address, "body": {"text": "{message}"}, "test_instance": True}
        agent, editor = shop(kind="http", endpoint=endpoint), as_role("editor")

        def typed(**changes):
            return AgentSettings.parse({"name": "shop", "kind": "http", "endpoint": endpoint | changes})

        with pytest.raises(Forbidden):
            connecting.try_bot(editor, agent.id, typed(url=f"{bot.address}/other"), "Hello")
        with pytest.raises(Forbidden):
            connecting.try_bot(editor, None, typed(), "Hello")
        with pytest.raises(Invalid, match="test instance"):
            connecting.try_bot(owner, agent.id, typed(test_instance=False), "Hello")
        assert connecting.try_bot(editor, agent.id, typed(), "Hello").replies == {"answer": "Hi"}
    assert len(bot.received) == 1


def test_only_declared_secrets_and_prefixed_variables_can_be_read(owner, shop, monkeypatch):
    monkeypatch.setenv("REHEARSAL_SECRET_FROM_CI", "value-1")
    monkeypatch.setenv("PLAIN", "value-2")
    secrets.put(owner, "${SAVED}", " value-3\n")
    headers = {"A": "${FROM_CI}", "B": "${PLAIN}", "C": "${SAVED}"}
    agent = shop(actions=[{"name": "a", "method": "GET", "url": "https://shop.example", "headers": headers}])
    assert secrets.missing(owner, agent.agent.settings) == ["PLAIN"]
    listed = secrets.every(owner)
    assert [(each.name, each.saved, each.used_by) for each in listed] == [
        ("FROM_CI", False, ("shop",)),
        ("SAVED", True, ("shop",)),
    ]


def test_a_new_search_address_needs_its_key_again(owner):
    with Recorder({"web": {"results": [{"title": "A", "url": "https://example.com"}]}}) as service:
        secrets.set_search_service(owner, service.address, "search-key")
        with pytest.raises(Invalid, match="required"):
            secrets.set_search_service(owner, f"{service.address}/other", "")
        assert connecting.try_search(owner) == 1
