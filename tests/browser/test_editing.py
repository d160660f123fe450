"""What only a browser shows: a click that leaves a field and the screen at once, and dialogs that stay open."""

from playwright.sync_api import expect

from tests.browser.driving import click, open_screen, sees, settle
from tests.browser.test_files import import_shop
from tests.browser.test_writing_tests import box

ARTICLES = [{"title": "Returns", "body": "Wait 30 days."}]


def open_returns(page):
    open_screen(page, "Knowledge")
    page.get_by_role("link", name="Returns").click()
    expect(box(page, "Title")).to_have_value("Returns")
    settle(page)


def write_returns(page, text):
    open_returns(page)
    box(page, "Text").fill(text)
    click(page, "Save")
    sees(page, f"· {text}")


def test_typed_instructions_outlast_try_it_until_they_are_discarded(dashboard):
    server, page = dashboard()
    page.goto(f"{server.url}/new_agent")
    page.get_by_text("One built here", exact=True).click()
    box(page, "Name").fill("Helper")
    click(page, "Create agent")
    sees(page, "No articles yet")
    open_screen(page, "Agent")
    box(page, "Instructions").fill("Be brief.")
    page.get_by_role("link", name="Try it").click()
    expect(page.get_by_role("heading", name="Playground")).to_be_visible()
    open_screen(page, "Agent")
    sees(page, "Not saved: Basics")
    page.reload()
    expect(box(page, "Instructions")).to_have_value("Be brief.")
    click(page, "Cancel")
    click(page, "Discard it")
    expect(box(page, "Instructions")).to_have_value("")
    settle(page)
    box(page, "Instructions").fill("Be kind.")
    click(page, "Save")
    sees(page, "version 2")
    expect(page.get_by_text("Not saved")).to_have_count(0)


def test_a_restore_stops_at_a_later_edit_and_no_stale_or_discarded_text_comes_back(dashboard):
    server, page = dashboard()
    import_shop(server, page, ARTICLES)
    write_returns(page, "Wait 14 days.")
    open_returns(page)
    open_screen(page, "Versions")
    page.get_by_role("button", name="Version 1").click()
    click(page, "Restore")
    sees(page, "back as in version 1")
    (other := page.context.new_page()).goto(page.url)
    write_returns(other, "Wait 7 days.")
    click(page, "Restore this version")
    sees(page, "Nothing was restored")
    click(page, "Cancel")
    settle(page)
    click(page, "Restore")
    click(page, "Restore this version")
    sees(page, "is restored")
    while "article=" not in page.url:
        page.go_back()
        settle(page)
    expect(box(page, "Text")).to_have_value("Wait 30 days.")
    box(page, "Text").fill("Oops")
    click(page, "Cancel")
    click(page, "Discard it")
    sees(page, "· Wait 30 days.")
    open_returns(page)
    expect(box(page, "Text")).to_have_value("Wait 30 days.")
