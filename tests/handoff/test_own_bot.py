import re

import pytest

from core.handoff import open_handoffs
from core.records.errors import Invalid, Undecided
from tests.fakes.provider import KEY, MODEL
from tests.support import ROOT

ASKED = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "Where is my parcel?"}]


async def test_the_documented_example_works():
    example = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/handoff.md").read_text("utf-8"), re.S)[1], example)

    async def write_reply(messages):
        return "On its way."

    assert await example["answer"](ASKED, write_reply) == ("On its way.", None)
    later = [*ASKED, {"role": "assistant", "content": "No idea."}, {"role": "user", "content": "Useless bot"}]
    told, handoff = await example["answer"](later, write_reply)
    assert ("a person" in told, handoff.trigger, handoff.turn) == (True, "dissatisfaction", 2)


async def test_a_model_checks_the_draft(provider):
    provider.on["DraftCheck"] = {"reason": "Admits fault.", "high_stakes": True}
    model = {"model": MODEL, "base_url": provider.url, "api_key": KEY}
    async with open_handoffs({"high_stakes": ["liability"]}, **model) as handoffs:
        assert await handoffs.before_reply(ASKED) is None
        assert (await handoffs.before_sending(ASKED, "Our fault.")).withheld == "Our fault."


async def test_what_cannot_be_checked_is_refused():
    with pytest.raises(Undecided, match="needs a model"):
        await open_handoffs({"high_stakes": ["liability"]}).__aenter__()
    async with open_handoffs({}) as handoffs:
        with pytest.raises(Invalid, match="must end with the customer"):
            await handoffs.before_reply(ASKED[:1])
