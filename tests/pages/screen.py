"""Screens without a browser, through Streamlit's AppTest."""

import re

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from pages.parts import session


def _script():
    import streamlit as st

    import app

    app.main(st.session_state["workspace"])


class Screen:
    def __init__(self, workspace, monkeypatch, actor, name, query):
        monkeypatch.setattr(session, "token", lambda _: session.st.session_state["token"])
        self.app = AppTest.from_function(_script, default_timeout=60)
        self.app.session_state["workspace"] = workspace
        self.app.session_state["token"] = actor.token if actor else ""
        self.app._page_hash = calc_hash(name)
        self.app.query_params.update(query)
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, [*self.app.exception[0].stack_trace, self.app.exception[0].message]
        return self

    @property
    def text(self):
        """Everything written in the main area, without Markdown's escapes."""
        written = []
        for element in self.app.main:
            proto = getattr(element, "proto", None)
            written += [str(getattr(proto, part, "")) for part in ("body", "label", "text")]
        return re.sub(r"\\(.)|\u2060", lambda found: found[1] or "", "\n".join(filter(None, written)))

    @property
    def buttons(self):
        return [button.label for button in self.app.button if not button.disabled]

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    def fill(self, label, value):
        fields = [*self.app.text_input, *self.app.text_area, *self.app.number_input, *self.app.selectbox]
        next(field for field in [*fields, *self.app.checkbox] if field.label == label).set_value(value)
        return self
