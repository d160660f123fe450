import pytest
from streamlit.testing.v1 import AppTest

from core.files import read_agent_folder
from core.records.base import now
from core.records.chat import Message
from core.records.errors import Invalid
from core.workspace import agents, handoffs, secrets, tests
from tests.fakes.provider import failure, in_turn
from tests.fakes.recorder import Recorder
from tests.support import ROOT, asks

STATEMENT = "This is a test instance, and nothing that it does is real"
BOT = {
    "url": "https://bot.example/chat",
    "headers": {"Authorization": "Bearer ${BOT}"},
    "body": {"input": {"text": "{message}"}, "n": 1},
    "opening": {"url": "https://bot.example/open", "body": {}},
    "reply": "answer",
    "test_instance": True,
}


def press(screen, key_ends_with):
    next(button for button in screen.app.button if (button.key or "").endswith(key_ends_with)).click()
    return screen.run()


@pytest.mark.parametrize("role", ["editor", "admin"])
def test_saving_each_form_untouched_changes_nothing(screen, owner, as_role, shop, role):
    sample = agents.create(owner, read_agent_folder(ROOT / "data" / "sample-shop").spec)
    shown = screen(as_role(role), "agent", agent=sample.id)
    for label in ("Save", "Save tools", "Save name and cap"):
        assert "Nothing had changed" in shown.click(label).app.toast[0].value
    opened = {"refund_order": "action", "add_to_basket": "action", "warranty_claim": "form", "refund": "procedure"}
    for name, noun in opened.items():
        button = next(b for b in shown.app.button if (b.key or "").startswith("open-") and b.key.endswith(name))
        assert "Nothing had changed" in press(shown, button.key).click(f"Save {noun}").app.toast[0].value
    outside = screen(as_role(role), "agent", agent=shop(kind="http", endpoint=BOT).id)
    assert "Nothing had changed" in outside.click("Save connection").app.toast[0].value


def test_a_save_keeps_what_someone_else_changed_meanwhile(screen, owner, shop):
    agent = shop(temperature=0.5)
    form = screen(owner, "agent", agent=agent.id).fill("Instructions", "Be brief.").fill("Temperature", None)
    agent.set(guardrails=["Be kind."])
    form.click("Save")
    saved = agent.agent.settings
    assert (saved.instructions, saved.guardrails, saved.temperature) == ("Be brief.", ("Be kind.",), None)


def typed_in(form, label):
    return next(box.value for box in [*form.app.text_input, *form.app.text_area] if box.label == label)


def test_typed_settings_outlast_a_reload_marked_as_unsaved_and_are_their_writers_alone(screen, owner, as_role, shop):
    agent = shop(instructions="Be kind.", actions=[{"name": "refund"}])
    form = screen(owner, "agent", agent=agent.id).click("Edit")
    assert "Not saved" not in form.text
    form.fill("Instructions", "Be brief.").fill("What it does", "Refunds.").fill("Name", "Helper").run()
    assert typed_in(screen(as_role("editor"), "agent", agent=agent.id), "Instructions") == "Be kind."
    again = screen(owner, "agent", agent=agent.id)
    assert "Not saved: Basics, Tools and Manage" in again.text
    assert "Not saved" not in again.click("Save").click("Save action").click("Save name and cap").text
    saved = agent.agent.settings
    assert (saved.instructions, saved.actions[0].description, saved.name) == ("Be brief.", "Refunds.", "Helper")


def test_a_typed_connection_outlasts_a_reload_without_the_statement_about_the_old_address(screen, owner, shop):
    agent = shop(kind="http", endpoint=BOT)
    screen(owner, "agent", agent=agent.id).fill("Bot's address", "https://live.example/chat").run()
    screen(owner, "agent", agent=agent.id).click("Save connection")
    saved = agent.agent.settings.endpoint
    assert (saved.url, saved.test_instance) == ("https://live.example/chat", False)


