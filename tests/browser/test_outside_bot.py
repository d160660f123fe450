from playwright.sync_api import expect

from tests.browser.driving import click, open_screen, sees, settle
from tests.fakes.recorder import Recorder

KEY = "abcd1234efgh"


def answer(received):
    said = "You have 30 days." if "return" in received.body["text"] else "Hello from the bot."
    return {"debug": f"You signed in with {received.headers['Authorization']}", "data": {"said": said}}


def connect(page, address):
    page.get_by_text("My existing bot", exact=True).click()
    page.get_by_label("Name", exact=True).fill("Website bot")
    page.get_by_role("textbox", name="curl example").fill(
        f"""curl {address}/chat -H 'Authorization: Bearer {KEY}' -d '{{"session": "1", "text": "Hi"}}'"""
    )
    click(page, "Fill in the form")
    sees(page, "saved as the secret WEBSITE_BOT_TOKEN")
    settle(page)


def test_a_bot_is_connected_through_the_form_and_tested(dashboard):
    server, page = dashboard()
    with Recorder(answer) as bot:
        page.goto(f"{server.url}/new_agent")
        connect(page, bot.address)
        click(page, "Send a test message")
        sees(page, "An admin must first tick")
        assert bot.received == []

        page.get_by_text("This is a test instance, and").click()
        settle(page)
        click(page, "Send a test message")
        page.get_by_role("radiogroup").get_by_text("Hello from the bot.").click()
        expect(page.get_by_role("textbox", name="Reply field")).to_have_value("data.said")
        assert KEY not in page.content()
        click(page, "Create agent")
        sees(page, "Now give it a test")
        settle(page)

        open_screen(page, "Playground")
        page.get_by_placeholder("Write as the customer").fill("Can I return it?")
        page.keyboard.press("Enter")
        sees(page, "You have 30 days.")
        click(page, "Save as test")
        page.get_by_role("textbox", name="Must say").fill("30 days")
        click(page, "Save")
        sees(page, 'Saved "Can I return it?"')
        settle(page)

        open_screen(page, "Results")
        click(page, "Run all")
        sees(page, "1 of 1")

    assert len({each.body["session"] for each in bot.received}) == len(bot.received) == 3
    headers = {(each.headers["Authorization"], each.headers["X-Rehearsal-Test"]) for each in bot.received}
    assert headers == {(f"Bearer {KEY}", "1")}
