"""A real HTTP server on loopback, in a thread of its own."""

import asyncio
import threading

from aiohttp import web


class LoopbackServer:
    """Serves every request with `async handle(request)`. Use it with `with`."""

    tls = None
    """An SSL context makes it serve HTTPS."""

    def __init__(self, handle=None):
        if handle:
            self.handle = handle

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        server = web.Server(self.handle, access_log=None, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048, ssl_context=self.tls).start()
        self.address = f"http{'s' if self.tls else ''}://127.0.0.1:{self._runner.addresses[0][1]}"
