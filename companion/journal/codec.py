"""Frozen types to JSON and back, by their annotations.

The samples in the tests hold the names of the fields in place. A field that is missing gets its
default, so a type may gain one without a new version.
"""

import re
from collections.abc import Callable
from dataclasses import Field, fields, is_dataclass
from enum import Enum
from functools import cache, partial
from math import isfinite, isnan
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from companion.base.span import Span
from companion.events.meanings import Meaning
from companion.events.moves import Drawing, Laying
from companion.events.observations import Observation
from companion.events.position import Effects
from companion.rules.cards import Card, Rank, Suit

# What reading JSON of the wrong shape can raise.
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError)

T = TypeVar("T")
_Reader = Callable[[Any], Any]


def kind_of(cls: type) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "-", cls.__name__).lower()


# A field that may hold several types names the one that it does.
_KINDS = {
    cls: kind_of(cls) for cls in (*get_args(Observation), *get_args(Meaning), Laying, Drawing)
}


def written(value: Any) -> Any:
    match value:
        case Card():
            return str(value)
        case tuple():
            return [written(part) for part in value]
        case float() if not isfinite(value):
            return str(value)
    if not is_dataclass(value):
        return value
    cls: type = type(value)
    entry = {"kind": _KINDS[cls]} if cls in _KINDS else {}
    return entry | {f.name: written(getattr(value, f.name)) for f in _saved_fields(cls)}


def read(hint: type[T], value: Any) -> T:
    """Raises one of MALFORMED."""
    kind: type = hint
    found: T = _reader(kind)(value)
    return found


@cache
def _saved_fields(cls: Any) -> tuple[Field[Any], ...]:
    return tuple(field for field in fields(cls) if not field.metadata.get("unsaved"))


@cache
def _reader(hint: Any) -> _Reader:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return partial(_one_of, parts)
    if origin is Literal:
        return lambda value: parts[parts.index(value)]
    if origin is tuple:
        return partial(_tuple, parts)
    if hint in _SIMPLE:
        return _SIMPLE[hint]
    if issubclass(hint, Enum):
        return partial(_member, hint)
    return partial(_dataclass, hint) if is_dataclass(hint) else partial(_exactly, hint)


def _one_of(hints: tuple[Any, ...], value: Any) -> Any:
    for hint in hints:
        if not isinstance(value, dict) or _KINDS.get(hint) == value.get("kind"):
            try:
                return _reader(hint)(value)
            except MALFORMED:
                continue
    raise ValueError(f"{value!r} is none of {hints}")


def _tuple(hints: tuple[Any, ...], values: Any) -> tuple[Any, ...]:
    each = hints[:1] * len(values) if hints[-1] is ... else hints
    return tuple(_reader(h)(one) for h, one in zip(each, _exactly(list, values), strict=True))


def _dataclass(cls: Any, entry: Any) -> Any:
    hints, given = _hints(cls), _exactly(dict, entry)
    names = (field.name for field in _saved_fields(cls) if field.name in given)
    return cls(**{name: _reader(hints[name])(given[name]) for name in names})


@cache
def _hints(cls: Any) -> dict[str, Any]:
    return get_type_hints(cls)


def _member(kind: type[Enum], value: Any) -> Enum:
    return kind(value)


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"{value!r} is no {kind.__name__}")
    return value


def _number(value: Any) -> float:
    if isnan(number := float(value)):
        raise ValueError("not a number")
    return number


def _card(text: str) -> Card:
    suit, rank = text.split()
    return Card(None if suit == "?" else Suit(suit), None if rank == "?" else Rank(rank))


_SIMPLE: dict[Any, _Reader] = {
    Card: _card,
    Span: lambda pair: Span(*map(_number, pair)),
    Effects: lambda numbers: Effects(*_tuple((int, ...), numbers)),
    float: _number,
    NoneType: partial(_exactly, NoneType),
}
