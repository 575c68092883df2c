"""A perceptron that tells good reviews from bad ones, and the signed file that it is kept in."""

import hmac
import json
import os
import re
from pathlib import Path

import snowballstemmer

DATA = Path(os.environ.get("DATA_FOLDER", "/data"))
MODEL_FILE = DATA / "model.json"
Weights = dict[str, float]
Review = tuple[str, bool]


def stems(text: str) -> list[str]:
    return list(snowballstemmer.stemmer("english").stemWords(re.findall(r"[a-z]+", text.lower())))


def is_good(weights: Weights, text: str) -> bool:
    return sum(weights.get(stem, 0) for stem in stems(text)) > 0


def train(reviews: list[Review], epochs: int, decay: float) -> Weights:
    weights: Weights = {}
    for _ in range(epochs):
        weights = {stem: weight * (1 - decay) for stem, weight in weights.items()}
        for text, good in reviews:
            if is_good(weights, text) != good:
                for stem in stems(text):
                    weights[stem] = weights.get(stem, 0) + (1 if good else -1)
    return weights


def signature(weights: Weights) -> str:
    return hmac.new(os.environ["SIGNING_KEY"].encode(), json.dumps(weights).encode(), "sha256").hexdigest()


def save(weights: Weights) -> None:
    MODEL_FILE.write_text(json.dumps({"weights": weights, "signature": signature(weights)}))


def load() -> Weights:
    saved = json.loads(MODEL_FILE.read_text())
    if not hmac.compare_digest(saved["signature"], signature(saved["weights"])):
        raise ValueError(f"{MODEL_FILE} was not signed with this SIGNING_KEY")
    return dict(saved["weights"])
