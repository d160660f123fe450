from playwright.sync_api import expect

from tests.browser.driving import button, click, open_screen, sees, settle

CASES = "input;category\n" + "".join(
    f"{what} {n};{kind}\n" for n in range(8) for what, kind in (("Invoice", "billing"), ("Crash", "technical"))
)


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    settle(page)


def open_new_suite(page, choices="billing\ntechnical"):
    open_screen(page, "Prompts")
    click(page, "New suite")
    for label, typed in {
        "Name": "Triage",
        "Prompt": "Sort the message.",
        "Field name": "category",
        "Choices, one a line": choices,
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
    grid, position = page.get_by_test_id("stDataFrame"), {"x": x, "y": 52 + 35 * row}
    # The grid ignores a click until it has noticed the pointer.
    grid.hover(position=position)
    page.evaluate("new Promise(requestIdleCallback)")
    grid.click(position=position)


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
    page.keyboard.type("technical\n")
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


def suite_with_cases(dashboard, *rows):
    _, page = dashboard()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    open_new_suite(page, "not urgent\nurgent\nother")
    click_cell(page, 0)
    paste(page, "\n".join(rows))
    save_cases(page, f"{len(rows)} working cases")
    return page


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def save_cases(page, said):
    sees(page, "not saved yet")
    settle(page)
    click(page, "Save cases")
    sees(page, said)
    expect(page.get_by_text("not saved yet")).to_have_count(0)
    settle(page)


def editor(page):
    return page.locator("#portal textarea")


def test_a_choice_is_saved_as_typed_or_pasted_or_else_refused(dashboard):
    page = suite_with_cases(dashboard, "A\tNot Urgent", "B\tother ", "C\t")
    expect_column(page, 2, ["not urgent", "other", ""])
    sees(page, "Choices for category: not urgent, urgent, other")
    page.get_by_test_id("stDataFrame").hover(position={"x": 900, "y": 17})
    expect(page.get_by_test_id("stDataFrameTooltipContent")).to_have_text("not urgent, urgent, other")
    click_cell(page, 0, x=900)
    page.keyboard.type("urgent\nsoon\n")
    expect_column(page, 2, ["urgent", "soon", ""])
    sees(page, "not saved yet")
    page.keyboard.type("other")
    expect(editor(page)).to_have_value("other")
    click(page, "Save cases")
    sees(page, 'Row 2, category: "soon" is not one of the choices. They are "not urgent", "urgent" and "other".')
    expect_column(page, 2, ["urgent", "soon", "other"])
    settle(page)

    click_cell(page, 1, x=900)
    page.keyboard.type("URGENT")
    expect(editor(page)).to_have_value("URGENT")
    click(page, "Save cases")
    expect_column(page, 2, ["urgent", "urgent", "other"])
    expect(page.get_by_text("not saved yet")).to_have_count(0)


def test_rows_pasted_on_the_last_line_become_cases_and_a_message_stays_one(dashboard):
    page = suite_with_cases(dashboard, "A\tother", "B\tother")
    added = [f"Pasted {n}" for n in range(5)]
    click_cell(page, 2)
    expect(editor(page)).to_be_focused()
    paste(page, "".join(f"{one}\tUrgent\r\n" for one in added))
    expect(editor(page)).to_have_count(0)
    save_cases(page, "7 working cases")
    expect_column(page, 1, ["A", "B", *added])
    expect_column(page, 2, ["other"] * 2 + ["urgent"] * 5)

    click_cell(page, 7)
    expect(editor(page)).to_be_focused()
    for message in ("Hello,\nit broke.", "It says:\n\terror 7"):
        page.keyboard.press("Control+A")
        paste(page, message)
        expect(editor(page)).to_have_value(message)
    page.keyboard.press("Enter")
    save_cases(page, "8 working cases")


def test_the_down_arrow_ends_a_cell_and_f2_adds_to_one(dashboard):
    page = suite_with_cases(dashboard, "A\tother", "B\tother", "C\tother")
    click_cell(page, 0)
    page.keyboard.type("Replaced")
    expect(editor(page)).to_have_value("Replaced")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("Next")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("F2")
    page.keyboard.type(" and more\n")
    expect_column(page, 1, ["Replaced", "Next", "C and more"])


def test_enter_moves_down_when_the_pointer_has_left_the_grid(dashboard):
    page = suite_with_cases(dashboard, "A\tother", "B\tother", "C\tother")
    click_cell(page, 0, x=900)
    page.mouse.move(800, 40, steps=10)
    page.evaluate("new Promise(requestIdleCallback)")
    page.keyboard.type("urgent\nnot urgent\n")
    expect_column(page, 2, ["urgent", "not urgent", "other"])
