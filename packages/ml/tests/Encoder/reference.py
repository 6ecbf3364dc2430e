"""Writes small encoders with random weights into a folder, each with the answers that NumPy computes in doubles."""

import json
import math
import string
import sys
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

WIDTH, HEADS, LAYERS, POSITIONS = 12, 3, 2, 160
# RoBERTa and MPNet have their padding at id 1.
TOKENS = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", "[MASK]", *string.ascii_lowercase]
QUERY = "w h y"
TEXTS = ["c a b", "", " ".join(string.ascii_lowercase * 7), "z", "h e l l o"]
PROMPTS = {"query": "q q ", "document": "d "}
POOLINGS = ["cls", "max", "mean", "mean_sqrt_len_tokens", "weightedmean", "lasttoken"]

BERT_PARTS = """attention.self.query attention.self.key attention.self.value attention.output.dense
    attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"""
MPNET_PARTS = """attention.attn.q attention.attn.k attention.attn.v attention.attn.o
    attention.LayerNorm intermediate.dense output.dense output.LayerNorm"""
DISTILBERT_PARTS = """attention.q_lin attention.k_lin attention.v_lin attention.out_lin
    sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm"""
ROBERTA_HEAD = ("classifier.dense", "classifier.out_proj")
# For each: its class in transformers, its weights' prefix, its layers' parts, and its head's two layers.
FAMILIES = {
    "bert": ("Bert", "bert.", BERT_PARTS, ("bert.pooler.dense", "classifier")),
    "roberta": ("Roberta", "roberta.", BERT_PARTS, ROBERTA_HEAD),
    "xlm-roberta": ("XLMRoberta", "roberta.", BERT_PARTS, ROBERTA_HEAD),
    "camembert": ("Camembert", "roberta.", BERT_PARTS, ROBERTA_HEAD),
    "mpnet": ("MPNet", "mpnet.", MPNET_PARTS, ROBERTA_HEAD),
    "distilbert": ("DistilBert", "distilbert.", DISTILBERT_PARTS, ("pre_classifier", "classifier")),
}

chance = np.random.default_rng(1)


def random(*shape, scale=0.4):
    return chance.normal(0, scale, shape).astype(np.float32)


def layer(name, *shape):
    """A weight and its bias. With one axis they are a normalization's."""
    return {f"{name}.weight": random(*shape) + (len(shape) == 1), f"{name}.bias": random(shape[0], scale=0.1)}


def softmax(x):
    powers = np.exp(x - x.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)


def bucket(offset):
    """MPNet's row of biases for a key that lies `offset` after its query."""
    limits = [*range(1, 9), 12, 16, 23, 32, 46, 64, 91]
    return 16 * (offset > 0) + np.searchsorted(limits, abs(offset), side="right")


