import pytest

from core.records.admin_only import admin_only_changes
from core.records.agent import AgentSettings
from core.records.errors import Invalid

URL = "https://shop.example/orders"
GET = {"name": "status", "method": "GET", "url": URL, "headers": {"X-Api-Key": "${SHOP}"}}
BOT = {"url": URL, "body": {"text": "{message}"}}


def settings(**fields):
    return AgentSettings.parse({"name": "shop", **fields})


def steps(*each):
    return {"procedures": [{"name": "refund", "trigger": "Refunds", "steps": each}]}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"actions": [GET | {"headers": {"Authorization": "Bearer abc123456"}}]}, "holds a key"),
        ({"actions": [GET | {"url": f"{URL}?api_key=abc123456"}]}, "holds a key"),
        ({"endpoint": BOT | {"body": {"auth": {"token": "abc123456"}}}}, "holds a key"),
        ({"actions": [GET | {"url": "https://ann:abc123456@shop.example"}]}, "password out"),
        ({"actions": [GET | {"url": "https://{shop}.example/"}]}, "written out"),
        ({"actions": [GET | {"url": "shop.example"}]}, "whole address"),
        ({"actions": [GET | {"url": URL + "/{order}"}]}, "no parameter has that name"),
        ({"actions": [GET | {"headers": {"X-A": "a\nX-B: b"}}]}, "one line"),
        ({"actions": [{"name": "orders"}], "tools": ["orders"]}, '"orders" is taken'),
        ({"actions": [{"name": "refund order"}]}, "as in refund_order"),
        ({"kind": "http", "endpoint": {"url": URL}}, "would never get it"),
        ({"endpoint": BOT | {"reply": "data..answer"}}, "not a path"),
        (steps({"act": "refund_order"}), "no such tool"),
        (steps({"ask": "a", "say": "b"}), "exactly one"),
        (steps({"branch": "a", "go_to": 2}), "does not exist"),
        (steps({"say": "a"}, {"say": "b", "go_to": 1}), "for ever"),
    ],
)
def test_settings_that_cannot_work_or_would_show_a_key_are_refused(fields, cause):
    with pytest.raises(Invalid, match=cause) as refusal:
        settings(**fields)
    assert "abc123456" not in str(refusal.value)


OLD = {"kind": "http", "endpoint": BOT, "actions": [GET, GET | {"name": "js", "url": f"{URL}/2", "client_side": True}]}


@pytest.mark.parametrize(
    "change",
    [
        {"endpoint": BOT | {"url": f"{URL}/2"}},
        {"endpoint": BOT | {"body": {"text": "{message} ${SHOP}"}}},
        {"endpoint": BOT | {"opening": {"url": URL}}},
        {"endpoint": BOT | {"test_instance": True}},
        {"kind": "openai"},
        {"actions": [GET | {"method": "POST"}]},
        {"actions": [GET | {"headers": {"X-Api-Key": "${OTHER}"}}]},
        {"actions": [GET | {"parameters": {"_method": {}}}]},
        {"actions": [GET | {"url": f"{URL}/2"}]},
        {"monthly_message_cap": 5},
    ],
)
def test_changing_where_requests_go_needs_an_admin(change):
    assert len(admin_only_changes(settings(**OLD), settings(**OLD | change))) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"actions": []},
        {"actions": [GET | {"name": "renamed", "test_result": "Late"}, {"name": "never_sent"}]},
        {"endpoint": BOT | {"reply": "answer"}},
        {"kind": "llm", "endpoint": None, "instructions": "Be kind."},
    ],
)
def test_an_editor_may_change_the_rest(change):
    assert admin_only_changes(settings(**OLD), settings(**OLD | change)) == []
