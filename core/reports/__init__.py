"""Chats, differences and reports as HTML, the same on a screen and in a downloaded file."""

from core.reports.markup import STYLE, chat_html, diff_html, render

__all__ = ["STYLE", "chat_html", "diff_html", "render"]
