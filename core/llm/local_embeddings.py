"""The small embedding models that run in this process."""

import asyncio
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from core.llm import hub
from core.records.errors import RunStopped
from core.records.text import shorten

if TYPE_CHECKING:
    from fastembed import TextEmbedding

# The ONNX runtime reads this when it is first imported, and otherwise reports its use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_TOKENIZER_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_loading = threading.Lock()
_workers = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "embedding")


@dataclass(frozen=True)
class LocalEncoder:
    repository: str
    file: str

    async def __call__(self, texts: Sequence[str]) -> list[bytes]:
        model = await asyncio.to_thread(self._loaded)
        loop = asyncio.get_running_loop()
        return await asyncio.gather(*(loop.run_in_executor(_workers, _encode, model, text) for text in texts))

    def _loaded(self) -> "TextEmbedding":
        with _loading:
            return _load(self)


ENGLISH = LocalEncoder("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
MULTILINGUAL = LocalEncoder("Qdrant/paraphrase-multilingual-MiniLM-L12-v2-onnx-Q", "model_optimized.onnx")


def _encode(model: "TextEmbedding", text: str) -> bytes:
    """One text at a time: a quantised model's vector for a text shifts with the rest of its batch."""
    [vector] = model.embed([text])
    return vector.astype("<f4").tobytes()


@cache
def _load(encoder: LocalEncoder) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = encoder.repository
    try:
        folder, *_ = [hub.fetch(name, file).parent for file in (*_TOKENIZER_FILES, encoder.file)]
        if all(known["model"] != name for known in TextEmbedding.list_supported_models()):
            TextEmbedding.add_custom_model(
                name, PoolingType.MEAN, True, ModelSource(hf=name), dim=384, model_file=encoder.file
            )
        # Each worker has a text of its own. Within one text, further threads would mostly spin.
        return TextEmbedding(name, specific_model_path=str(folder), cache_dir=str(folder), threads=1)
    # The hub's client and the ONNX runtime share no base class for their failures.
    except Exception as error:
        raise RunStopped(
            f'The model that compares meanings, "{name}", could not be loaded. Its first use needs a '
            f"connection to huggingface.co. The cause: {shorten(str(error), 160)}"
        ) from error
