import os
import subprocess
import sys

import numpy as np
import pytest
from aiohttp import web

from core.llm import ModelClient, hub, local_embeddings
from core.llm.embeddings import Embedders
from core.records.errors import RunStopped, Undecided
from core.records.models import ModelEndpoint
from tests.fakes.embeddings import MemoryCache
from tests.fakes.server import LoopbackServer


async def test_vectors_have_length_one_and_are_kept_by_model_and_content(provider):
    cache = MemoryCache()
    async with ModelClient(provider.connection().endpoint) as client:
        embedders = Embedders(client, cache)
        vectors = await embedders.endpoint("one").embed(["late parcel", "a refund", "late parcel"])
        await embedders.endpoint("one").embed(["a question"], keep=False)
        assert len(cache) == 2
        await embedders.endpoint("two").embed(["a refund"])
        assert len(cache) == 3
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert (vectors[0] == vectors[2]).all()


@pytest.mark.parametrize(
    "answer",
    [{}, {"data": []}, {"data": [{"embedding": "AAAA"}] * 2}, {"data": [{"embedding": [1]}, {"embedding": [1, 2]}]}],
)
async def test_an_answer_that_is_not_embeddings_is_an_error(answer):
    async def handle(request):
        return web.json_response(answer)

    with LoopbackServer(handle) as server:
        async with ModelClient(ModelEndpoint(url=server.address)) as client:
            with pytest.raises(Undecided, match="something other than embeddings"):
                await Embedders(client).endpoint("one").embed(["a", "b"])


def test_only_english_gets_the_english_model():
    names = {language: Embedders().local(language).name for language in ("en", "en-GB", "English", "es", "fr")}
    assert names["en"] == names["en-GB"] == names["English"] != names["es"] == names["fr"]


async def test_a_model_that_cannot_be_loaded_says_so(monkeypatch, tmp_path):
    (tmp_path / "config.json").write_text("damaged")
    monkeypatch.setattr(hub, "kept", lambda repository, file: tmp_path / file)
    local_embeddings._load.cache_clear()
    with pytest.raises(RunStopped, match="could not be loaded"):
        await Embedders().local("fr").embed(["Bonjour"])


@pytest.mark.download
async def test_the_english_model_works_offline_once_downloaded(monkeypatch):
    alone = await Embedders().local("en").embed(["My parcel is late"])
    local_embeddings._load.cache_clear()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    late, delivery, cake = await Embedders().local("en").embed(["My parcel is late", "Where is my delivery?", "Cake"])
    assert (late == alone[0]).all()
    assert late @ delivery > late @ cake + 0.2


def test_the_runtime_is_told_to_send_no_telemetry_before_it_is_imported():
    shown = "os.getenv('ORT_DISABLE_TELEMETRY'), 'onnxruntime' in sys.modules"
    code = f"import os, sys, core.llm.local_embeddings; print({shown})"
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", code], env=unset, text=True).split() == ["1", "False"]
