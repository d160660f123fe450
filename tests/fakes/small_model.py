"""SmolLM2-135M-Instruct as a GGUF file: a real model, small enough to test with and too small to use."""

import json
import os
import struct

import gguf
import numpy as np

from core.llm import hub

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def small_model(folder, name="SmolLM2-135M-Instruct", template=None):
    """Converts it the first time, and returns the file."""
    path = folder / f"{name}.gguf"
    if not path.exists():
        partial = path.with_suffix(f".{os.getpid()}.partial")
        _convert(partial, template or _read("tokenizer_config.json")["chat_template"])
        partial.replace(path)
    return path


def _read(file):
    return json.loads(hub.fetch(REPOSITORY, file).read_bytes())


def _convert(path, template):
    config, writer = _read("config.json"), gguf.GGUFWriter(path, "llama")
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_tokenizer(writer, config)
    writer.add_chat_template(template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in _tensors():
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs, where the original rotates each head's two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_tokenizer(writer, config):
    tokenizer = _read("tokenizer.json")
    vocabulary, special = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if at in special else gguf.TokenType.NORMAL for at in range(len(vocabulary))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors():
    """The weights are bfloat16, which numpy lacks: each is the upper half of a float32."""
    data = memoryview(hub.fetch(REPOSITORY, "model.safetensors").read_bytes())
    [length] = struct.unpack_from("<Q", data)
    for name, tensor in json.loads(bytes(data[8 : 8 + length])).items():
        if name != "__metadata__":
            start, end = (8 + length + offset for offset in tensor["data_offsets"])
            halves = np.frombuffer(data[start:end], "<u2").astype(np.uint32)
            yield name, (halves << 16).view(np.float32).reshape(tensor["shape"])
