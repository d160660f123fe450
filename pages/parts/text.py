"""Showing text. Whatever a person, a bot or a file wrote goes through `md` or `plain`, never straight in."""

import re
from collections.abc import Collection
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import streamlit as st

from core.records.base import now
from core.records.chat import Transcript
from core.records.text import counted
from core.reports import STYLE, chat_html, diff_html

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, emoji, icons and arrows even in escaped text, unless they are broken up.
_STILL_FOUND = re.compile(r":(?=//|[\w+/-]+[:\[])|www(?=\.)|(?<=\w)@|[<>~-](?=[-=>])", re.IGNORECASE)
_WORD_JOINER = "\u2060"
_STYLE = STYLE + Path(__file__).with_name("dashboard.css").read_text(encoding="utf-8")


def md(text: str) -> str:
    """For anywhere that Streamlit reads Markdown: labels, captions, alerts, toasts and titles."""
    apart = _STILL_FOUND.sub(lambda found: found[0] + _WORD_JOINER, text)
    lines = (_PUNCTUATION.sub(r"\\\g<0>", line.strip()) for line in apart.splitlines())
    return "  \n".join(lines)


def plain(text: str) -> None:
    st.text(text)


def chat(transcript: Transcript, cited: Collection[int] = (), start: int = 0) -> None:
    """The one way to show a chat."""
    st.html(chat_html(transcript, cited, start))


def diff(old: str, new: str) -> None:
    st.html(diff_html(old, new))


def local(moment: datetime) -> datetime:
    """In the reader's own time zone."""
    return moment.astimezone(ZoneInfo(st.context.timezone or "UTC"))


def when(moment: datetime) -> str:
    shown = local(moment)
    return f"{shown.day} {shown:%b %Y, %H:%M}"


def ago(moment: datetime) -> str:
    seconds = (now() - moment).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def load_style() -> None:
    st.html(f"<style>{_STYLE}</style>")
