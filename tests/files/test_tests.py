import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.files import Upload, read_tests, write_tests
from core.records.errors import Invalid
from core.records.test import LABELS, Test
from core.records.text import clean

FORMATS = ["csv", "xlsx", "yaml", "json"]
AWKWARD = [*"=+-@'\",;:#•*|{[ \t\n\x0b\x85\u2028é😀a", "- ", "1. ", "2. ", "no", "null", "007", "1e3", "_x000D_", " #1"]

texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join) | st.text(max_size=12).map(clean)
filled = texts.filter(str.strip)
lists = st.lists(texts, max_size=3)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e18, 1e18) | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
tests = st.fixed_dictionaries(
    {"name": filled, "goal": filled, "success_criteria": st.lists(filled, min_size=1, max_size=3)},
    optional={
        **dict.fromkeys(["customer", "customer_note"], texts),
        **dict.fromkeys(["script", "must_say", "must_not_say", "must_use", "tool_order", "tags"], lists),
        **dict.fromkeys(["allow_read_only_actions", "check_facts"], st.booleans()),
        "max_turns": st.integers(1, 8),
        "max_reply_length": st.integers(1, 10**6),
        "pattern": st.sampled_from([r"^\d+ days$", "-?[a-z]"]),
        "expect_handoff": st.sampled_from(["none", "any", "agent", "out_of_scope"]),
        "tool_results": st.dictionaries(texts, json_values, max_size=2),
        "tool_failures": st.dictionaries(texts | st.just("orders"), texts, max_size=2),
    },
).map(Test.parse)


def read(text, name="tests.csv"):
    return read_tests(Upload(name, text.encode()))


@pytest.mark.parametrize("format", FORMATS)
@given(test=tests)
def test_a_written_test_reads_back_the_same(format, test):
    back = read_tests(Upload(f"tests.{format}", write_tests([test], format)))
    assert (back.tests, back.notices) == ((test,), ())


@pytest.mark.parametrize("format", FORMATS)
def test_signs_at_the_start_survive(format):
    lines = ["- a dash", "-b", "1. one", "=SUM(A1)"]
    test = Test.parse({"name": "=a", "customer": "+33 1", "goal": "@home", "success_criteria": lines, "tags": ["a, b"]})
    assert read_tests(Upload(f"t.{format}", write_tests([test], format))).tests == (test,)


@pytest.mark.parametrize("format", FORMATS)
def test_no_tests_is_a_file_too(format):
    assert read_tests(Upload(f"t.{format}", write_tests([], format))).tests == ()


def test_the_forms_labels_are_headers():
    assert read(";".join(LABELS.values())).notices == ()


def test_cells_are_read_as_people_type_them():
    [test] = read(
        "Name;Customer;Max Turns;Allow read-only actions;Must use;Must say;Expected handoff;Tool failures\n"
        "A;Zoé;4,0;Oui;orders, booking;-5%, today;Out of scope;orders: The shop is down"
    ).tests
    assert (test.max_turns, test.allow_read_only_actions, test.expect_handoff) == (4, True, "out_of_scope")
    assert (test.must_use, test.must_say) == (("orders", "booking"), ("-5%, today",))
    assert test.tool_failures == {"orders": "The shop is down"}


@pytest.mark.parametrize("cell", ["- One\n- Two", "•One\n\n• Two", "1. One\n2) Two", "* One\n-Two"])
def test_bullets_before_criteria_are_dropped(cell):
    assert read(f'name,goal,success_criteria\nA,B,"{cell}"').tests[0].success_criteria == ("One", "Two")


def test_a_name_wrapped_in_its_cell_is_one_line():
    wrapped = 'name,goal,must_say\n"Late \r\n\r\nparcel",B,x\n'
    assert read(wrapped).tests[0].name == "Late parcel"
    with pytest.raises(Invalid, match="Row 2 has the same name"):
        read(f"{wrapped}Late parcel,B,x")


def test_a_date_is_not_a_bullet():
    assert read("name,goal,must_say\nA,B,1. Mai").tests[0].must_say == ("1. Mai",)


def test_yaml_words_stay_text():
    [test] = read("tests:\n- name: 007\n  script: [no, 10:30]\n  must_say: 19.90", "t.yaml").tests
    assert (test.name, test.script, test.must_say) == ("007", ("no", "10:30"), ("19.90",))


def test_every_problem_is_named_with_its_row_and_column():
    with pytest.raises(Invalid, match=r"tests\.csv has 5 problems") as refusal:
        read("name,goal,must_say,max_turns\nA,g,x,\n\nB,g,,\n,g,x,many\na,g,x,12")
    assert refusal.value.fields == {
        "Row 4, Success criteria": "A test needs at least one criterion or rule check, or it could never fail.",
        "Row 5, Name": "This is required.",
        "Row 5, Max turns": 'This must be a whole number, not "many".',
        "Row 6, Max turns": "This must be less than or equal to 8.",
        "Row 6, Name": "Row 2 has the same name. Each test needs its own.",
    }


