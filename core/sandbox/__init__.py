"""Every tool call, and every request that is not for a model, goes through here."""

from core.sandbox.calls import Sandbox, failed, malformed, read_arguments
from core.sandbox.catalogue import Tool, tools_of
from core.sandbox.details import details_given
from core.sandbox.real import search_web
from core.sandbox.secrets import HIDDEN, Scrubber
from core.sandbox.templates import Template
from core.sandbox.web import NeverSent, Request, Response, Web

__all__ = [
    "HIDDEN",
    "NeverSent",
    "Request",
    "Response",
    "Sandbox",
    "Scrubber",
    "Template",
    "Tool",
    "Web",
    "details_given",
    "failed",
    "malformed",
    "read_arguments",
    "search_web",
    "tools_of",
]