def test_an_untouched_form_follows_the_saved_settings(screen, owner, shop):
    agent = shop(instructions="Be kind.")
    form = screen(owner, "agent", agent=agent.id).fill("Instructions", "Oops").run()
    form.fill("Instructions", "Be kind.").run()
    agent.set(instructions="Be brief.")
    assert typed_in(form.run(), "Instructions") == "Be brief."


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Be brief."), ("Keep theirs", "Be formal.")])
def test_a_conflict_shows_their_text_until_one_is_chosen_and_the_rest_is_saved(screen, owner, shop, choice, kept):
    agent = shop()
    form = screen(owner, "agent", agent=agent.id).fill("Instructions", "Be brief.").fill("Guardrails", "No refunds")
    agent.set(instructions="Be formal.", language="fr")
    assert "formal" in form.click("Save").run().text
    assert "Save" not in form.buttons
    assert typed_in(form.click(choice), "Instructions") == kept
    saved = agent.agent.settings
    assert (saved.instructions, saved.guardrails, saved.language) == (kept, ("No refunds",), "fr")


def test_two_people_conflict_only_over_the_same_action(screen, owner, shop):
    agent = shop(actions=[{"name": "refund"}])
    form = screen(owner, "agent", agent=agent.id).click("Edit").fill("What it does", "Mine")
    agent.set(actions=[{"name": "track"}, {"name": "refund"}])
    form.click("Save action")
    assert [action.description for action in agent.agent.settings.actions] == ["", "Mine"]
    form.click("Edit").fill("What it does", "Mine too")
    agent.set(actions=[{"name": "track", "description": "Theirs"}, {"name": "refund", "description": "Also theirs"}])
    assert "Theirs" in form.click("Save action").text
    form.click("Keep mine")
    assert [action.description for action in agent.agent.settings.actions] == ["Mine too", "Also theirs"]


def test_deleting_an_agent_says_what_goes_from_its_inbox(screen, owner, shop):
    agent = shop()
    chat = (Message(role="customer", text="Hello"),)
    details = {"agent_id": agent.id, "source": "playground", "started_at": now()}
    handoffs.keep(owner.db, agent.id, [handoffs.as_saved(chat_id, chat, details) for chat_id in "ab"])
    asked = screen(owner, "agent", agent=agent.id).click("Delete this agent")
    assert any("2 saved chats" in said.value for said in asked.app.markdown)


def test_an_action_is_written_without_json_and_a_typed_key_is_refused(screen, owner, shop):
    agent = shop()
    form = screen(owner, "agent", agent=agent.id).click("Add an action").click("Add a parameter")
    form.fill("Action's name", "refund").fill("Address", "https://shop.example/{order}").fill("Parameter", "order")
    form.fill("Result in tests", "It is pending.").fill("Headers", "Authorization: Bearer abc123456")
    assert "holds a key" in form.click("Save action").text
    form.fill("Headers", "Authorization: Bearer ${SHOP}").click("Save action")
    [action] = agent.agent.settings.actions
    assert (list(action.parameters), action.test_result) == (["order"], "It is pending.")


def test_a_jump_follows_its_step_when_another_is_removed(screen, owner, shop):
    steps = [{"say": "Hello"}, {"branch": "it is old", "go_to": 4}, {"ask": "why"}, {"hand_off": "Old"}]
    agent = shop(procedures=[{"name": "refund", "trigger": "Refunds", "steps": steps}])
    screen(owner, "agent", agent=agent.id).click("Edit").click(":material/delete:").click("Save procedure")
    assert [step.go_to for step in agent.agent.settings.procedures[0].steps] == [3, None, None]


def test_a_new_address_clears_the_statement(screen, owner, shop):
    agent = shop(kind="http", endpoint=BOT)
    form = screen(owner, "agent", agent=agent.id).fill("Bot's address", "https://live.example/chat")
    assert "cannot be tested until" in form.click("Save connection").text
    assert not agent.agent.settings.endpoint.test_instance
    form.fill(STATEMENT, True).click("Save connection")
    assert agent.agent.settings.endpoint.test_instance


def test_restoring_says_which_address_it_brings_back(screen, owner, shop):
    agent = shop(kind="http", endpoint=BOT)
    agent.set(endpoint={**BOT, "url": "https://staging.example/chat"})
    asked = screen(owner, "versions", agent=agent.id, version="1").click("Restore")
    assert any("bot.example/chat" in said.value.replace("\\", "") for said in asked.app.markdown)


