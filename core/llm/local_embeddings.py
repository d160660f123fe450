"""The small embedding models that run in this process."""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from core.llm import hub
from core.records.errors import RunStopped
from core.records.text import shorten

if TYPE_CHECKING:
    from fastembed import TextEmbedding

_TOKENIZER_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
_loading = threading.Lock()


@dataclass(frozen=True)
class LocalEncoder:
    repository: str
    file: str

    async def __call__(self, texts: Sequence[str]) -> list[bytes]:
        return await asyncio.to_thread(self._encode, texts)

    def _encode(self, texts: Sequence[str]) -> list[bytes]:
        with _loading:
            model = _load(self)
        # One at a time: a quantised model's vector for a text shifts with the rest of its batch.
        return [vector.astype("<f4").tobytes() for vector in model.embed(texts, batch_size=1)]


ENGLISH = LocalEncoder("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
MULTILINGUAL = LocalEncoder("Qdrant/paraphrase-multilingual-MiniLM-L12-v2-onnx-Q", "model_optimized.onnx")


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
        # On one text at a time, further threads mostly spin.
        return TextEmbedding(name, specific_model_path=str(folder), cache_dir=str(folder), threads=1)
    # The hub's client and the ONNX runtime share no base class for their failures.
    except Exception as error:
        raise RunStopped(
            f'The model that compares meanings, "{name}", could not be loaded. Its first use needs a '
            f"connection to huggingface.co. The cause: {shorten(str(error), 160)}"
        ) from error
