import json
from datetime import UTC, datetime

import pytest

from core.files import Upload, read_chats, read_pasted_chat
from core.records.errors import Invalid


def chats(text, name="chats.csv"):
    return read_chats(Upload(name, text.encode()))


def said(chat):
    return [(message.role, message.text) for message in chat.transcript]


def call(id, name, arguments):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def test_tool_calls_and_results_join_the_agents_reply():
    messages = [
        {"role": "system", "content": "Be kind."},
        {"role": "user", "content": [{"type": "text", "text": "Where is 12?"}]},
        {
            "role": "assistant",
            "content": "One moment.",
            "tool_calls": [call("a", "find", '{"n": 12}'), call("b", "ping", "{")],
        },
        {"role": "tool", "tool_call_id": "b", "content": "pong"},
        {"role": "tool", "tool_call_id": "a", "content": '{"late": true}'},
        {"role": "assistant", "content": "It is late."},
        {"role": "user", "content": "A person, please."},
        {"role": "assistant", "content": None, "tool_calls": [call("c", "transfer", "")]},
    ]
    line = {"id": 7, "customer_id": "u1", "assertions": [{"text": "Kind", "met": True}], "messages": messages}
    [chat] = chats("\n" + json.dumps(line), "chats.jsonl")
    assert said(chat) == [
        ("customer", "Where is 12?"),
        ("agent", "One moment.\n\nIt is late."),
        ("customer", "A person, please."),
        ("agent", ""),
    ]
    assert [(tool.name, tool.arguments, tool.result) for tool in chat.transcript[1].tools] == [
        ("find", {"n": 12}, {"late": True}),
        ("ping", {"arguments": "{"}, "pong"),
    ]
    assert (chat.id, chat.customer_id, chat.place) == ("7", "u1", "Line 2")
    assert chat.extras["assertions"] == line["assertions"]


def test_a_table_of_messages_is_grouped_by_chat_and_ordered_by_time():
    first, second = chats(
        "Conversation ID;Speaker;Message;User ID;Created at\n"
        "1;Bot;Hello;;2026-03-14 10:01\n2;Client;Bonjour;u2;2026-03-14 10:02\n"
        "1;end_user;Hi;u1;2026-03-14 10:00\n1;system;Closed;;2026-03-14 10:05"
    )
    assert (said(first), first.customer_id) == ([("customer", "Hi"), ("agent", "Hello")], "u1")
    assert (first.at, second.id) == (datetime(2026, 3, 14, 10, tzinfo=UTC), "2")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("02/03/2026 12:00", "14/03/2026 12:00"),
        ("03/02/2026 12:00 PM", "03/14/2026 12:00 PM"),
        ("02.03.2026 12:00", ""),
        ("2 Mar 2026 12:00", ""),
        ("2026-03-02T13:00+01:00", ""),
        ("46083.5", "1772452800"),
    ],
)
def test_dates_are_read_the_way_their_column_writes_them(first, second):
    read = chats(f"chat,role,text,time\n1,user,a,{first}\n2,user,b,{second}")
    assert read[0].at == datetime(2026, 3, 2, 12, tzinfo=UTC)


def test_an_id_on_a_chats_first_row_only():
    assert [len(chat.transcript) for chat in chats("chat,role,text\n1,user,a\n,bot,b\n2,user,c")] == [2, 1]


