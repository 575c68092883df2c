"""Answers /greet?name=Ada with "Hello, Ada!"."""

from typing import Any

from ray import serve


class Greeter:
    def __init__(self, greeting: str) -> None:
        self.greeting = greeting

    def __call__(self, request: Any) -> str:
        return f"{self.greeting}, {request.query_params.get('name', 'world')}!"


def app(args: dict[str, str]) -> Any:
    return serve.deployment(Greeter).bind(args["greeting"])
