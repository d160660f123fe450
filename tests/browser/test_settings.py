from tests.browser.driving import click, open_screen, sees, settle
from tests.fakes.provider import KEY, MODEL


def test_an_admin_connects_a_model_and_checks_the_judge(dashboard, provider):
    _, page = dashboard()
    open_screen(page, "Settings")
    page.get_by_role("textbox", name="Address").fill(provider.url)
    page.get_by_role("textbox", name="Key").fill(KEY)
    click(page, "Connect")
    sees(page, "Choose one of its models")
    settle(page)
    page.get_by_role("combobox", name="Model for every role").click()
    page.get_by_role("option", name=MODEL).click()
    click(page, "Save")
    sees(page, "plays every role")
    settle(page)
    click(page, "Check the judge")
    sees(page, "failed the judge check")
    assert KEY not in page.content()