def test_a_viewer_gets_no_editing_controls(screen, as_role, shop):
    shown = screen(as_role("viewer"), "agent", agent=shop(actions=[{"name": "refund"}]).id).click("View")
    assert [button.label for button in shown.app.main.button] == ["Close"]
    assert all(field.disabled for field in [*shown.app.main.text_input, *shown.app.main.text_area])


def test_an_editor_builds_an_agent_here_but_cannot_connect_one(screen, as_role):
    form = screen(editor := as_role("editor"), "new_agent")
    form.app.radio[0].set_value("My existing bot")
    assert "An admin connects it" in form.run().text
    form.app.radio[0].set_value("One built here")
    form.run().fill("Name", "Helper").click("Create agent")
    assert [agent.name for agent in agents.every(editor)] == ["Helper"]


def test_a_saved_secret_leaves_the_page(owner, workspace):
    def script(actor):
        from pages.parts import settings_secrets

        settings_secrets.draw(actor)

    app = AppTest.from_function(script, args=(owner,)).run()
    app.text_input[0].set_value("SHOP")
    app.text_input[1].set_value("abc123456")
    app.button[0].click().run()
    assert (secrets.readable(workspace), app.text_input[1].value) == ({"SHOP": "abc123456"}, "")


def test_the_playground_keeps_a_message_that_got_no_answer_and_saves_a_chat_as_a_test(screen, owner, shop, connected):
    connected.on["agent"] = in_turn(failure(400), "Within 30 days.")
    shown = screen(owner, "playground", agent=shop().id)
    shown.app.chat_input[0].set_value("How long?")
    assert "refused the request (400)" in shown.run().text
    assert shown.app.chat_input[0].proto.value == "How long?"
    shown.app.chat_input[0].set_value("How long?")
    assert "Within 30 days." in shown.run().text
    typed = {field.label: field.value for field in shown.click("Save as test").app.text_area}
    assert typed["Exact messages"] == "How long?"


def test_a_failed_result_opens_in_the_playground_and_is_asked_again_after_an_edit(screen, owner, shop):
    articles = {"Returns": "Returns take 14 days."}
    agent = shop([asks("Window", "Returns?", must_say="30 days")], articles, kind="faq")
    [test] = agent.run().tests
    shown = screen(owner, "playground", agent=agent.id, result=test.repeats[0].id)
    assert "14 days" in shown.text
    agent.write("Returns", "Returns take 30 days.")
    assert "30 days" in shown.click("Ask again").text and "14 days" not in shown.text


def test_a_second_tab_shows_what_was_typed_in_the_first_and_does_not_undo_it(screen, owner, shop):
    agent = shop()
    first = screen(owner, "agent", agent=agent.id).fill("Instructions", "Be brief.").run()
    second = screen(owner, "agent", agent=agent.id)
    first.fill("Instructions", "Be brief and kind.").run()
    second.run().click("Save")
    assert agent.agent.settings.instructions == "Be brief and kind."


def test_coming_back_after_a_test_message_keeps_the_reply_field(screen, owner, shop):
    with Recorder() as bot:
        bot.answer = {"answer": "The likelier reply.", "ours": "Hi"}
        agent = shop(
            kind="http", endpoint={"url": bot.address, "body": BOT["body"], "reply": "ours", "test_instance": True}
        )
        typed = screen(owner, "agent", agent=agent.id).fill("Names of its tools", "refund")
        assert "Which of these is the reply?" in typed.click("Send a test message").text
    screen(owner, "agent", agent=agent.id).click("Save connection")
    assert (agent.agent.settings.endpoint.reply, agent.agent.settings.endpoint.tool_names) == ("ours", ("refund",))


TOOLS = {
    "tools": ["orders", "booking"],
    "actions": [{"name": "pay_back"}],
    "forms": [{"name": "claim", "title": "Claim", "fields": ["Order"]}],
}
REFUND = {"name": "refund", "trigger": "Refunds", "steps": [{"act": "orders"}, {"act": "pay_back"}, {"act": "claim"}]}


def rename(shown, agent, noun, old, new):
    press(shown, f"open-{noun}s/{agent.id}-{old}")
    return shown.fill(f"{noun.capitalize()}'s name", new).click(f"Save {noun}")


def switch_off(shown, tool):
    next(box for box in shown.app.checkbox if f"({tool})" in box.label).uncheck()
    return shown.click("Save tools")


