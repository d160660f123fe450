"""Starting, measuring and stopping the local model. Everything here blocks."""

import json
import os
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

from core.llm.local.machine import CONTEXT, LONGEST_ANSWER, Machine
from core.records.base import Json, Record
from core.records.errors import Invalid
from core.records.models import ModelEndpoint

_SHORTEST_TIMEOUT = 120
_MEASURING_TIMEOUT = 600
_LARGEST_PROMPT_CACHE = 2**31


class Speed(Record):
    """In tokens a second."""

    reading: float
    writing: float

    def seconds_for(self, read: int, written: int) -> float:
        return read / self.reading + written / self.writing


class LocalServer:
    """Serves the file on loopback, behind a random key, from its creation until `stop`."""

    def __init__(self, path: Path, name: str, machine: Machine) -> None:
        size = path.stat().st_size
        self._name, self._key = name, secrets.token_urlsafe(32)
        self._at_once = machine.calls_at_once(size)
        settings = {
            "path": str(path),
            "key": self._key,
            "at_once": self._at_once,
            "threads": machine.threads,
            "context": CONTEXT,
            "longest_answer": LONGEST_ANSWER,
            "prompt_cache": min(machine.spare_memory(size) // 4, _LARGEST_PROMPT_CACHE),
        }
        # In a session of its own, Ctrl-C reaches Rehearsal alone, which then stops things in order.
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            # Threads that spin while they wait are ten times slower as soon as anything else is running.
            env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
            start_new_session=True,
        )
        try:
            self._address = self._await_address(settings)
            self._uses_tools = bool(self._ask("/props")["chat_template_caps"]["supports_tools"])
        except BaseException:
            self.stop()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError, ValueError):
            self._process.communicate()

    def endpoint(self, speed: Speed) -> ModelEndpoint:
        slowest_call = speed.seconds_for(CONTEXT - LONGEST_ANSWER, LONGEST_ANSWER) * self._at_once
        no_tools = (
            f'The local model "{self._name}" cannot use tools, and this agent has some. '
            "An admin can choose another model in Settings."
        )
        return ModelEndpoint(
            url=f"{self._address}/v1",
            key=self._key,
            timeout=max(round(2 * slowest_call), _SHORTEST_TIMEOUT),
            concurrency=self._at_once,
            only_model=self._name,
            tools_refusal="" if self._uses_tools else no_tools,
        )

    def measure(self) -> Speed:
        request = {"prompt": "Where is my parcel? " * 50, "n_predict": 32, "ignore_eos": True, "cache_prompt": False}
        timings = self._ask("/completion", request)["timings"]
        return Speed(reading=timings["prompt_per_second"], writing=timings["predicted_per_second"])

    def _await_address(self, settings: Json) -> str:
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            print(json.dumps(settings), file=self._process.stdin, flush=True)
        for line in self._process.stdout:
            if line.startswith("http://127.0.0.1:"):
                return str(line.strip())
        raise Invalid(
            f'"{self._name}" could not be started. Its file may be damaged or not a chat model, '
            "or the computer may be short of memory."
        )

    def _ask(self, path: str, body: Json | None = None) -> Json:
        import urllib.request

        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        request = urllib.request.Request(self._address + path, json.dumps(body).encode() if body else None, headers)
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with without_proxy.open(request, timeout=_MEASURING_TIMEOUT) as response:
                return dict(json.load(response))
        except OSError as error:
            raise Invalid(f'"{self._name}" started, but does not answer. It may not be a chat model.') from error
