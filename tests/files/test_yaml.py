import pytest

from core.files import Upload, read_yaml_record
from core.files.yaml_text import as_json, load_yaml
from core.records.agent import AgentSettings
from core.records.errors import Invalid


def settings(text):
    return read_yaml_record(Upload("agent.yaml", text.encode()), AgentSettings)


@pytest.mark.parametrize("typed", ["no", "NO", "on", "true", "10:30", "007", "1.10", "2026-01-02", "1e3", "0x1F"])
def test_text_stays_as_typed(typed):
    read = settings(f"name: {typed}\nlanguage: {typed}\nguardrails: [{typed}]")
    assert (read.name, read.language, read.guardrails) == (typed, typed, (typed,))


def test_each_setting_is_read_by_its_own_type():
    read = settings("""
Name: shop
KIND: FAQ
Monthly message cap: 5 000
temperature: 0,5
instructions:
tools: Booking, live chat
guardrails:
  - Never say: calm down
handoff: {dissatisfaction: oui}
actions:
  - name: find
    method: get
    headers: {X-Version: 2.10}
    test_result: {count: 2, late: true, country: no, code: 007, note: null, id: "12"}
""")
    assert (read.kind, read.monthly_message_cap, read.temperature, read.instructions) == ("faq", 5000, 0.5, "")
    assert (read.tools, read.guardrails) == (("booking", "live_chat"), ("Never say: calm down",))
    assert read.handoff.dissatisfaction
    [action] = read.actions
    assert (action.method, action.headers) == ("GET", {"X-Version": "2.10"})
    assert action.test_result == {"count": 2, "late": True, "country": "no", "code": "007", "note": None, "id": "12"}


def test_every_wrong_setting_is_named():
    with pytest.raises(Invalid, match=r"agent\.yaml has 3 problems") as refusal:
        settings("name: a\nmodle: b\nmonthly_message_cap: many\nhandoff: {dissatisfaction: perhaps}")
    assert refusal.value.fields == {
        "modle": "There is no such setting. Check its spelling.",
        "monthly_message_cap": 'This must be a whole number, not "many".',
        "handoff.dissatisfaction": 'This must be yes or no, not "perhaps".',
    }


def test_aliases_and_merges_work():
    text = b"base: &base {a: 1, b: 2}\nmore: {b: 3, <<: *base}"
    assert as_json(load_yaml(Upload("a.yaml", text)))["more"] == {"a": 1, "b": 3}


def test_a_tag_builds_no_object():
    assert load_yaml(Upload("a.yaml", b"a: !!python/name:os.getcwd ''")) == {"a": ""}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: a\nname: b", 'line 2: "name" is given twice'),
        ("name: a\nName: b", "given twice"),
        ("name: a\ninstructions: Say this: hello", "line 2: this cannot be read as YAML"),
        ("name: é😀\ninstructions: Ask about order #1042 first", "line 2: .* lost as a comment"),
        ("name: a\n---\nname: b", "several parts"),
        ("name: &a [*a]", "refers to nothing"),
        ("name: \x01", "control character"),
        ("name: a\nhandoff:\n\u00a0\u00a0language: fr", "line 3: this is indented with no-break"),
        ("", "must hold settings"),
    ],
)
def test_yaml_that_would_lose_something_is_refused(text, cause):
    with pytest.raises(Invalid, match=cause):
        settings(text)
