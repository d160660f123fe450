"""The most that a run can use, and what models cost."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from core.agents import can_play, cast_for, missing_models
from core.records.agent import AgentSettings, AgentSpec
from core.records.models import Connection
from core.records.run import Spending
from core.records.test import Test
from core.runs.evidence import MOST_CHATS

CHARACTERS_A_TOKEN = 4
# Typical sizes in tokens, for an estimate only: a run's real use is counted from its journal.
_MESSAGE, _OWN_PROMPT, _ARTICLES, _MARK = 80, 450, 900, 70


def price(spending: Iterable[Spending]) -> float | None:
    """In US dollars. None when any of the models has no known price."""
    total = 0.0
    for spent in spending:
        from genai_prices import Usage, calc_price

        # Priced as an average call: some models charge more for very long requests.
        calls = max(spent.calls, 1)
        usage = Usage(
            input_tokens=spent.input_tokens // calls,
            cache_read_tokens=min(spent.cached_tokens, spent.input_tokens) // calls,
            output_tokens=spent.output_tokens // calls,
        )
        try:
            total += float(calc_price(usage, spent.model).total_price) * calls
        except LookupError:
            return None
    return total


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return "under $0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


@dataclass(frozen=True)
class Estimate:
    messages: int
    """At most, confirmation aside."""
    messages_to_confirm: int
    """At most, if every test's result changes."""
    spending: tuple[Spending, ...]
    lacking_a_model: int


def most_to_confirm(settings: AgentSettings, tests: Iterable[Test]) -> int:
    """In messages."""
    versions_played = 1 if settings.runs_elsewhere else 2
    return versions_played * (MOST_CHATS - 1) * sum(test.most_replies for test in tests)


def estimate(spec: AgentSpec, tests: Sequence[Test], repeats: int, connection: Connection) -> Estimate:
    """As if every chat ran to its Max turns."""
    settings = spec.settings
    briefing = len(settings.instructions + "".join(settings.guardrails)) // CHARACTERS_A_TOKEN
    briefing += _ARTICLES * bool(spec.articles) + _MESSAGE * (len(settings.tools) + len(settings.actions))
    totals: dict[tuple[str, str], Counter[str]] = {}
    playable = [test for test in tests if can_play(settings, test, connection)]
    uncertain = []
    for test in playable:
        cast, turns = cast_for(settings, test, connection), test.most_replies
        chat_so_far = _MESSAGE * turns
        for role, model, calls, read, written in (
            ("agent", cast.agent, turns, briefing + chat_so_far, _MESSAGE),
            ("customer", cast.customer, turns - bool(test.first_message), _OWN_PROMPT + chat_so_far, _MESSAGE),
            ("judge", cast.judge, 1, _OWN_PROMPT + 2 * chat_so_far, _MARK * (len(test.success_criteria) + 1)),
        ):
            if model and (calls := calls * repeats):
                total = totals.setdefault((role, model), Counter())
                total.update(calls=calls, input_tokens=calls * read, output_tokens=calls * written)
        if settings.runs_elsewhere or cast.names:
            uncertain.append(test)
    return Estimate(
        messages=repeats * sum(test.most_replies for test in playable),
        messages_to_confirm=most_to_confirm(settings, uncertain),
        spending=tuple(Spending(role=role, model=model, cached_tokens=0, **t) for (role, model), t in totals.items()),
        lacking_a_model=sum(bool(missing_models(settings, test, connection)) for test in tests),
    )