def test_a_criterion_that_excel_took_for_a_formula_is_refused():
    with pytest.raises(Invalid, match="Row 2, Success criteria: The spreadsheet took this text for a formula"):
        read("name,goal,success_criteria\nA,g,#NAME?")


def test_an_unknown_column_is_reported():
    assert read("name,goal,must_say,Owner\nA,g,x,Zoé").notices == ('tests.csv: the column "Owner" was not used.',)


def test_too_many_tests_are_refused():
    with pytest.raises(Invalid, match="1,001 tests: the limit is 1,000"):
        read("name\n" + "a\n" * 1001)


PROMPTFOO = """
description: Bikes
providers: [some-model]
defaultTest:
  provider: {id: 'promptfoo:simulated-user', config: {maxTurns: 10}}
tests:
  - vars: {instructions: You are Ana. You want a new saddle.}
  - description: Late parcel
    provider: {id: 'promptfoo:simulated-user', config: {maxTurns: 3}}
    vars: {order: 1042, instructions: 'Ask where order {{ order }} is.'}
    assert:
      - {type: llm-rubric, value: Apologises}
      - {type: not-icontains, value: refund}
      - {type: javascript, value: output.length > 3}
"""


def test_promptfoo_simulated_users_import_and_the_changes_are_told():
    file = read(PROMPTFOO, "config.yaml")
    bare, checked = file.tests
    assert (bare.name, bare.customer, bare.goal) == ("Bikes 1", "You are Ana.", "You want a new saddle.")
    assert (bare.max_turns, bare.tags, len(bare.success_criteria)) == (8, ("needs criteria",), 1)
    assert (checked.name, checked.goal, checked.max_turns) == ("Late parcel", "Ask where order 1042 is.", 3)
    assert (checked.success_criteria, checked.must_not_say, checked.tags) == (("Apologises",), ("refund",), ())
    for told in ("lowered to 8", '"javascript"', "1 test had nothing to check"):
        assert told in " ".join(file.notices)


@pytest.mark.parametrize("encode", [json.dumps, list])
def test_deepeval_conversation_goldens_import(encode):
    turns = [{"role": "assistant", "content": "Hello"}, {"role": "user", "content": "My bell broke"}]
    golden = {"scenario": "Replace a bell", "expected_outcome": "Offers one", "user_description": "A courier"}
    file = read(json.dumps([{**golden, "turns": encode(turns), "name": None, "comments": "Old"}]), "g.json")
    assert file.tests[0].model_dump(exclude_defaults=True) == {
        "name": "Scenario 1",
        "customer": "A courier",
        "goal": "Replace a bell",
        "success_criteria": ("Offers one",),
        "first_message": "My bell broke",
    }
    assert 'the column "comments" was not used' in file.notices[-1]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "body,__expected\nHi,contains:a", "promptfoo table for single prompts"),
        ("a.csv", "input,expected_output,name\nHi,Hello,A", "DeepEval goldens for single answers"),
        ("a.yaml", "prompts: [a]\ntests:\n- vars: {body: Hi}", "does not hold the instructions"),
        ("a.yaml", "prompts: [a]\ntests: file://cases.csv", "copy their tests into it"),
        ("a.convo.txt", "greeting\n\n#me\nHi\n\n#bot\nHello", "Botium conversation"),
    ],
)
def test_other_tools_files_are_explained(name, text, cause):
    with pytest.raises(Invalid, match=cause):
        read(text, name)


@pytest.mark.parametrize("nothing", ["null", "Null", "~", ""])
def test_null_in_yaml_is_an_empty_field_and_not_a_word(nothing):
    blank = "".join(f"  {field}: {nothing}\n" for field in ("script", "must_say", "tags", "max_turns", "goal"))
    [test] = read_tests(
        Upload("t.yaml", f"- name: a\n  first_message: Hi\n  must_not_say: [null]\n{blank}".encode())
    ).tests
    assert test == Test(name="a", first_message="Hi", must_not_say="null")


def test_an_unquoted_price_in_json_keeps_its_digits():
    written = b'[{"name":"P","script":"Price?","must_say":[19.90],"must_not_say":5.10,"tool_results":{"a":1.50}}]'
    [test] = read_tests(Upload("tests.json", written)).tests
    assert (test.must_say, test.must_not_say) == (("19.90",), ("5.10",))
    assert test.as_json()["tool_results"] == {"a": 1.5}
