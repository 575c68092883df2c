"""Trains a model for each decay rate, in parallel, and keeps the best."""

import argparse
import csv
import json
from pathlib import Path

import model
import ray


def trial(reviews: list[model.Review], epochs: int, decay: float) -> tuple[float, float, model.Weights]:
    held_out = reviews[-8:]
    weights = model.train(reviews[:-8], epochs, decay)
    return (
        sum(model.is_good(weights, text) == good for text, good in held_out) / len(held_out),
        decay,
        weights,
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--epochs", type=int, default=3)
    epochs = parser.parse_args().epochs
    with (model.DATA / "reviews.csv").open(newline="") as file:
        reviews = [(row["text"], row["verdict"] == "good") for row in csv.DictReader(file)]

    trials = ray.get([ray.remote(trial).remote(reviews, epochs, decay) for decay in (0.0, 0.2, 0.5)])
    accuracy, decay, weights = max(trials, key=lambda one: one[0])
    model.save(weights)
    Path("best.json").write_text(json.dumps({"epochs": epochs, "decay": decay, "accuracy": accuracy}))
    print(f"Best of {len(trials)} trials after {epochs} epochs: accuracy {accuracy:.2f}")


if __name__ == "__main__":
    main()
