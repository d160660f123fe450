import subprocess

from tests.browser.driving import click, open_screen, sees, settle
from tests.support import COMMAND, ROOT, asks, write_folder


def test_verdicts_are_reviewed_by_keyboard_and_judged_again(dashboard, connected, tmp_path):
    tests = [asks(f"Question {number}", success_criteria="Helps") for number in range(3)]
    _, page = dashboard()
    subprocess.run([*COMMAND, "run", write_folder(tmp_path / "shop", tests)], cwd=ROOT, check=True)
    page.reload()
    page.get_by_test_id("stSidebar").get_by_role("combobox").click()
    page.get_by_role("option", name="shop", exact=True).click()
    sees(page, "100% passed")
    open_screen(page, "Review")

    # The note holds every shortcut's letter.
    page.get_by_placeholder("Note (optional)").press_sequentially("not a bad try")
    page.keyboard.press("Tab")
    for key, then in (("o", "1 of 20"), ("a", "2 of 20"), ("t", "All reviewed"), ("b", "could not tell")):
        page.keyboard.press(key)
        sees(page, then)
        settle(page)

    open_screen(page, "Results")
    sees(page, "67% passed, 2 of 3 (includes 1 override)")
    sees(page, "Overridden by Owner: not a bad try")
    click(page, "Judge again")
    click(page, "Start")
    sees(page, "1 of 3 verdicts differs")
    assert len(connected.of("agent")) == 3 and len(connected.of("Judgement")) == 6
