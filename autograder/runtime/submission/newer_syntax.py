"""Tells syntax that a newer Python can read from a slip: with the feature written the old way, the error is gone."""

import ast
import re
import sys
import warnings
from collections.abc import Callable
from typing import NamedTuple

from autograder.runtime.loading import magics
from autograder.runtime.loading.syntax_errors import parse_tolerantly

_MAX_TEXT = 200_000  # characters; each feature costs a parse
_F_STRING = re.compile(r"""(?i)\b(?:fr?|rf)(?:('''|\"\"\")(?s:.{0,2000}?)\1|['"](?:[^{\n]|\{[^}]{0,500}\}|\{)*)""")
_FIELD = re.compile(r"\{((?:[^{}]|\{[^{}]*\}){1,500})\}")
_TYPE_PARAMETERS = r"(?m)^([ \t]*(?:def|class) \w+)\[{}\](?=[(:])"


class Feature(NamedTuple):
    version: tuple[int, int]
    name: str


def _replacing(pattern: str, replacement: str) -> Callable[[str], str]:
    return lambda text: re.sub(pattern, replacement, text)


def _without_fields(text: str) -> str:
    """Each well-formed field of an f-string becomes {0}. Before 3.12, it could not hold just any expression."""

    def plain(field: re.Match[str]) -> str:
        ends = [mark.start() for mark in re.finditer(r"=? *(?:[:!]|\Z)", field[1])]
        is_well_formed = any(_is_expression(field[1][:end]) for end in ends[:8])
        return "{0}" if is_well_formed else field[0]

    return _F_STRING.sub(lambda string: _FIELD.sub(plain, string[0]), text)


def _is_expression(text: str) -> bool:
    try:
        ast.parse(f"({text}\n)", mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return bool(text.strip())


# What the older spelling does is of no account, as it is only parsed.
_OLDER_SPELLINGS = {
    Feature((3, 15), "a lazy import"): _replacing(r"(?m)^lazy (?=import |from )", ""),
    Feature((3, 15), "* in a comprehension"): _replacing(r"(?<=[\[({])\*(?=\w[^\n,]{0,80} for )", ""),
    Feature((3, 14), "a t-string"): _replacing(r"""(?<![\w'"\\%])(?:t|rt|tr)(?=['"])""", "f"),
    Feature((3, 14), "except with several types and no brackets"): _replacing(
        r"(?m)^([ \t]*except\*? [\w.]+)(?:, *[\w.]*[A-Z]\w+)+(?= *:)", r"\1"
    ),
    Feature((3, 13), "a default for a type parameter"): _replacing(
        _TYPE_PARAMETERS.format(r"\w+ *=[^\n]{1,200}?"), r"\1"
    ),
    Feature((3, 12), "type parameters in square brackets"): _replacing(
        _TYPE_PARAMETERS.format(r"[^\n]{1,200}?"), r"\1"
    ),
    Feature((3, 12), "a type statement"): _replacing(r"(?m)^([ \t]*)type (\w+)(?:\[[^\n=]*\])? *=", r"\1\2 ="),
    Feature((3, 12), "an f-string with its own quotes, a backslash or a new line inside { }"): _without_fields,
    Feature((3, 11), "except*"): _replacing(r"(?m)^([ \t]*except) ?\*", r"\1 "),
    Feature((3, 11), "* inside an index"): _replacing(r"([\w)\]]\[(?:[^\[\]\n]{0,80}, *)?)\*(?=[\w(\[])", r"\1"),
}


def newer_features(text: str) -> list[Feature]:
    """Those in `text` that this Python cannot read."""
    if len(text) > _MAX_TEXT:
        return []
    text, found = magics.as_python(text), []
    errors = at_first = _errors(text)
    for feature, respell in _OLDER_SPELLINGS.items():
        if errors and feature.version > sys.version_info and (older := respell(text)) != text:
            remaining = _errors(older)
            if remaining != errors and len(remaining) <= len(errors):
                text, errors = older, remaining
                found.append(feature)
    return found if len(errors) < len(at_first) else []


def _errors(text: str) -> list[str]:
    notes: list[str] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        parse_tolerantly(text, "", notes)
    return notes
