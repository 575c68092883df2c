"""Answers /?text=... with the verdict of the model that sweep.py has saved."""

from typing import Any

import model
from ray import serve


class Reviewer:
    def __init__(self) -> None:
        self.weights = model.load()

    def __call__(self, request: Any) -> str:
        return "good\n" if model.is_good(self.weights, request.query_params["text"]) else "bad\n"


reviewer = serve.deployment(Reviewer).bind()
