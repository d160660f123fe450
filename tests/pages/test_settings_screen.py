from core.workspace import background, limits, model_service
from pages.settings import SECTIONS
from tests.fakes.provider import KEY, MODEL
from tests.support import until


def test_an_admin_connects_a_service_and_its_key_leaves_the_page(screen, owner, provider):
    page = screen(owner, "settings")
    assert "No model is connected" in page.text
    page.fill("Address", provider.url).fill("Key", "sk-wrong-key").click("Connect")
    assert "refused the key" in page.text
    page.fill("Key", KEY).click("Connect").fill("Model for every role", MODEL).click("Save")
    assert f"**{MODEL}** plays every role." in page.text
    assert "It works" in page.click("Test the connection").text
    assert KEY not in [field.value for field in page.app.text_input]
    assert model_service.in_use(owner).source == "settings"


def test_a_judge_that_passes_everything_is_shown_to_have_failed(screen, owner, connected):
    page = screen(owner, "settings").click("Check the judge")
    until(lambda: not background.progress(owner).step)
    assert "failed the judge check: 10 of 20" in page.run().text


def limits_screen(screen, actor):
    page = screen(actor, "settings")
    page.app.session_state["settings-tab"] = "Limits"
    return page.run()


def save(page):
    page.app.session_state["settings-tab"] = "Limits"
    return page.click("Save")


def test_limits_are_saved_refused_beside_their_field_and_lifted(screen, owner):
    save(limits_screen(screen, owner).fill("Monthly allowance of messages", 500))
    assert limits.get(owner).monthly_messages == 500
    assert "Correct what is marked" in save(limits_screen(screen, owner).fill("Most tests in one agent", 5000)).text
    save(limits_screen(screen, owner).fill("Monthly allowance of messages", None))
    assert limits.get(owner).monthly_messages is None


def test_keeping_fewer_runs_is_asked_about_first(screen, owner):
    page = save(limits_screen(screen, owner).fill("Runs kept for each agent", 10))
    assert "Delete older runs" in page.buttons
    assert limits.get(owner).runs_kept is None


def test_every_section_draws_its_own_controls(screen, owner):
    page, drawn = screen(owner, "settings"), set()
    for section in SECTIONS:
        page.app.session_state["settings-tab"] = section
        drawn.add(page.run().text)
    assert len(drawn) == len(SECTIONS)
