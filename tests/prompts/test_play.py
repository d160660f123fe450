import pytest

from core.prompts import play_case
from core.records.journal import NoJournal
from core.records.suite import Case, SuiteSettings
from tests.fakes.provider import Raw, failure
from tests.prompts.suites import CATEGORIES, SETTINGS

TRIAGE = {"category": {"type": "choice", "choices": CATEGORIES}, "urgent": {"type": "boolean"}}


@pytest.fixture
def answered(provider, open_services):
    async def play(answer, output=TRIAGE, prompt="Sort the message.", **case):
        provider.on["Answer"] = answer
        settings = SuiteSettings.parse({**SETTINGS, "output": output, "versions": {"v1": prompt}})
        models = (await open_services(provider.connection())).models(NoJournal())
        return await play_case(settings, "v1", "", Case.parse({"input": "Hello", **case}), models)

    return play


async def test_the_fields_are_sent_as_a_strict_schema_whatever_their_names(answered, provider):
    output = {**TRIAGE, "model_config": {"type": "number"}, "N° de commande": {"type": "text"}}
    assert (await answered(None, output, expected={"model_config": "1"})).verdict == "pass"
    sent = provider.calls[0].body["response_format"]["json_schema"]
    assert (sent["strict"], sent["schema"]["additionalProperties"]) == (True, False)
    assert sent["schema"]["required"] == list(output)
    assert sent["schema"]["properties"]["category"]["enum"] == CATEGORIES


@pytest.mark.parametrize(
    "answer",
    [
        {"category": "refunds", "urgent": False},
        {"category": "Billing", "urgent": False},
        {"category": "billing", "urgent": "no"},
        {"category": "billing"},
        {"category": "billing", "urgent": False, "note": "extra"},
        "This is about billing.",
        "",
        Raw({"content": None, "refusal": "I cannot help."}),
    ],
)
async def test_an_answer_outside_the_schema_is_wrong_and_is_not_asked_again(answered, provider, answer):
    outcome = await answered(answer, expected={"category": "billing"})
    assert (outcome.verdict, outcome.answer, len(provider.calls)) == ("fail", {}, 1)


@pytest.mark.parametrize("answer", [failure(500), failure(400), Raw({"content": '{"cat'}, "length")])
async def test_a_provider_fault_is_an_error(answered, answer):
    assert (await answered(answer, expected={"category": "billing"})).verdict == "error"


async def test_a_blank_expectation_is_not_checked(answered):
    answer = {"category": "billing", "urgent": True}
    assert (await answered(answer, expected={"category": "billing", "urgent": ""})).verdict == "pass"
    wrong = await answered(answer, expected={"category": "billing", "urgent": "no"})
    assert (wrong.verdict, wrong.reason) == ("fail", 'urgent: expected "no", got "yes".')


@pytest.mark.parametrize(
    ("kind", "expected", "got", "verdict"),
    [
        ("number", "12", 12.0, "pass"),
        ("number", "0", 0, "pass"),
        ("number", "100000000001", 100000000002, "fail"),
        ("number", "1", True, "fail"),
        ("text", "délai d'un mois", "Delai d’un\u00a0mois", "pass"),
        ("text", "PP-104", "PP-1042", "fail"),
    ],
)
async def test_values_are_compared_by_their_type(answered, kind, expected, got, verdict):
    outcome = await answered({"value": got}, {"value": {"type": kind}}, expected={"value": expected})
    assert outcome.verdict == verdict


@pytest.mark.parametrize(
    ("summary", "verdict"),
    [
        ("Order PP-1042 is late.", "pass"),
        ("The order is late.", "fail"),
        ("Order PP-1042 is late, sorry.", "fail"),
        ("PP-1042 is late.", "fail"),
        ("Order PP-1042 is lost.", "fail"),
        ("Order PP-1042 is late" + "." * 40, "fail"),
    ],
)
async def test_free_text_meets_the_fields_rules_and_the_cases_own(answered, summary, verdict):
    rules = {"must_say": "order", "must_not_say": "sorry", "pattern": r"PP-\d{4}", "max_reply_length": 40}
    outcome = await answered({"summary": summary}, {"summary": {"type": "text", **rules}}, must_say="late")
    assert outcome.verdict == verdict


@pytest.mark.parametrize(
    ("judge", "verdict"), [(None, "pass"), (lambda call: call.filled(met=False), "fail"), ("Looks fine", "error")]
)
async def test_the_judge_grades_a_rubric(answered, provider, judge, verdict):
    provider.on["Judgement"] = judge
    output = {"summary": {"type": "text", "rubric": "Names the problem"}}
    assert (await answered({"summary": "A late parcel."}, output)).verdict == verdict
    assert all(text in provider.of("Judgement")[0].last for text in ("Hello", "A late parcel.", "Names the"))


async def test_the_input_goes_where_the_prompt_says_and_stays_text(answered, provider):
    await answered(None, prompt='Sort "{{input}}" as {"a": 1}.', input=r"\1 {input}")
    assert provider.calls[0].body["messages"] == [{"role": "user", "content": r'Sort "\1 {input}" as {"a": 1}.'}]
