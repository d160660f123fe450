from playwright.sync_api import expect

from tests.browser.driving import button, click, open_screen, sees, settle

CASES = "input;category\n" + "".join(
    f"{what} {n};{kind}\n" for n in range(8) for what, kind in (("Invoice", "billing"), ("Crash", "technical"))
)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def test_build_a_suite_compare_two_versions_and_open_a_failure(dashboard, provider):
    def sorts(call):
        knows_better = "faults" in call.text and call.last != "Crash 7"
        return {"category": "technical" if knows_better and "Crash" in call.last else "billing"}

    provider.on["Answer"] = sorts
    _, page = dashboard(**provider.environment)
    open_screen(page, "Prompts")
    click(page, "New suite")
    dialog = page.get_by_role("dialog")
    for label, typed in {
        "Name": "Triage",
        "Prompt": "Sort the message.",
        "Field name": "category",
        "Choices, one a line": "billing\ntechnical",
    }.items():
        dialog.get_by_label(label, exact=True).fill(typed)
        dialog.get_by_label(label, exact=True).blur()
        settle(page)
    click(page, "Create")
    sees(page, "0 working cases")

    click(page, "Upload cases")
    dialog.locator("input[type=file]").set_input_files(
        {"name": "cases.csv", "mimeType": "text/csv", "buffer": CASES.encode()}
    )
    click(page, "Import 16 cases")
    sees(page, "16 working cases")

    open_tab(page, "Prompt")
    page.get_by_role("textbox", name="Prompt").fill("Sort the message. Software faults are technical.")
    click(page, "Save as a new version")
    expect(page.locator(".diff ins")).to_contain_text("Software faults are technical.")

    open_tab(page, "Results")
    sees(page, "16 cases × 3 repeats × 2 versions × 1 model = 96 calls")
    click(page, "Run")
    sees(page, "v2 is 94% right (45 of 48 answers), below the pass mark of 100%.")
    sees(page, "v2 is better than v1 by more than noise: it fixed 7 cases and broke 0.")
    assert len(provider.of("Answer")) == 96

    expect(button(page, "Open")).to_have_count(1)
    click(page, "Open")
    expect(dialog).to_contain_text("Crash 7")
    expect(dialog).to_contain_text('category: expected "technical", got "billing".')


def type_in_cell(page, row, typed):
    page.get_by_test_id("stDataFrame").click(position={"x": 200, "y": 52 + 35 * row})
    page.wait_for_timeout(300)
    page.keyboard.press("Enter")
    page.locator("#portal textarea").fill(typed)
    page.keyboard.press("Enter")


def test_typing_outlasts_a_visit_to_another_tab(dashboard):
    _, page = dashboard()
    open_screen(page, "Prompts")
    open_tab(page, "Prompt")
    page.get_by_role("textbox", name="Prompt").fill("Sort it my way.")
    open_tab(page, "Cases")
    type_in_cell(page, 0, "Typed before leaving")
    sees(page, "not saved yet")
    open_tab(page, "Prompt")
    expect(page.get_by_role("textbox", name="Prompt")).to_have_value("Sort it my way.")
    open_tab(page, "Cases")
    sees(page, "not saved yet")
    type_in_cell(page, 1, "Typed before saving")
    page.wait_for_timeout(300)
    settle(page)
    click(page, "Save cases")
    sees(page, "2 cases new or changed")