class Model:
    def __init__(self, family, labels):
        self.family = family
        self.architecture, self.prefix, parts, self.head = FAMILIES[family]
        stack = "transformer" if family == "distilbert" else "encoder"
        self.layers = [[f"{self.prefix}{stack}.layer.{i}.{part}" for part in parts.split()] for i in range(LAYERS)]
        self.first_position = 0 if family in ("bert", "distilbert") else 2
        self.epsilon = 1e-12 if family == "distilbert" else 0.01
        self.labels = labels

        tables = {"word": len(TOKENS), "position": POSITIONS}
        tables |= {} if family in ("mpnet", "distilbert") else {"token_type": 2}
        self.weights = {self.table(name): random(rows, WIDTH) for name, rows in tables.items()}
        self.weights |= layer(f"{self.prefix}embeddings.LayerNorm", WIDTH)
        if family == "mpnet":
            self.weights["mpnet.encoder.relative_attention_bias.weight"] = random(32, HEADS, scale=1)
        shapes = [(WIDTH, WIDTH)] * 4 + [(WIDTH,), (20, WIDTH), (WIDTH, 20), (WIDTH,)]
        for names in self.layers:
            for name, shape in zip(names, shapes):
                self.weights |= layer(name, *shape)
        self.weights |= layer(self.head[0], WIDTH, WIDTH) | layer(self.head[1], labels, WIDTH)

    def table(self, name):
        return f"{self.prefix}embeddings.{name}_embeddings.weight"

    def linear(self, x, name):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def norm(self, x, name):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self.epsilon)
        return standard * self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def forward(self, text, query=None):
        """One text by itself, so there is no padding and no mask."""
        first = ["[CLS]"] if query is None else ["[CLS]", *query.split(), "[SEP]"]
        room = POSITIONS - self.first_position - len(first) - 1
        ids = [TOKENS.index(token) for token in [*first, *text.split()[:room], "[SEP]"]]
        places = np.arange(len(ids))
        x = self.weights[self.table("word")][ids].astype(float)
        x += self.weights[self.table("position")][places + self.first_position]
        if self.table("token_type") in self.weights:
            is_second = (places >= len(first)) & (query is not None and self.family == "bert")
            x += self.weights[self.table("token_type")][is_second.astype(int)]
        x = self.norm(x, f"{self.prefix}embeddings.LayerNorm")

        biases = self.weights.get("mpnet.encoder.relative_attention_bias.weight", np.zeros((32, HEADS)))
        bias = biases[bucket(places - places[:, None])].transpose(2, 0, 1)
        for names in self.layers:
            q, k, v = (self.linear(x, name).reshape(len(x), HEADS, -1).swapaxes(0, 1) for name in names[:3])
            mixed = softmax(q @ k.swapaxes(1, 2) / math.sqrt(WIDTH / HEADS) + bias) @ v
            x = self.norm(x + self.linear(np.hstack(mixed), names[3]), names[4])
            hidden = self.linear(x, names[5])
            hidden *= (1 + np.vectorize(math.erf)(hidden / math.sqrt(2))) / 2
            x = self.norm(x + self.linear(hidden, names[6]), names[7])
        return x

    def logits(self, text, query=None):
        hidden = self.linear(self.forward(text, query)[0], self.head[0])
        return self.linear(np.maximum(hidden, 0) if self.family == "distilbert" else np.tanh(hidden), self.head[1])

    def write(self, folder, files):
        config = dict(model_type=self.family, architectures=[f"{self.architecture}ForSequenceClassification"])
        config |= dict(vocab_size=len(TOKENS), max_position_embeddings=POSITIONS, pad_token_id=1)
        config |= dict(id2label=dict(enumerate(["good", "bad", "ugly"][: self.labels])))
        if self.family == "distilbert":
            config |= dict(dim=WIDTH, hidden_dim=20, n_layers=LAYERS, n_heads=HEADS)
        else:
            config |= dict(hidden_size=WIDTH, intermediate_size=20, layer_norm_eps=self.epsilon)
            config |= dict(num_hidden_layers=LAYERS, num_attention_heads=HEADS)
        inputs = ["input_ids", "attention_mask"] + ["token_type_ids"] * (self.family == "bert")
        tokenizer = dict(tokenizer_class="BertTokenizer", model_input_names=inputs)
        tokenizer |= dict(model_max_length=POSITIONS - self.first_position)

        # The weights lie in two shards.
        shards = {name: f"model-{place % 2}.safetensors" for place, name in enumerate(self.weights)}
        files |= {"config": config, "tokenizer_config": tokenizer}
        files |= {"model.safetensors.index": {"metadata": {}, "weight_map": shards}}
        for name, contents in files.items():
            path = folder / f"{name}.json"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(contents, default=np.ndarray.tolist))
        for shard in set(shards.values()):
            save_file({name: array for name, array in self.weights.items() if shards[name] == shard}, folder / shard)
        (folder / "vocab.txt").write_text("\n".join(TOKENS) + "\n")


def write_with_modules(folder):
    """A model with prompts that the pooling leaves out, every mode of pooling, a dense layer and a normalization."""
    model = Model("bert", 1)
    dense = layer("linear", 5, WIDTH * len(POOLINGS))
    dense["linear.weight"] /= 10

    def embed(prompt, text):
        skipped = 1 + len(prompt.split())
        x = model.forward(prompt + text)[skipped:]
        weighted_mean = np.average(x, axis=0, weights=np.arange(len(x)) + skipped + 1)
        pooled = np.concatenate([x[0], x.max(0), x.mean(0), x.sum(0) / math.sqrt(len(x)), weighted_mean, x[-1]])
        vector = np.tanh(dense["linear.weight"] @ pooled + dense["linear.bias"])
        return vector / np.linalg.norm(vector)

    paths = {"Transformer": "", "Pooling": "1_Pooling", "Dense": "2_Dense", "Normalize": "3_Normalize"}
    modules = [dict(name=kind, path=path, type=f"sentence_transformers.models.{kind}") for kind, path in paths.items()]
    answers = dict(texts=TEXTS, query=QUERY, query_vector=embed(PROMPTS["query"], QUERY))
    answers |= dict(vectors=[embed(PROMPTS["document"], text) for text in TEXTS])
    files = {
        "modules": modules,
        "config_sentence_transformers": dict(prompts=PROMPTS),
        "1_Pooling/config": dict(embedding_dimension=WIDTH, pooling_mode=POOLINGS, include_prompt=False),
        "2_Dense/config": dict(in_features=WIDTH * len(POOLINGS), out_features=5, activation_function="torch.nn.Tanh"),
        "answers": answers,
    }
    model.write(folder, files)
    save_file(dense, folder / "2_Dense/model.safetensors")


def main(root):
    for family in FAMILIES:
        model = Model(family, 3)
        answers = dict(texts=TEXTS, means=[model.forward(text).mean(0) for text in TEXTS])
        answers |= dict(firsts=[model.forward(text)[0] for text in TEXTS])
        answers |= dict(probabilities=[softmax(model.logits(text)) for text in TEXTS])
        model.write(root / family, {"answers": answers})

        model = Model(family, 1)
        logits = np.concatenate([model.logits(text, QUERY) for text in TEXTS])
        answers = dict(texts=TEXTS, query=QUERY, logits=logits, scores=1 / (1 + np.exp(-logits)))
        model.write(root / f"{family}-reranker", {"answers": answers})
    write_with_modules(root / "modules")


main(Path(sys.argv[1]))
