"""Where a screen opens, and what is still there on coming back to it."""

import re

from playwright.sync_api import expect

from tests.browser.driving import button, click, open_screen, sees, settle
from tests.browser.test_writing_tests import box


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


def scroll_down(page):
    page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, main.scrollHeight)")
    assert scrolled(page) > 0


def row(page, name):
    return page.locator('[class*="st-key-row-"]').filter(has=page.get_by_text(name, exact=True))


def names(page):
    return page.locator('[class*="st-key-row-"] strong').all_inner_texts()


def test_a_screen_opens_at_its_top_and_stays_put_when_drawn_again(dashboard):
    _, page = dashboard()
    page.set_viewport_size({"width": 1366, "height": 560})
    open_screen(page, "Knowledge")
    scroll_down(page)
    open_screen(page, "Tests")
    assert scrolled(page) == 0

    scroll_down(page)
    page.get_by_role("link", name="Pass").last.click()
    expect(page).to_have_url(re.compile("/result"))
    settle(page)
    assert scrolled(page) == 0

    open_screen(page, "Tests")
    scroll_down(page)
    button(page, "Edit").last.click()
    sees(page, "Edit test")
    settle(page)
    assert scrolled(page) == 0

    box(page, "Must say").fill("anything")
    scroll_down(page)
    before = scrolled(page)
    box(page, "Must say").blur()
    page.wait_for_timeout(500)
    settle(page)
    assert scrolled(page) == before

    open_screen(page, "Overview")
    open_screen(page, "Tests")
    assert scrolled(page) == 0


def test_an_edited_test_keeps_its_place_and_a_copy_comes_beside_it(dashboard):
    _, page = dashboard()
    open_screen(page, "Tests")
    before = names(page)
    click(row(page, name := before[-3]), "Edit")
    box(page, "Must say").fill("anything")
    click(page, "Save")
    sees(page, f'Saved "{name}"')
    settle(page)
    assert names(page) == before
    expect(row(page, name)).to_be_in_viewport(ratio=1)

    click(row(page, name), "More")
    page.get_by_text("Duplicate").click()
    expect(row(page, f"{name} (copy)")).to_be_in_viewport(ratio=1)
    settle(page)
    assert names(page) == [*before[:-2], f"{name} (copy)", *before[-2:]]

    box(page, "Search").fill("return")
    box(page, "Search").press("Enter")
    expect(row(page, "Free shipping")).to_have_count(0)
    settle(page)
    click(page, "Edit")
    click(page, "Cancel")
    expect(box(page, "Search")).to_have_value("return")

    settle(page)
    page.set_viewport_size({"width": 1366, "height": 480})
    found = names(page)
    for original in (found[-1], f"{found[-1]} (copy)"):
        click(row(page, original), "More")
        page.get_by_text("Duplicate").click()
        expect(row(page, f"{original} (copy)")).to_be_in_viewport(ratio=0.9)
        settle(page)
        found.append(f"{original} (copy)")
        assert names(page) == found
    expect(box(page, "Search")).to_have_value("return")


def test_a_new_agents_form_outlasts_a_visit_to_settings(dashboard):
    _, page = dashboard()

    def leave_and_return():
        open_screen(page, "Settings")
        open_screen(page, "Overview")
        click(page, "New agent")
        sees(page, "Your existing bot, or one built here?")
        settle(page)

    click(page, "New agent")
    page.get_by_text("My existing bot", exact=True).click()
    box(page, "Bot's address").fill("http://127.0.0.1:9/chat")
    box(page, "Name").fill("Website bot")
    leave_and_return()
    expect(box(page, "Bot's address")).to_have_value("http://127.0.0.1:9/chat")
    expect(box(page, "Name")).to_have_value("Website bot")

    page.get_by_text("One built here", exact=True).click()
    sees(page, "Answers come from")
    settle(page)
    box(page, "Name").fill("Helper")
    leave_and_return()
    expect(box(page, "Name")).to_have_value("Helper")
    click(page, "Create agent")
    sees(page, "No articles yet")

    leave_and_return()
    page.get_by_text("One built here", exact=True).click()
    expect(box(page, "Name")).to_have_value("")
