"""Checks a form, as it goes over the wire, against a parameter type of Stripe's Python package."""

import re
from collections.abc import Mapping
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints

from stripe import RequestOptions, StripeContext
from typing_extensions import is_typeddict

# `a[0][b]=c` is {"a": {"0": {"b": "c"}}}: a form knows only text, and a list only by its keys.
Form = str | dict[str, "Form"]

# Names that the types inherit from RequestOptions, and that their own modules do not import.
UNIMPORTED = {"Mapping": Mapping, "StripeContext": StripeContext}
SPELLINGS: dict[type, str] = {bool: "true|false", int: r"-?\d+", float: r"-?[\d.]+", Decimal: r"-?[\d.]+", str: ".*"}


def nested(fields: list[tuple[str, str]]) -> Form:
    root: dict[str, Form] = {}
    for name, value in fields:
        *parents, last = name.replace("]", "").split("[")
        node = root
        for parent in parents:
            child = node.setdefault(parent, {})
            assert isinstance(child, dict), f"{name} is inside a plain value"
            node = child
        assert last not in node, f"{name} is sent twice"
        node[last or str(len(node))] = value
    return root


def faults(form: Form, wanted: Any, at: str = "") -> list[str]:
    """Each way in which the form, found under the name `at`, is not of the type `wanted`."""
    origin, arguments = get_origin(wanted), get_args(wanted)
    if is_optional(wanted):
        return faults(form, arguments[0], at)
    if origin in (Union, UnionType):
        return min((faults(form, choice, at) for choice in choices(arguments)), key=len)

    if isinstance(form, str):
        if origin is Literal:
            return [] if form in arguments else [f"{at} cannot be {form!r}"]
        fits = wanted in SPELLINGS and re.fullmatch(SPELLINGS[wanted], form, re.DOTALL)
        return [] if fits else [f"{at} cannot be {form!r}"]

    if is_typeddict(wanted):
        return faults_of_object(form, wanted, at)
    is_list = list(form) == [str(index) for index in range(len(form))]
    if origin is dict or (origin is list and is_list):
        return [fault for key, item in form.items() for fault in faults(item, arguments[-1], inside(at, key))]
    return [f"{at} cannot have the keys {', '.join(form)}"]


def choices(members: tuple[Any, ...]) -> list[Any]:
    """Stripe writes an enum as `Literal[...] | str`, to allow for later versions. Ours is pinned, so `str` goes.

    `Literal[""]` is no enum, but the way to clear a value.
    """
    is_enum = any(get_origin(member) is Literal and get_args(member) != ("",) for member in members)
    return [member for member in members if not (is_enum and member is str)]


def faults_of_object(form: dict[str, Form], wanted: Any, at: str) -> list[str]:
    hints = get_type_hints(wanted, localns=UNIMPORTED, include_extras=True)
    if not at:
        # The package takes these beside the parameters, and sends them as headers.
        hints = {name: hint for name, hint in hints.items() if name not in RequestOptions.__annotations__}
    required = [name for name, hint in hints.items() if not is_optional(hint)]

    found = [f"{inside(at, name)} is missing" for name in required if name not in form]
    for name, item in form.items():
        found += faults(item, hints[name], inside(at, name)) if name in hints else [f"{inside(at, name)} is unknown"]
    return found


def is_optional(hint: Any) -> bool:
    origin: object = get_origin(hint)
    return origin is NotRequired


def inside(at: str, key: str) -> str:
    return f"{at}[{key}]" if at else key
