"""A stand-in for Hugging Face, which the real client talks to."""

import hashlib
from contextlib import contextmanager

import pytest
from aiohttp import web

from core.llm import hub  # noqa: F401  (it configures the client, which must not be imported before)
from tests.fakes.server import LoopbackServer

REPOSITORY = "maker/Model-GGUF"
_COMMIT = "a" * 40


@contextmanager
def fake_hub(files, cache):
    """Serves `files`, a dict of names and bytes, as REPOSITORY. Downloads go to the folder `cache`."""

    async def handle(request):
        if request.path == f"/api/models/{REPOSITORY}":
            return web.json_response({"id": REPOSITORY, "siblings": [{"rfilename": name} for name in files]})
        content = files.get(request.path.removeprefix(f"/{REPOSITORY}/resolve/main/"))
        if content is None:
            return web.Response(status=404)
        headers = {"X-Repo-Commit": _COMMIT, "ETag": hashlib.sha256(content).hexdigest()}
        return web.Response(body=content, headers=headers)

    from huggingface_hub import constants, hf_api

    with LoopbackServer(handle) as server, pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "ENDPOINT", server.address)
        patch.setattr(hf_api.api, "endpoint", server.address)
        address = server.address + "/{repo_id}/resolve/{revision}/{filename}"
        patch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        patch.setattr(constants, "HF_HUB_CACHE", str(cache))
        patch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
        yield
