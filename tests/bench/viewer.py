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
        self._page, self._query, self._buttons, self._polls = "", "", {}, {}
        self.text = ""

    async def open(self, page, **query):
        """Seconds until the screen is whole."""
        self._page, self._query = "" if page == "overview" else page, urlencode(query)
        return await self._rerun()

    async def click(self, label):
        return await self._rerun(button=self._buttons[label])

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
                self._buttons, self._polls, self.text = {}, {}, ""
                pages = {page.page_script_hash: page.url_pathname for page in message.navigation.app_pages}
                self._page = pages[message.navigation.page_script_hash]
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "auto_rerun":
                every = message.auto_rerun.interval
                self._polls.setdefault(message.auto_rerun.fragment_id, (time.monotonic() + every, every))
            case "delta":
                element = message.delta.new_element
                self.text += (element.alert.body + element.heading.body).replace("\\", "")
                if element.button.id:
                    self._buttons.setdefault(element.button.label, element.button.id)
