from playwright.sync_api import expect

from core.workspace import Actor, Workspace, people
from tests.browser.driving import click, open_screen, sees, settle
from tests.support import PASSWORD


def test_a_change_of_role_that_is_called_off_leaves_no_trace(dashboard, home):
    with Workspace.open(home) as workspace:
        people.add(Actor.local(workspace), "Ana", "admin", PASSWORD)
    _, page = dashboard()
    open_screen(page, "People")
    dialog, role = page.get_by_role("dialog"), page.get_by_role("combobox", name="Role of Ana")

    def choose(name):
        role.click()
        page.get_by_role("option", name=name).click()
        expect(dialog).to_contain_text("Make Ana")
        settle(page)

    for way_out in ("Cancel", "Close"):
        choose("Owner")
        dialog.get_by_role("button", name=way_out).click()
        settle(page)
        expect(dialog).to_have_count(0)
        expect(role).to_have_value("Admin")
    choose("Editor")
    click(dialog, "Change role")
    sees(page, "Ana is now editor.")
    expect(role).to_have_value("Editor")
