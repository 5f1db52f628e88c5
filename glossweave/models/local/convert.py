"""T5's published weights, rewritten for CTranslate2. Its own converter would need torch."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

_FARTHEST_POSITION = 128  # T5's default, which its configuration leaves out


def convert(published: Path, converted: Path) -> None:
    config = json.loads((published / "config.json").read_bytes())
    weights = load_file(published / "model.safetensors")
    spec = TransformerSpec.from_config(
        config["num_layers"], config["num_heads"], relative_attention_bias=True, rms_norm=True
    )
    _fill(spec.encoder, "encoder", weights)
    _fill(spec.decoder, "decoder", weights)
    shared = weights["shared.weight"]
    spec.encoder.embeddings[0].weight = shared
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = shared
    spec.decoder.scale_outputs = config["d_model"] ** -0.5

    pieces = SentencePieceProcessor(model_proto=(published / "spiece.model").read_bytes())
    vocabulary = pieces.id_to_piece(list(range(len(pieces))))
    vocabulary += [f"<extra_id_{number}>" for number in range(len(shared) - len(vocabulary))]
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.bos_token = spec.config.decoder_start_token = "<pad>"

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(converted))
    shutil.copyfile(published / "spiece.model", converted / "spiece.model")


def _fill(stack: Any, side: str, weights: Mapping[str, Any]) -> None:
    def stacked(module: str, *names: str) -> Any:
        return np.concatenate([weights[f"{module}.{name}.weight"] for name in names])

    stack.scale_embeddings = False
    stack.layer_norm.gamma = stacked(side, "final_layer_norm")
    positions = stacked(f"{side}.block.0.layer.0", "SelfAttention.relative_attention_bias")
    for number, layer in enumerate(stack.layer):
        layer.self_attention.relative_attention_bias = positions
        layer.self_attention.relative_attention_max_distance = np.int32(_FARTHEST_POSITION)
        attentions = [(layer.self_attention, "SelfAttention", ["qkv", "o"])]
        if side == "decoder":
            attentions.append((layer.attention, "EncDecAttention", ["q", "kv", "o"]))
        for place, (attention, name, fused) in enumerate(attentions):
            module = f"{side}.block.{number}.layer.{place}"
            attention.queries_scale = 1.0
            attention.layer_norm.gamma = stacked(module, "layer_norm")
            for linear, letters in zip(attention.linear, fused, strict=True):
                linear.weight = stacked(f"{module}.{name}", *letters)
        module = f"{side}.block.{number}.layer.{len(attentions)}"
        layer.ffn.layer_norm.gamma = stacked(module, "layer_norm")
        layer.ffn.linear_0.weight = stacked(module, "DenseReluDense.wi")
        layer.ffn.linear_1.weight = stacked(module, "DenseReluDense.wo")
