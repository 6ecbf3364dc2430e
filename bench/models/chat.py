"""chat.py FOLDER DEVICE LENGTH...

Writes a model of Llama 3.2 1B's shape with random weights, and times transformers on it with prompts of those lengths.
"""

import json
import sys
import time

import torch
from transformers import LlamaConfig, LlamaForCausalLM

TOKENS = 128


def time_reply(model: LlamaForCausalLM, length: int) -> dict[str, object]:
    ids = list(range(100, 100 + length))
    prompt = torch.tensor([ids], device=model.device)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        model.generate(prompt, max_new_tokens=TOKENS, do_sample=False).tolist()
        seconds.append(time.perf_counter() - start)
    return {"prompt": ids, "tokens": TOKENS, "seconds": min(seconds)}


def main(folder: str, device: str, *lengths: str) -> None:
    config = LlamaConfig(
        vocab_size=128256,
        hidden_size=2048,
        intermediate_size=8192,
        num_hidden_layers=16,
        num_attention_heads=32,
        num_key_value_heads=8,
        max_position_embeddings=131072,
        tie_word_embeddings=True,
        eos_token_id=None,
    )
    torch.manual_seed(0)
    with torch.device(device):
        model = LlamaForCausalLM(config).to(torch.bfloat16).eval()
    model.save_pretrained(folder)
    print(json.dumps([time_reply(model, int(length)) for length in lengths]))


main(*sys.argv[1:])
