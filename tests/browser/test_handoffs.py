import asyncio
import threading

from playwright.sync_api import expect

from tests.browser.driving import click, open_screen, sees, settle
from tests.browser.test_files import choose, import_shop
from tests.fakes.provider import failure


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


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_unsaved_triggers_outlast_a_tab_a_screen_and_unticking(dashboard):
    _, page = dashboard()
    open_screen(page, "Handoffs")
    open_tab(page, "Triggers")
    topics, tick = page.get_by_label("Topics, one a line"), page.get_by_text("High stakes", exact=True)
    if not topics.count():
        tick.click()
    topics.fill("chargebacks")
    topics.blur()
    sees(page, "not saved yet")
    for _ in range(2):
        tick.click()
        settle(page)
    expect(topics).to_have_value("chargebacks", timeout=5000)
    open_tab(page, "Inbox")
    open_tab(page, "Triggers")
    expect(topics).to_have_value("chargebacks")
    open_screen(page, "Tests")
    open_screen(page, "Handoffs")
    open_tab(page, "Triggers")
    expect(topics).to_have_value("chargebacks")
    click(page, "Save")
    sees(page, "Saved the triggers")
    expect(topics).to_have_value("chargebacks")


def test_a_partly_checked_upload_shows_at_once_and_is_finished_for_one_price(dashboard, connected, tmp_path):
    file = tmp_path / "chats.csv"
    file.write_text("chat,role,text\n1,customer,Get me a human\n2,customer,I will sue you\n3,customer,Any helmets?")
    connected.on["Screening"] = lambda call: failure(400)(call) if "sue you" in call.last else None
    _, page = dashboard()
    page.get_by_test_id("stSidebar").get_by_role("combobox").click()
    page.get_by_role("option", name="sample-shop", exact=True).click()
    settle(page)
    open_screen(page, "Handoffs")
    click(page, "Upload chats")
    page.locator("input[type=file]").set_input_files(file)
    sees(page, "up to 6 model calls")
    click(page, "Add these chats")
    sees(page, "1 waiting")
    connected.on["Screening"] = lambda call: call.filled(high_stakes=True)
    connected.calls.clear()
    click(page, "Check it again")
    click(page, "Check")
    sees(page, "2 waiting")
    assert len(connected.of("Screening")) == 1

    pressed_twice = threading.Event()

    async def held_back(call):
        await asyncio.to_thread(pressed_twice.wait, 60)

    connected.on["HandoffReview"] = held_back
    expect(page.get_by_test_id("stToast")).to_have_count(0)
    open_tab(page, "Calibration")
    for _ in range(2):
        click(page, "Have the judge review a sample")
        page.wait_for_timeout(1500)
        sees(page, "The judge is reading")
    pressed_twice.set()
    sees(page, "The judge reviewed 3 chats")
    assert len(connected.of("HandoffReview")) == 3


def test_uploaded_chats_follow_the_main_switch_once_they_are_checked_again(dashboard):
    server, page = dashboard()
    import_shop(server, page)
    open_screen(page, "Handoffs")
    click(page, "Upload chats")
    expect(page.get_by_role("dialog")).to_contain_text("Handing off is switched off")
    choose(page, "chats.csv", b"chat,role,text\n1,customer,Get me a human\n2,customer,Any helmets?")
    click(page, "Add these chats")
    sees(page, "with 0 handoffs")
    settle(page)
    open_tab(page, "Calibration")
    open_tab(page, "Triggers")
    page.get_by_text("Hand chats off to a person").click()
    sees(page, "not saved yet")
    click(page, "Save")
    sees(page, "have not been applied to the 2 real chats")
    settle(page)
    click(page, "Check real chats again")
    sees(page, "This makes no model call")
    click(page, "Check")
    sees(page, "1 waiting")
    expect(page.get_by_text("have not been applied")).to_have_count(0)
    open_tab(page, "Calibration")
    sees(page, "50% handed off")
