from playwright.sync_api import expect

from tests.browser.driving import button, click, open_screen, sees, settle

CASES = "input;category\n" + "".join(
    f"{what} {n};{kind}\n" for n in range(8) for what, kind in (("Invoice", "billing"), ("Crash", "technical"))
)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def open_new_suite(page):
    open_screen(page, "Prompts")
    click(page, "New suite")
    for label, typed in {
        "Name": "Triage",
        "Prompt": "Sort the message.",
        "Field name": "category",
        "Choices, one a line": "billing\ntechnical",
    }.items():
        box = page.get_by_role("dialog").get_by_label(label, exact=True)
        box.fill(typed)
        box.blur()
        settle(page)
    click(page, "Create")
    sees(page, "0 working cases")
    settle(page)


def test_build_a_suite_compare_two_versions_and_open_a_failure(dashboard, provider):
    def sorts(call):
        knows_better = "faults" in call.text and call.last != "Crash 7"
        return {"category": "technical" if knows_better and "Crash" in call.last else "billing"}

    provider.on["Answer"] = sorts
    _, page = dashboard(**provider.environment)
    open_new_suite(page)
    dialog = page.get_by_role("dialog")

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
    click_cell(page, row)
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


def click_cell(page, row, x=200):
    page.get_by_test_id("stDataFrame").click(position={"x": x, "y": 52 + 35 * row})


def expect_column(page, column, cells):
    shown = page.locator(f'[data-testid^="glide-cell-{column}-"]')
    expect(shown).to_have_text(cells, timeout=10_000)


def test_cases_typed_one_after_another_lose_no_key(dashboard):
    _, page = dashboard()
    open_new_suite(page)
    first, more = ["I was charged twice", "Parcel is late", "Invoice is wrong"], ["Black screen?", "7", "No sound"]
    click_cell(page, 0)
    page.keyboard.type("".join(f"{one}\n" for one in first), delay=150)
    expect_column(page, 1, first)
    settle(page)
    click(page, "Save cases")
    sees(page, "3 working cases")
    settle(page)
    expect(page.get_by_text("not saved yet")).to_have_count(0)

    click_cell(page, 2, x=900)
    page.keyboard.type("tech\n", delay=150)
    expect_column(page, 2, ["", "", "technical"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("".join(f"{one}\n" for one in more))
    expect_column(page, 1, first + more)
    settle(page)
    click(page, "Save cases")
    sees(page, "6 working cases")


def test_the_toolbar_of_the_grid_covers_no_button(dashboard):
    _, page = dashboard()
    open_new_suite(page)
    click_cell(page, 0)
    toolbar = page.get_by_test_id("stDataFrame").get_by_test_id("stElementToolbar")
    expect(toolbar).to_have_css("opacity", "1")
    download = button(page, "Download").first.bounding_box()
    assert download["y"] + download["height"] <= toolbar.bounding_box()["y"]
