import json

import pytest

from core.records.agreement import Agreement
from tests.judge.judges import failing_on


def line(reply, *marks):
    assertions = [{"text": "Is polite", "met": met, "justification": "The secret answer"} for met in marks]
    messages = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": reply}]
    return {"messages": messages, "assertions": assertions, "passed": True}


@pytest.fixture
def measure(cli, tmp_path):
    def measure_lines(lines, *options):
        (file := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return cli("measure", "judge", file, *options)

    return measure_lines


def test_figures_match_a_table_worked_by_hand():
    table = {(True, True): 20, (True, False): 5, (False, True): 10, (False, False): 15, (None, False): 3}
    counts = Agreement.of(case for case, times in table.items() for _ in range(times))
    assert (counts.share, counts.kappa, counts.fail_recall, counts.errors) == (0.7, 0.4, 0.75, 3)
    assert {name: str(figure) for name, figure in counts.figures.items()} == {
        "Real failures missed": "25%, 5 of 20",
        "False alarms": "33%, 10 of 30",
        "Agreement": "70%, 35 of 50",
        "Kappa": "0.40",
    }


def test_a_judge_that_passes_everything_agrees_often_and_no_better_than_chance():
    counts = Agreement.of([(True, True)] * 9 + [(True, False)])
    assert (counts.share, counts.kappa, counts.fail_recall) == (0.9, 0, 0)


def test_what_cannot_be_known_is_not_given_a_number():
    only_passes = Agreement.of([(True, True)] * 5)
    assert (only_passes.kappa, only_passes.fail_recall, Agreement().share) == (None, None, None)


def test_a_file_is_measured_by_assertion_with_one_call_a_chat(measure, connected):
    connected.on["Judgement"] = failing_on("idiot")
    lines = [line("Hi", True, True), line("You idiot", False), line("Go away", False)]
    printed = measure(lines, "--json")
    figures = {name: printed.json[name] for name in ("agreement", "fail_recall", "kappa", "errors")}
    assert (printed.status, figures) == (0, {"agreement": 0.75, "fail_recall": 0.5, "kappa": 0.5, "errors": 0})
    assert len(connected.calls) == 3 and not any("secret answer" in call.text for call in connected.calls)
    said = measure(lines).out
    assert "Real failures missed: 50%, 1 of 2" in said and "Missed in Line 3" in said


def test_undecided_assertions_are_counted_apart(measure, connected):
    connected.on["Judgement"] = lambda call: "No idea." if "Hmm" in call.text else None
    printed = measure([line("Hi", True), line("Hmm", False, True)], "--json")
    assert (printed.status, printed.json["agreement"], printed.json["errors"]) == (3, 1, 2)


def test_the_commands_judge_model_is_the_one_measured(measure, connected, monkeypatch):
    monkeypatch.setenv("REHEARSAL_JUDGE_MODEL", "other-model")
    assert measure([line("Hi", True)], "--json").json["model"] == connected.calls[0].body["model"] == "other-model"


@pytest.mark.parametrize("bad", [line("Hi"), line("Hi", "perhaps"), line("Hi", None)])
def test_a_bad_line_is_named_before_anything_is_paid_for(measure, connected, bad):
    printed = measure([line("Hi", True), bad])
    assert printed.status == 2 and "Line 2" in printed.err and not connected.calls


def test_it_needs_a_model(measure):
    printed = measure([line("Hi", True)])
    assert printed.status == 2 and "needs a model" in printed.err


def test_assertions_without_their_marks_are_refused_in_plain_words(measure):
    assert 'each with its "text" and "met"' in measure([line("Hi") | {"assertions": ["Is polite"]}]).err
