from playwright.sync_api import expect

from core.workspace import Actor, Workspace
from pages.parts.screens import SCREENS
from tests import scene
from tests.browser.driving import open_screen, sees, settle

MARKUP = "![i](/trap) [a](/trap) <img src=/trap> <u>u</u> $x$ :red[r] =1"


def assert_nothing_was_interpreted(page):
    settle(page)
    expect(page.locator("[src*=trap], [href$='/trap'], .katex, [data-testid=stMain] u")).to_have_count(0)
    expect(page.get_by_text("Something went wrong")).to_have_count(0)


def test_markup_in_every_field_shows_as_typed_on_every_screen(dashboard, connected, home):
    with Workspace.open(home) as workspace:
        scene.fill(Actor.local(workspace), connected, MARKUP)
    _, page = dashboard()
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    for screen in SCREENS.values():
        if screen.section != "unlisted":
            open_screen(page, screen.title)
            assert_nothing_was_interpreted(page)
            for tab in page.get_by_role("tab").all()[1:]:
                tab.click()
                assert_nothing_was_interpreted(page)
    open_screen(page, "Results")
    page.get_by_role("link", name="Never said").first.click()
    sees(page, "Who played")
    assert_nothing_was_interpreted(page)
    assert page.get_by_role("heading", level=1).inner_text().replace("\u2060", "") == MARKUP
    assert [url for url in fetched if url.endswith("/trap") or not url.startswith(("http://127.0.0.1", "blob:"))] == []
