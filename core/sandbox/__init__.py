"""Every tool call, and every request that is not for a model, goes through here."""

from core.sandbox.web import Web

__all__ = ["Web"]
