"""Bots that run elsewhere."""

from core.agents.outside.bots import HttpBot, OpenAiBot
from core.agents.outside.curl import Example, from_curl
from core.agents.outside.line import Conversation, Line
from core.agents.outside.trial import Trial, send_test_message

__all__ = ["Conversation", "Example", "HttpBot", "Line", "OpenAiBot", "Trial", "from_curl", "send_test_message"]
