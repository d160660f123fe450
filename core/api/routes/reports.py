"""A run's report as one web page."""

from core.api.routing import Call, Page, route
from core.workspace import reports


@route("GET", "/reports/{run}")
def report(call: Call, run_id: str) -> object:
    return Page(reports.run_as_page(call.actor, run_id))
