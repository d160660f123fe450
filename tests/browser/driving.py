"""Driving the dashboard in Chromium, as a person would."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support import PASSWORD

expect.set_options(timeout=30_000)

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


def new_person(browser, **options):
    """A browser profile of its own, at laptop size."""
    return browser.new_context(viewport={"width": 1366, "height": 820}, **options).new_page()


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    click(page, "Create account")
    expect(page.get_by_role("heading", name="Overview")).to_be_visible()


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password", exact=True).fill(password)
    click(page, "Sign in")


def settle(page):
    """Waits until the screen is fully drawn."""
    page.wait_for_timeout(150)
    expect(page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]')).to_be_attached()
    expect(page.locator('[data-stale="true"]')).to_have_count(0)


def open_screen(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link").filter(has=page.get_by_text(title, exact=True)).click()
    expect(page.get_by_role("heading", name=title, level=1)).to_be_visible()
    settle(page)


def button(page, label):
    """`page` may also be a part of one, such as a dialog."""
    return page.get_by_role("button").filter(has=getattr(page, "page", page).get_by_text(label, exact=True))


def click(page, label):
    button(page, label).and_(getattr(page, "page", page).locator(":enabled")).first.click()


def sees(page, text):
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()
