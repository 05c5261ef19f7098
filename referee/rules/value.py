"""The base of the values that have a notation of their own."""

from __future__ import annotations

from typing import NoReturn


class Value:
    """Immutable, and equal to another with the same slots. It is no dataclass, so msgspec leaves it to our hooks."""

    __slots__: tuple[str, ...] = ()

    def __init__(self, *parts: object) -> None:
        for name, part in zip(self.__slots__, parts, strict=True):
            object.__setattr__(self, name, part)

    @property
    def parts(self) -> tuple[object, ...]:
        """The arguments that it was made from."""
        return tuple(getattr(self, name) for name in self.__slots__)

    def __reduce__(self) -> tuple[type[Value], tuple[object, ...]]:
        return type(self), self.parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self.parts}"

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} can't be changed.")
