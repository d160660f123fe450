"""The import dialogs. Each is drawn by itself, because AppTest closes a dialog at the next click."""

import pytest
from streamlit.testing.v1 import AppTest

from core.files import write_agent_zip
from core.records.folder import AgentFolder
from core.workspace import agents, tests
from tests.pages.screen import Screen
from tests.support import asks

BOT = {
    "url": "https://live.example/chat",
    "headers": {"Authorization": "Bearer ${BOT_KEY}"},
    "body": {"text": "{message}"},
    "opening": {"url": "https://live.example/open"},
    "test_instance": True,
}


def _script(actor, agent):
    from pages.parts import agent_files, test_files

    if agent:
        test_files.import_tests(actor, agent)
    else:
        agent_files.import_agent(actor)


class Dialog(Screen):
    def __init__(self, actor, name, data, agent=None):
        self.app = AppTest.from_function(_script, args=(actor, agent), default_timeout=60)
        self.run().app.file_uploader[0].set_value((name, data, "text/plain"))
        self.run()

    def said(self, kind):
        return "\n".join(element.value for element in getattr(self.app, kind)).replace("\\", "").replace("\u2060", "")


def importing(actor, articles=(), tests=(), **settings):
    spec = {"settings": {"name": "shop", **settings}, "articles": articles}
    return Dialog(actor, "shop.zip", write_agent_zip(AgentFolder.parse({"spec": spec, "tests": tests})))


def test_a_zip_leads_with_where_it_sends_what(owner):
    action = {"name": "track", "method": "GET", "url": "https://shop.example/track?key=${SHOP_KEY}"}
    warned = importing(owner, kind="http", endpoint=BOT, actions=[action]).said("warning")
    for part in ("live.example/chat", "live.example/open", "BOT_KEY", "shop.example/track", "SHOP_KEY", "real tickets"):
        assert part in warned


def test_a_zip_counts_what_it_deletes_and_does_not_repeat_what_is_approved(owner, shop):
    shop(articles={f"Topic {number}": "Text" for number in range(8)}, kind="http", endpoint=BOT)
    warned = importing(owner, kind="http", endpoint=BOT).said("warning")
    assert "deletes 8 articles" in warned
    assert "live.example" not in warned


def test_an_editor_learns_before_importing_that_it_takes_an_admin(as_role):
    dialog = importing(as_role("editor"), kind="http", endpoint=BOT)
    assert "Only an admin" in dialog.said("warning")
    assert dialog.buttons == []


@pytest.mark.parametrize("as_zip", [False, True])
def test_an_import_does_not_overwrite_a_test_edited_after_its_preview(owner, shop, as_zip):
    agent = shop([asks("Window", must_say="30 days")])
    if as_zip:
        dialog = importing(owner, tests=[asks("Window", must_say="60 days")])
    else:
        dialog = Dialog(owner, "tests.csv", b"name,first_message,must_say\nWindow,Hello,60 days", agent.agent)
    [button] = dialog.buttons
    agent.add_tests(asks("Window", must_say="14 days"))
    dialog.click(button)
    assert tests.every(owner, agent.id)[0].test.must_say == ("14 days",)
    assert "Nothing was imported" in dialog.said("error")
    dialog.app.button[0].click().run()
    assert tests.every(owner, agent.id)[0].test.must_say == ("60 days",)


def test_a_zip_does_not_overwrite_an_article_edited_after_its_preview(owner, shop):
    agent = shop(articles={"Returns": "30 days."})
    dialog = importing(owner, [{"title": "Returns", "body": "60 days."}])
    agent.write("Returns", "14 days.")
    assert "Nothing was imported" in dialog.click("Update this agent").said("error")
    assert agents.spec(owner, agent.id).articles[0].body == "14 days."
