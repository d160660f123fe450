from playwright.sync_api import expect

from tests.browser.driving import button, click, join, new_person, open_screen, sees, settle, sign_in
from tests.support import PASSWORD


def invite(page):
    open_screen(page, "People")
    click(page, "Invite someone")
    click(page, "Make the link")
    sees(page, "Only this computer can open this link")
    link = page.get_by_role("dialog").get_by_text("link=").inner_text()
    page.keyboard.press("Escape")
    return link


def test_an_owner_writes_and_runs_a_test_and_a_viewer_can_only_read_it(dashboard, browser, provider):
    provider.on["CustomerTurn"] = {"message": "Can I return a lamp?", "done": True}
    provider.on["Judgement"] = lambda call: call.filled(met=False, reason="It never apologised.", messages=[2])
    server, owner = dashboard(**provider.environment)
    open_screen(owner, "Tests")
    click(owner, "Add a test")
    for label, typed in {
        "Name": "An upset customer",
        "Goal": "Return a lamp",
        "Success criteria": "Apologises",
    }.items():
        owner.get_by_role("textbox", name=label, exact=True).fill(typed)
    click(owner, "Save")
    sees(owner, "Saved")
    open_screen(owner, "Results")
    click(owner, "Run all")
    sees(owner, "1 test failed.")
    owner.get_by_role("link", name="An upset customer").click()
    sees(owner, "The judge is a model, and can be wrong")
    expect(owner.locator(".cited")).to_contain_text("within 30 days")
    result_link = owner.url

    join(viewer := new_person(browser), invite(owner), "Viewer")
    for title, shown in {"Tests": "An upset customer", "Results": "1 test failed.", "Knowledge": "articles"}.items():
        open_screen(viewer, title)
        sees(viewer, shown)
        for label in ("Add a test", "Edit", "Run", "Run all", "More"):
            expect(button(viewer, label)).to_have_count(0)
    viewer.goto(f"{server.url}/people")
    sees(viewer, "People is for admins")

    visitor = new_person(browser)
    for address in (f"{server.url}/tests", f"{server.url}/people", result_link):
        visitor.goto(address)
        sees(visitor, "Forgot your password?")
        assert "sample-faq" not in visitor.content()
        assert "upset" not in visitor.content()
    sign_in(visitor, "viewer")
    sees(visitor, "It never apologised.")

    owner.reload()
    click(owner, "Remove")
    click(owner.get_by_role("dialog"), "Remove")
    sees(viewer, "Forgot your password?")


def test_a_sign_in_survives_a_reload_but_not_signing_out_or_a_new_password(dashboard, browser):
    server, page = dashboard()
    open_screen(page, "Tests")
    second_tab = page.context.new_page()
    for tab in (second_tab, page):
        tab.goto(page.url)
        sees(tab, "Return window")
    [cookie] = [cookie for cookie in page.context.cookies() if cookie["name"].startswith("rehearsal")]
    assert cookie["httpOnly"]

    click(page, "Owner (owner)")
    page.get_by_role("menuitem", name="Change password").click()
    page.get_by_label("Current password", exact=True).fill(PASSWORD)
    page.get_by_label("New password", exact=True).fill("a new password")
    with page.expect_navigation():
        click(page.get_by_role("dialog"), "Change password")
    sees(page, "Return window")
    replay = new_person(browser)
    replay.context.add_cookies([cookie])
    replay.goto(server.url)
    sees(replay, "Forgot your password?")

    second_tab.reload()
    sees(second_tab, "Return window")
    settle(page)
    click(page, "Owner (owner)")
    page.get_by_role("menuitem", name="Sign out").click()
    sees(second_tab, "Forgot your password?")
    page.reload()
    sign_in(page, "Owner", PASSWORD)
    sees(page, "Wrong name or password")
