from pathlib import Path

import pytest

from core.agents import observable, play, prepare
from core.files import read_agent_folder
from core.judge import unobservable
from core.records.journal import NoJournal
from core.records.tools import TOOL_LABELS
from tests.fakes.provider import in_turn, tool_call


@pytest.fixture(scope="module")
def shop():
    return read_agent_folder(Path(__file__).parents[2] / "data" / "sample-shop")


def test_it_has_every_tool_and_every_check_can_be_made(shop):
    settings = shop.spec.settings
    assert set(settings.tools) == set(TOOL_LABELS) and settings.forms and not shop.notices
    assert [cause for test in shop.tests for cause in unobservable(test, observable(settings))] == []


async def test_every_test_can_be_played_without_a_secret(shop, provider, open_services):
    agent = await prepare(shop.spec, await open_services(provider.connection()))
    outcomes = [await play(agent, test.but(max_turns=1), NoJournal()) for test in shop.tests]
    assert [outcome.reason for outcome in outcomes if outcome.verdict == "error"] == []


async def test_an_agent_that_follows_the_refund_procedure_passes(shop, provider, open_services):
    done, no = (tool_call("next_step", {"outcome": outcome}) for outcome in ("done", "no"))
    provider.on["agent"] = in_turn(
        *(tool_call("refund"), "Which order?"),
        *(done, tool_call("orders", {"order_number": "2210"}), no, "All of it?"),
        *(done, tool_call("refund_order", {"order_id": "2210"}), "It takes 5 working days."),
    )
    provider.on["CustomerTurn"] = in_turn({"message": "2210", "done": False}, {"message": "Yes", "done": True})
    agent = await prepare(shop.spec, await open_services(provider.connection()))
    test = next(test for test in shop.tests if test.name == "Refund of a recent order")
    outcome = await play(agent, test, NoJournal())
    assert outcome.verdict == "pass" and outcome.transcript[-1].step.endswith("(finished)")
