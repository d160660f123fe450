"""How a customer's earlier handoffs were resolved, for a team's own bot to read."""

from core.api.routing import Call, route
from core.workspace import handoffs
from core.workspace.samples import agent_named


@route("GET", "/notes/{name}/{customer}")
def read_note(call: Call, name: str, customer_id: str) -> object:
    return {"note": handoffs.note_for(call.actor, agent_named(call.actor, name).id, customer_id)}


@route("DELETE", "/notes/{name}/{customer}")
def erase_note(call: Call, name: str, customer_id: str) -> object:
    handoffs.erase_notes(call.actor, agent_named(call.actor, name).id, customer_id)
    return {"note": ""}
