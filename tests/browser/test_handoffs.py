from tests.browser.driving import open_screen, sees, settle


def test_the_playground_opens_the_inbox_whichever_tab_was_used_last(dashboard):
    _, page = dashboard()
    open_screen(page, "Handoffs")
    for tab, shows in (("Calibration", "According to review"), ("Triggers", "Hand chats off to a person")):
        page.get_by_role("tab", name=tab).click()
        sees(page, shows)
        settle(page)
    open_screen(page, "Playground")
    page.get_by_placeholder("Write as the customer").fill("I want to talk to a human")
    page.keyboard.press("Enter")
    page.get_by_text("Open the handoff inbox").click()
    sees(page, "1 waiting")
    settle(page)
    assert page.get_by_role("tab", selected=True).inner_text() == "Inbox"
