"""Downloads a Whisper model, and writes it in whisper.cpp's format.

Usage: convert_whisper.py openai/whisper-base OUTPUT_PATH
"""

import json
import pathlib
import struct
import sys
from typing import Any

import numpy
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

MAGIC = 0x67676D6C
HEADER_FIELDS = (
    "vocab_size max_source_positions d_model encoder_attention_heads encoder_layers "
    "max_target_positions d_model decoder_attention_heads decoder_layers num_mel_bins"
)
# From the tensor names of transformers to whisper.cpp's, applied in this order.
NAME_REPLACEMENTS = {
    "model.": "",
    "layers": "blocks",
    "self_attn_layer_norm": "attn_ln",
    "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln",
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "self_attn": "attn",
    "encoder_attn": "cross_attn",
    "q_proj": "query",
    "k_proj": "key",
    "v_proj": "value",
    "out_proj": "out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
    "embed_tokens": "token_embedding",
}


def read_json(model_name: str, file_name: str) -> Any:
    return json.loads(pathlib.Path(hf_hub_download(model_name, file_name)).read_bytes())


def pack_integers(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}i", *values)


def encode_vocabulary(vocabulary: dict[str, int]) -> bytes:
    # Byte-level BPE spells each unprintable byte as a code point from 256 up.
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    unprintable = [byte for byte in range(256) if byte not in printable]
    translation = dict(enumerate(unprintable, start=256))
    tokens = sorted(vocabulary, key=lambda token: vocabulary[token])
    encoded = [token.translate(translation).encode("latin-1") for token in tokens]
    return pack_integers(len(encoded)) + b"".join(
        pack_integers(len(token)) + token for token in encoded
    )


def encode_tensor(name: str, tensor: NDArray[Any]) -> bytes:
    for old, new in NAME_REPLACEMENTS.items():
        name = name.replace(old, new)
    is_half = tensor.ndim > 1 and "positional" not in name
    if "conv" in name and tensor.ndim == 1:
        tensor = tensor.reshape(-1, 1)
    header = pack_integers(tensor.ndim, len(name), is_half, *reversed(tensor.shape))
    return header + name.encode() + tensor.astype("<f2" if is_half else "<f4").tobytes()


def convert_model(model_name: str, output_path: str) -> None:
    config = read_json(model_name, "config.json")
    filters = numpy.array(read_json(model_name, "preprocessor_config.json")["mel_filters"], "<f4")
    with open(output_path, "wb") as output:
        # The last field, 1, selects 16-bit weights.
        output.write(pack_integers(MAGIC, *(config[field] for field in HEADER_FIELDS.split()), 1))
        output.write(pack_integers(*filters.shape) + filters.tobytes())
        output.write(encode_vocabulary(read_json(model_name, "vocab.json")))
        tensors = load_file(hf_hub_download(model_name, "model.safetensors"))
        output.writelines(encode_tensor(name, tensor) for name, tensor in tensors.items())


if __name__ == "__main__":
    convert_model(*sys.argv[1:])
