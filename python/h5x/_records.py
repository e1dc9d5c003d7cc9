"""The plain values that the extension module returns."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict


class StringInfo(NamedTuple):
    """How strings are stored. Those of any length have the length None."""

    encoding: Literal["ascii", "utf-8"]
    length: int | None


class Extreme(TypedDict):
    """The largest error, and where it is."""

    error: float | str
    position: list[int]


class Example(TypedDict):
    """An element that differs."""

    position: list[int]
    values: list[Any]


class Finding(TypedDict):
    """An object or attribute that differs, is unreadable or is stored in another way."""

    paths: list[str]
    attribute: str | None
    kind: str
    outcome: str
    message: str
    notes: list[str]
    count: NotRequired[int]
    shape: NotRequired[list[int]]
    largest_absolute: NotRequired[Extreme | None]
    largest_relative: NotRequired[Extreme | None]
    examples: NotRequired[list[Example]]


@dataclass(frozen=True)
class Diff:
    """What `diff` found. It is false if, and only if, all was read and nothing differs."""

    verdict: Literal["equal", "different", "unreadable"]
    findings: list[Finding]
    files: list[str]

    def __bool__(self) -> bool:
        return self.verdict != "equal"
