import re

from playwright.sync_api import expect

from core.workspace import Workspace
from tests.browser.driving import click, open_screen, sees, settle

CHAT = """Priya Shah: When will I get my refund for order A-77120?
Support: Hello Ms Shah. What are your email address and phone number?
Priya Shah: priya.shah@fastmail.com or 07911 123456. I paid with 5425 2334 3010 9903.
Priya Shah: I live at 14 Marlborough Road, Leeds LS6 2QT, and I work at Zorblax.
Support: Thank you, Priya. A refund takes 5 working days."""
DETAILS = ["priya", "shah", "77120", "fastmail", "07911", "3010 9903", "marlborough", "leeds", "ls6 2qt", "zorblax"]


def box(page, label):
    return page.get_by_role("textbox", name=label, exact=True)


def correct_first_stand_in(page, stand_in):
    settle(page)
    page.get_by_test_id("stDataFrame").click(position={"x": 200, "y": 52})
    page.wait_for_timeout(300)
    page.keyboard.press("ArrowRight")
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill(stand_in)
    page.keyboard.press("Enter")


def save_and_run(page):
    settle(page)
    click(page, "Save")
    sees(page, "Saved")
    settle(page)
    click(page, "Run")
    sees(page, "100% passed, 1 of 1")


def test_a_pasted_chat_becomes_a_running_test_without_its_personal_details(dashboard, home):
    server, page = dashboard()
    open_screen(page, "Tests")
    click(page, "Other ways to add")
    page.get_by_text("Draft from a real chat").click()
    box(page, "The chat").fill(CHAT)
    click(page, "Find personal details")
    sees(page, "personal details found")
    correct_first_stand_in(page, "B-1000")
    sees(page, "for order B-1000")
    page.get_by_role("combobox", name="Also replace").fill("Zorblax")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stHtml").filter(has_text="I work at")).not_to_contain_text("Zorblax")
    page.keyboard.press("Escape")
    click(page, "Draft the test")
    expect(box(page, "Must say")).to_have_value("5 working days")
    save_and_run(page)

    server.process.terminate()
    server.process.wait(30)
    with Workspace.open(home) as workspace:
        tables = [row["name"] for row in workspace.db.rows("SHOW TABLES")]
        stored = {table: str(workspace.db.rows(f"SELECT * FROM {table}")).lower() for table in tables}
    assert "i work at" in stored["revisions"]
    assert "b-1000" in stored["results"]
    stored["the log"] = server.log.read_text().lower()
    # Ids and hashes are full of digits, so a number counts only where it stands alone.
    found = [(place, detail) for place in stored for detail in DETAILS if re.search(rf"\b{detail}\b", stored[place])]
    assert found == []


def test_with_no_model_a_test_is_written_left_picked_up_again_and_run(dashboard):
    _, page = dashboard()
    open_screen(page, "Tests")
    click(page, "Add a test")
    sees(page, "No model is connected")
    box(page, "Name").fill("Money back")
    page.get_by_text("Customer and criteria").click()
    box(page, "Goal").fill("When will I get my refund?")
    box(page, "Success criteria").fill("Says that it takes 5 working days")
    open_screen(page, "Results")
    open_screen(page, "Tests")
    click(page, "Continue")
    sees(page, "New test")
    page.reload()
    click(page, "Use exact messages and required phrases")
    expect(box(page, "Must say")).to_have_value("5 working days")
    save_and_run(page)


def test_an_article_outlasts_a_click_on_another_screen(dashboard):
    _, page = dashboard()
    open_screen(page, "Knowledge")
    click(page, "Write an article")
    box(page, "Title").fill("Bike fitting")
    box(page, "Text").fill("They last a year.")
    open_screen(page, "Results")
    open_screen(page, "Knowledge")
    click(page, "Continue")
    expect(box(page, "Text")).to_have_value("They last a year.")
    box(page, "Text").fill("They last two years.")
    click(page, "Save")
    sees(page, 'Saved "Bike fitting"')
    sees(page, "· They last two years.")