def test_a_table_with_a_whole_chat_in_a_cell():
    [chat] = chats('id,transcript\n1,"Customer: Hi\nAgent: Hello"')
    assert said(chat) == [("customer", "Hi"), ("agent", "Hello")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "role,text\nuser,Hi\nZoé,Hello", 'Row 3, role: This must be customer or agent, not "Zoé"'),
        ("a.csv", "who knows,what\na,b", 'needs a column named "role" and "text"'),
        ("a.jsonl", '{"messages": [{"content": "Hi"}]}', 'Line 1: Message 1 must have a "role"'),
        ("a.jsonl", '{"messages": []}', "must be a list of messages"),
        ("a.csv", "role,text,time\nuser,Hi,01/02/2026", "Row 2, time: .* the day could be the month"),
        ("a.csv", "role,text,time\nuser,Hi,soon", "cannot be read as a date"),
        ("a.csv", "role,text\nuser,", "holds no messages"),
        ("a.jsonl", "", "holds no chats"),
        ("a.txt", "just a few words about nothing", "Start each one with who wrote it"),
    ],
)
def test_unreadable_chats_name_their_cause(name, text, cause):
    with pytest.raises(Invalid, match=cause):
        chats(text, name)


@pytest.mark.parametrize(
    ("customer", "agent"),
    [
        ("Customer: ", "Agent: "),
        ("USER:", "assistant:"),
        ("Client\u00a0: ", "Conseillère : "),
        ("**Customer:** ", "**Customer service**: "),
        ("[10:32] Visitor 4821: ", "[10:33] Bot: "),
        ("(10:32:01 AM) Ana Ruiz: ", "(10:32:09 AM) Tom: "),
        ("14/03/2026, 10:32 - Jean de Vries: ", "14/03/2026, 10:33 - Élise: "),
        ("Ana (10:32): ", "Tom (support): "),
        ("Ana 10:32 AM\n", "Tom 10:33 AM\n"),
        ("Customer\n", "Agent\n"),
        ("[Customer] ", "[Agent] "),
        ("Customer - ", "Agent - "),
        ("Q: ", "A: "),
        ("ana: ", "Agent: "),
    ],
)
def test_a_pasted_chat_in_its_usual_forms(customer, agent):
    question, answer = ("It is late.\nOrder: 1042\nThanks", "Look here: https://shop.example\nhttps://shop.example/a")
    chat = read_pasted_chat(f"{customer}{question}\r\n\r\n{agent}{answer}\n{customer}Merci !")
    assert said(chat) == [("customer", question), ("agent", answer), ("customer", "Merci !")]


def test_whoever_offers_help_is_the_agent_unless_a_person_says_otherwise():
    text = "Élise : Bonjour, comment puis-je vous aider ?\nJean : Mon colis."
    assert read_pasted_chat(text).speakers == {"Élise": "agent", "Jean": "customer"}
    assert read_pasted_chat(text, customer="Élise").speakers == {"Élise": "customer", "Jean": "agent"}


def test_a_person_who_takes_over_from_the_bot_is_an_agent():
    chat = read_pasted_chat("Customer: Help\nBot: Wait\nTom: Hello\nCustomer: At last\nTom: Sorry")
    assert [role for role, _ in said(chat)] == ["customer", "agent", "agent", "customer", "agent"]


def test_a_chat_belongs_to_its_customer_even_if_the_agent_writes_first():
    [chat] = chats("chat,role,text,user id\n1,agent,Welcome,bot\n1,customer,Hi,u-7")
    assert chat.customer_id == "u-7"


def test_a_null_customer_in_yaml_is_nobody():
    [chat] = chats("- customer_id: null\n  messages: [{role: user, content: Hi}]", "chats.yaml")
    assert chat.customer_id == ""


@pytest.mark.parametrize("time", ["3", "Monday", "March 3", "2026-03-01 10:00 CST"])
def test_a_time_that_would_have_to_be_guessed_is_refused(time):
    with pytest.raises(Invalid, match="cannot be read as a date"):
        chats(f"role,text,time\ncustomer,Hi,{time}")


@pytest.mark.parametrize(
    "time", ["1772359200.5", "1 March 2026 10:00", "1 Mar 2026 10:00 GMT", "1 Mar 2026 11:00 +0100"]
)
def test_one_moment_in_several_forms(time):
    assert chats(f"role,text,time\ncustomer,Hi,{time}")[0].at == datetime(2026, 3, 1, 10, tzinfo=UTC)
