from pathlib import Path

from tests.browser.driving import click, open_screen, sees, settle


def test_the_first_result_leads_to_its_chat_through_the_grid_and_downloads_as_a_page(dashboard):
    _, page = dashboard()
    sees(page, "tests passed.")
    open_screen(page, "History")
    with page.expect_download() as download:
        click(page, "Download")
    assert "Too early to say" in Path(download.value.path()).read_text(encoding="utf-8")
    page.get_by_role("tab", name="Test by test").click()
    sees(page, "Click a square")
    settle(page)
    # Plotly listens on a layer above its squares, and takes a click only where the mouse has been seen.
    square = page.locator(".js-plotly-plot .point").filter(visible=True).first
    square.hover(force=True)
    page.locator(".hovertext").wait_for()
    square.click(force=True)
    sees(page, "The chat")