def acts(agent):
    return [step.act for step in agent.agent.settings.procedures[0].steps]


@pytest.mark.parametrize(("noun", "name"), [("action", "pay_back"), ("form", "claim"), ("procedure", "refund")])
def test_a_rename_names_the_tests_that_it_breaks_and_leaves_them_alone(screen, owner, shop, noun, name):
    agent = shop([asks("Broken", must_use=name), asks("Fine", must_use="Orders")], **TOOLS, procedures=[REFUND])
    before, shown = tests.every(owner, agent.id), screen(owner, "agent", agent=agent.id)
    assert "cannot pass" not in shown.text
    assert "Broken" in rename(shown, agent, noun, name, "other").app.toast[0].value
    assert f'no tool named "{name}", so the test "Broken" cannot pass' in screen(owner, "agent", agent=agent.id).text
    assert tests.every(owner, agent.id) == before
    assert "cannot pass" not in rename(shown, agent, noun, "other", name).text


def test_switching_a_tool_off_names_tests_wherever_they_name_it_and_a_search_finds_them(screen, owner, shop):
    ways = [{field: "orders"} for field in ("must_use", "must_not_use", "tool_order")]
    ways += [{field: {"orders": "Late"}} for field in ("tool_results", "tool_failures", "tool_results")]
    agent = shop([asks(f"T{n}", must_say="x", **way) for n, way in enumerate(ways)], **TOOLS)
    shown = switch_off(screen(owner, "agent", agent=agent.id), "orders")
    assert 'the tests "T0", "T1", "T2", "T3", "T4" and 1 more cannot pass' in shown.text
    assert len(tests.search(owner, agent.id, "orders")) == 6
    assert "cannot pass" not in shown.fill("Instructions", "Be brief.").click("Save").app.toast[0].value


@pytest.mark.parametrize("reports", [{}, {"tools": "calls"}])
def test_a_bot_whose_tools_are_not_listed_is_not_said_to_lack_one(owner, shop, reports):
    agent = shop([asks("Refund", must_use="refund")], kind="http", endpoint=BOT | reports)
    assert tests.naming_missing_tools(owner, agent.id) == {}


def test_a_rename_carries_into_steps_even_those_being_edited(screen, owner, shop):
    agent = shop(**TOOLS, procedures=[REFUND])
    shown = rename(screen(owner, "agent", agent=agent.id), agent, "form", "claim", "warranty")
    assert acts(agent) == ["orders", "pay_back", "warranty"]
    press(shown, f"open-procedures/{agent.id}-refund").fill("When to follow it", "Money back").run()
    rename(shown, agent, "action", "pay_back", "repay").click("Save procedure")
    assert acts(agent) == ["orders", "repay", "warranty"]
    assert agent.agent.settings.procedures[0].trigger == "Money back"


@pytest.mark.parametrize(("setting", "step"), [("actions", 2), ("forms", 3)])
def test_removing_what_a_step_uses_says_to_change_that_step_first(owner, shop, setting, step):
    agent = shop(**TOOLS, procedures=[REFUND])
    with pytest.raises(Invalid, match=rf'used by step {step} of the procedure "refund"\. Change that step first'):
        agents.save_item(owner, agent.id, setting, getattr(agent.agent.settings, setting)[0], None)


def test_a_built_in_tool_can_be_switched_off_once_its_step_is_changed(screen, owner, shop):
    agent = shop(**TOOLS, procedures=[REFUND])
    shown = switch_off(screen(owner, "agent", agent=agent.id), "orders")
    assert '"orders" is used by step 1 of the procedure "refund". Change that step first' in shown.text
    press(shown, f"open-procedures/{agent.id}-refund").fill("Tool", "booking").click("Save procedure")
    shown.click("Save tools")
    assert (agent.agent.settings.tools, acts(agent)[0]) == (("booking",), "booking")


def test_an_unsaved_step_keeps_a_tool_that_has_gone_and_is_refused(screen, owner, shop):
    agent = shop(**TOOLS, procedures=[REFUND])
    shown = press(screen(owner, "agent", agent=agent.id), f"open-procedures/{agent.id}-refund")
    switch_off(shown.fill("Tool", "booking").run(), "booking")
    assert 'uses "booking", but the agent has no such tool' in shown.click("Save procedure").text
