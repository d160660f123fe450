from hypothesis import given
from hypothesis import strategies as st

from core.knowledge.passages import LONGEST, Part, cut

PARAGRAPH = "Parcels leave our workshop on working days. " * 12


def test_an_ordinary_article_stays_whole():
    body = f"## Costs\n\n{PARAGRAPH}\n\n## Times\n\n{PARAGRAPH}"
    assert cut(body) == [Part("", body)]


def test_a_long_article_is_cut_between_paragraphs():
    paragraphs = [f"Zone {number}: {PARAGRAPH}".strip() for number in range(7)]
    parts = cut("\n\n".join(paragraphs))
    assert len(parts) > 1
    assert [paragraph for part in parts for paragraph in part.text.split("\n\n")] == paragraphs


def test_one_long_paragraph_is_cut_between_sentences_and_leaves_no_stub():
    parts = cut(PARAGRAPH * 3)
    assert len(parts) == 2
    assert all(part.text.endswith("days.") and len(part.text) > 400 for part in parts)


def test_each_passage_starts_with_its_section_heading():
    parts = cut(f"Welcome.\n\n# Delivery\n## Abroad\n{PARAGRAPH * 4}\n\n## Returns\n\nWithin 30 days.")
    assert [part.heading for part in parts] == ["", "Delivery\nAbroad", "Delivery\nAbroad", "Returns"]
    assert parts[-1].text == "Returns\n\nWithin 30 days."


def test_a_list_stays_with_the_line_that_introduces_it():
    body = f"{PARAGRAPH.strip()}\n\n{PARAGRAPH}You need:\n\n- your receipt {PARAGRAPH}"
    assert any("You need:\n\n- your receipt" in part.text for part in cut(body))


def test_editing_one_section_leaves_the_others_passages_alone():
    rest = f"## Returns\n{PARAGRAPH * 5}"
    assert cut(f"## Costs\nFree.\n{rest}")[1:] == cut(f"## Costs\n{PARAGRAPH}\n{rest}")[1:]


@given(st.lists(st.sampled_from(["a" * 170, "語" * 900, " ", "\n", "\n\n", ". ", ":", "\n## "]), max_size=60))
def test_nothing_is_lost_and_no_passage_is_much_too_long(bits):
    body = "".join(bits).strip()
    parts = cut(body)
    assert all(len(part.text) <= LONGEST + len(part.heading) + 2 for part in parts)
    assert all(sum(part.text.count(letter) for part in parts) >= body.count(letter) for letter in "a語")
