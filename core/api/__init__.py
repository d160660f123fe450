"""The JSON API. `dispatch` serves the dashboard's HTTP routes and in-process commands alike."""

from core.api.routing import Call, Page, dispatch, route

__all__ = ["Call", "Page", "dispatch", "route"]
