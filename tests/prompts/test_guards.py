import pytest

from core.prompts import is_held_out, leaking_versions
from core.records.suite import SuiteSettings
from tests.prompts.suites import CATEGORIES, SETTINGS, case, numbered

PROMPT = """Sort each message into billing, technical or other. A refund is billing. Examples:
"I was charged twice for my order last week" -> billing
« Je n’arrive pas à me connecter à mon compte » : technical
Thanks -> other
「注文した商品がまだ届きません」→ other
"""


def leaks(text, prompt=PROMPT, description=""):
    output = {"category": {"type": "choice", "choices": CATEGORIES, "description": description}}
    settings = SuiteSettings.parse({**SETTINGS, "output": output, "versions": {"v1": prompt}})
    return bool(leaking_versions(settings, ["v1"], [case(text)]))


@pytest.mark.parametrize(
    "text",
    [
        "I was charged twice for my order last week",
        "i was CHARGED twice, for my order last week!!",
        "I was chraged twice for my order last week.",
        "Hi, I was charged twice for my order last week",
        "I was charged twice for the order last week",
        "je n'arrive pas a me connecter a mon compte",
        "Thanks!",
        "注文した商品がまだ届きません。",
    ],
)
def test_a_case_that_stands_in_the_prompt_exactly_or_nearly_leaks(text):
    assert leaks(text)


@pytest.mark.parametrize(
    "text", ["Refund", "billing", "A refund", "I was never charged for my helmet", "Je veux fermer mon compte", "?"]
)
def test_sharing_words_with_the_prompt_is_no_leak(text):
    assert not leaks(text)


@pytest.mark.parametrize("example", ["'{}'", "‘{}’", "`{}`", "<example>{}</example>", "; {}\t", "({})"])
def test_a_short_example_leaks_however_it_is_set_off(example):
    assert leaks("Can't pay", f"Sort it, so {example.format('can’t pay')} is billing.")


def test_a_case_that_only_names_a_choice_is_no_leak():
    assert not leaks("Billing", "Sort it into:\n- billing: charges\n- other")


def test_a_short_prompt_inside_a_long_case_is_no_leak():
    assert not leaks("Please sort the message. It has been waiting for a week now.", "Sort the message.")


def test_a_fields_description_is_part_of_the_prompt():
    assert leaks("Where is my parcel?", "Sort it.", "Other, as in: where is my parcel")


def test_the_held_out_share_is_about_right_and_only_grows_with_it():
    cases = numbered(2000)
    fifth, half = ({c.key for c in cases if is_held_out(c, share)} for share in (0.2, 0.5))
    assert 350 < len(fifth) < 450
    assert fifth < half


def test_twins_are_held_out_together_and_a_mark_overrules_the_share():
    assert all(is_held_out(c, 0.5) == is_held_out(case(f"{c.input.upper()}!"), 0.5) for c in numbered(50))
    assert (is_held_out(case("a", holdout=True), 0), is_held_out(case("a", holdout=False), 1)) == (True, False)
