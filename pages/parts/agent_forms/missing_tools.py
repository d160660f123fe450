"""Naming the tests that a renamed or removed tool has left unable to pass."""

from collections.abc import Container

from core.records.saved import SavedAgent
from core.records.text import listed
from core.workspace import Actor, tests
from pages.parts import widgets
from pages.parts.screens import link

_NAMED_AT_MOST = 5


def notice(actor: Actor, agent: SavedAgent) -> None:
    """It stays until the tests or the tools are put right."""
    if not (missing := tests.naming_missing_tools(actor, agent.id)):
        return
    for tool, names in list(missing.items())[:_NAMED_AT_MOST]:
        widgets.toned("unsure", f'The agent has no tool named "{tool}", so {_these(names)} cannot pass.')
    if rest := [f'"{tool}"' for tool in missing][_NAMED_AT_MOST:]:
        widgets.toned("unsure", f"Tests also name {listed(rest, _NAMED_AT_MOST)}, which the agent does not have.")
    if actor.person.can("editor"):
        link("tests", "To correct them, search Tests for the tool's name", "checklist", agent=agent.id)


def added_to(said: str, actor: Actor, agent_id: str, before: Container[str]) -> str:
    """For just after a save, when the notice may be scrolled out of sight. `before` were missing already."""
    missing = tests.naming_missing_tools(actor, agent_id)
    names = list(dict.fromkeys(name for tool in missing if tool not in before for name in missing[tool]))
    return f"{said} Now {_these(names, 2)} cannot pass. See the top of this screen." if names else said


def _these(names: list[str], most: int = _NAMED_AT_MOST) -> str:
    quoted = listed([f'"{name}"' for name in names], most)
    return f"the test {quoted}" if len(names) == 1 else f"the tests {quoted}"
