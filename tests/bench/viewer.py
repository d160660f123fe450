"""A browser tab without the browser: it speaks Streamlit's protocol, so only the server's time is measured."""

import asyncio
import time
from contextlib import asynccontextmanager
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect


@asynccontextmanager
async def open_tab(url, cookie):
    address = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, origin=url, additional_headers={"Cookie": cookie}, max_size=None) as socket:
        yield Tab(socket)


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self._page, self._query, self._polls = "", "", {}
        self._states, self._fields = {}, {}
        self.buttons, self.tabs, self.text = {}, {}, ""

    async def open(self, page, **query):
        """Seconds until the screen is whole."""
        self._page, self._query = "" if page == "overview" else page, urlencode(query)
        self._states = {}
        return await self._rerun()

    async def click(self, label):
        return await self._rerun(*self.buttons[label])

    async def choose_tab(self, label):
        self._states[self.tabs[label]] = {"string_value": label}
        return await self._rerun()

    async def type(self, label, text):
        self._states[self._fields[label]] = {"string_value": text}
        return await self._rerun()

    async def stay(self, seconds, until=None):
        """Polls as a browser would, for this long or until some text shows."""
        end = time.monotonic() + seconds
        while not (until and until in self.text):
            due, fragment = min(((due, id) for id, (due, _) in self._polls.items()), default=(end, ""))
            await asyncio.sleep(min(due, end) - time.monotonic())
            if due >= end:
                return
            self._polls[fragment] = (time.monotonic() + self._polls[fragment][1], self._polls[fragment][1])
            await self._rerun(fragment=fragment)

    async def _rerun(self, button="", fragment=""):
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string, state.fragment_id = self._page, self._query, fragment
        for widget, value in self._states.items():
            state.widget_states.widgets.add(id=widget, **value)
        if button:
            state.widget_states.widgets.add(id=button, trigger_value=True)
        started = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self._socket.recv())
            self._read(message)
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                assert "Something went wrong" not in self.text, self._page
                return time.perf_counter() - started

    def _read(self, message):
        match message.WhichOneof("type"):
            case "navigation":
                self.buttons, self.tabs, self._fields, self._polls, self.text = {}, {}, {}, {}, ""
                pages = {page.page_script_hash: page.url_pathname for page in message.navigation.app_pages}
                self._page = pages[message.navigation.page_script_hash]
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun":
                every = message.auto_rerun.interval
                self._polls.setdefault(message.auto_rerun.fragment_id, (time.monotonic() + every, every))
            case "delta":
                self._note(message.delta)

    def _note(self, delta):
        element, block = delta.new_element, delta.add_block
        self.text += (element.alert.body + element.heading.body).replace("\\", "")
        if element.button.id and not element.button.disabled:
            self.buttons.setdefault(element.button.label, (element.button.id, delta.fragment_id))
        for field in (element.text_input, element.text_area):
            self._fields[field.label] = field.id
        if block.HasField("tab_container"):
            self._tabs_widget = block.tab_container.id
        if block.HasField("tab") and self._tabs_widget:
            self.tabs[block.tab.label] = self._tabs_widget
