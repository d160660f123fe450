import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.records.outcome import Tally
from core.records.text import clean, fold, has_phrase


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("Le Délai de 30\u00a0jours", "délai de 30 jours", True),
        ("It’s **30** days.", "it's 30 days", True),
        ("Un cœur", "coeur", True),
        ("STRASSE", "Straße", True),
        ("返品は30日以内です", "30日", True),
        ("It costs €30.00", "€30", True),
        ("130 days", "30 days", False),
        ("2.5 days", "5 days", False),
        ("It costs €4.90", "€4", False),
        ("A freezer", "free", False),
        ("A freezer, for free", "free", True),
        ("返品は130日以内です", "30日", False),
        ("かき", "がき", False),
    ],
)
def test_phrases_match_as_whole_words(text, phrase, found):
    assert has_phrase(text, phrase) is found


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_can_be_stored_once_cleaned(text):
    assert b"\0" not in clean(text).encode()


@given(st.text())
def test_a_text_holds_itself(text):
    assert has_phrase(text, text) == bool(fold(text))


@pytest.mark.parametrize(
    ("tally", "sentence"),
    [
        (Tally(passed=8, failed=2), "80% passed, 8 of 10"),
        (Tally(passed=1, errors=9), "1 of 1 judged passed, 9 errors"),
        (Tally(passed=999, failed=1), "99% passed, 999 of 1,000"),
        (Tally(passed=1, failed=1, overrides=1), "50% passed, 1 of 2 (includes 1 override)"),
    ],
)
def test_a_pass_rate_always_shows_its_counts(tally, sentence):
    assert tally.sentence == sentence
