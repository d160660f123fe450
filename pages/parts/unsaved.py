"""What each person has typed and not saved. It outlasts leaving a screen or reloading it, but not a restart."""

from typing import Any, TypeVar

import streamlit as st

from core.workspace import Actor

T = TypeVar("T")


def of(actor: Actor, kind: type[T]) -> dict[str, T]:
    return _kept(actor.person.id, f"{kind.__module__}.{kind.__name__}")


@st.cache_resource(show_spinner=False)
def _kept(person_id: str, kind: str) -> dict[str, Any]:
    return {}
