from core.workspace import limits, people
from tests.pages.test_settings_screen import limits_screen, save


def test_saving_limits_keeps_those_that_were_not_touched_and_logs_what_changed(screen, owner, as_role):
    mine = limits_screen(screen, owner)
    save(limits_screen(screen, as_role("admin")).fill("Monthly allowance of messages", 5000))
    save(mine.fill("Most tests in one agent", 200))
    assert (limits.get(owner).monthly_messages, limits.get(owner).tests_per_agent) == (5000, 200)
    assert [line.what for line in people.activity(owner)[:2]] == [
        "changed the most tests in one agent from 1,000 to 200",
        "changed the monthly allowance of messages from no limit to 5,000",
    ]
