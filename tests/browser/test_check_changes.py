import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.driving import click, open_screen, sees, settle
from tests.support import ROOT


def edit_returns(page):
    open_screen(page, "Knowledge")
    page.get_by_role("link", name="Returns ·").click()
    text = page.get_by_role("textbox", name="Text", exact=True)
    expect(text).to_contain_text("30 days")
    text.fill(text.input_value().replace("30 days", "14 days"))
    click(page, "Save")
    sees(page, "1 article changed since the last check.")
    settle(page)


def sample_as(kind, tmp_path):
    """The sample's articles and its first tests, answered by another kind of agent."""
    folder = shutil.copytree(ROOT / "data" / "sample-faq", tmp_path / "sample")
    (folder / "agent.yaml").write_text(f"name: sample-faq\nkind: {kind}")
    (folder / "tests.csv").write_text("\n".join((folder / "tests.csv").read_text().splitlines()[:6]))
    return folder


def answers_from_its_articles(call):
    return re.search(r"return any unused item within \d+ days", call.text)[0] if "return an" in call.last else call.text


@pytest.mark.parametrize("kind", ["faq", "llm"])
def test_an_edit_is_named_as_the_cause_and_restoring_it_turns_green(
    dashboard, provider, cli, tmp_path, monkeypatch, kind
):
    if kind == "llm":
        provider.on["agent"] = answers_from_its_articles
        for name, value in provider.environment.items():
            monkeypatch.setenv(name, value)
        assert cli("run", sample_as(kind, tmp_path)).status == 0
    _, page = dashboard()
    sees(page, "100% passed")
    edit_returns(page)
    click(page, "Check changes")
    sees(page, "1 test broke because of the edit to Returns.")
    sees(page, "Cause: the edit to Returns")
    sees(page, "carried over")
    expect(page.locator(".diff del")).to_have_text("30")
    settle(page)
    click(page, "Restore the article")
    sees(page, "1 article changed since the last check.")
    settle(page)
    click(page, "Check changes")
    expect(page.locator(".st-key-headline").get_by_test_id("stAlertContentSuccess")).to_contain_text("1 test is fixed.")
