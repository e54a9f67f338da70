"""Reads the fields of a JSON request. A missing or mistyped one is a `ValueError`."""

from typing import Any, TypeVar

Json = dict[str, Any]
T = TypeVar("T")

KINDS = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def checked(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind) or type(value) is not kind:  # True must not pass for an int
        raise ValueError(f"'{name}' must be {KINDS[kind]}")
    return value


def field(data: Json, name: str, kind: type[T]) -> T:
    return checked(data.get(name), kind, name)


def items(data: Json, name: str, kind: type[T]) -> list[T]:
    return [checked(item, kind, f"{name}[]") for item in field(data, name, list)]


def number(data: Json, name: str, least: int, most: int) -> int:
    if not least <= (value := field(data, name, int)) <= most:
        raise ValueError(f"'{name}' runs from {least} to {most}")
    return value
