from hypothesis import example, given
from hypothesis import strategies as st

from core.authoring.tool_lines import as_lines, from_lines

TEXT = st.text(st.characters(exclude_characters="\x00", exclude_categories=["Cs"]))
SIMPLE = TEXT | st.integers() | st.booleans() | st.none()


@given(st.recursive(SIMPLE, lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=5))
@example("1042")
@example('"Late"')
@example("a\u2028b: c")
def test_any_result_reads_back_exactly(said):
    stated = {"orders": said, "booking": "Full"}
    assert from_lines(as_lines(stated, "tool_results"), "tool_results") == stated


def test_what_a_person_types_stays_text():
    assert from_lines("orders: 1.10\nbooking: [full", "tool_results") == {"orders": "1.10", "booking": "[full"}
    assert from_lines("orders: 503", "tool_failures") == {"orders": "503"}
