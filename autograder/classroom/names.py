"""Finds a person by a name, id or email, however it was typed. overrides.csv, the roster and `gradebook` share it."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Who = TypeVar("Who", bound=Hashable)


class Directory(Generic[Who]):
    def __init__(self) -> None:
        self._exact: dict[str, set[Who]] = {}
        self._loose: dict[str, set[Who]] = {}

    def add(self, who: Who, labels: Iterable[str]) -> None:
        for label in filter(None, labels):
            self._exact.setdefault(plain(label), set()).add(who)
            for spelling in _loose_spellings(label):
                self._loose.setdefault(spelling, set()).add(who)

    def find(self, label: str) -> set[Who]:
        """All whom `label` could mean. A looser spelling is tried only if nobody has this one."""
        return set(self._exact.get(plain(label)) or self._loose.get("".join(_words(label))) or ())


def plain(label: str) -> str:
    """`label` without what a keyboard or a spreadsheet changes: case, spacing, leading zeros, the surname first."""
    text = unicodedata.normalize("NFKC", label).casefold().replace("’", "'").lstrip("'")
    surname, _, given = text.partition(",")
    text = " ".join(f"{given} {surname}".split())
    return (text.lstrip("0") or "0") if text.isdigit() else text


def _words(label: str) -> list[str]:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", plain(label)))
    return [word for word in re.split(r"[\s_.,'-]+", unaccented) if word]


def _loose_spellings(label: str) -> list[str]:
    """Canvas writes Sam Lee as leesam, and people as sam_lee. An email's first half is often a username."""
    if "@" in label:
        return ["".join(_words(label.partition("@")[0]))]
    words = _words(label)
    if any(map(str.isdigit, words)):  # "1-23" is not "23-1"
        return ["".join(words)]
    return ["".join(words[start:] + words[:start]) for start in range(len(words))]
