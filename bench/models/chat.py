"""Writes a model of Llama 3.2 1B's shape with random weights, and times transformers on it: chat.py FOLDER DEVICE"""

import json
import sys
import time

import torch
from transformers import LlamaConfig, LlamaForCausalLM

PROMPT = list(range(100, 132))
TOKENS = 128


def main(folder: str, device: str) -> None:
    config = LlamaConfig(
        vocab_size=128256,
        hidden_size=2048,
        intermediate_size=8192,
        num_hidden_layers=16,
        num_attention_heads=32,
        num_key_value_heads=8,
        tie_word_embeddings=True,
        eos_token_id=None,
    )
    torch.manual_seed(0)
    with torch.device(device):
        model = LlamaForCausalLM(config).to(torch.bfloat16).eval()
    model.save_pretrained(folder)

    prompt = torch.tensor([PROMPT], device=device)
    seconds = []
    for _ in range(4):
        start = time.perf_counter()
        model.generate(prompt, max_new_tokens=TOKENS, do_sample=False).tolist()
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"prompt": PROMPT, "tokens": TOKENS, "seconds": min(seconds)}))


main(*sys.argv[1:])
