"""What the libraries that are installed here say about themselves."""

import re
from collections.abc import Iterable
from functools import cached_property
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_MODULE_FILE = re.compile(r'^"?([A-Za-z_]\w*)(?:/[^,]*|\.[\w-]+)?\.(?:py|so|pyd)"?,', re.MULTILINE)
_TOP_ENTRY = re.compile(r'^"?([A-Za-z_]\w*)', re.MULTILINE)


class Distribution:
    """One thing that pip installs. Its list of files is read directly, as Python 3.10's own index misses many."""

    def __init__(self, found: metadata.Distribution) -> None:
        self._found = found

    @classmethod
    def named(cls, name: str) -> "Distribution | None":
        try:
            return cls(metadata.distribution(name))
        except metadata.PackageNotFoundError:
            return None

    @cached_property
    def name(self) -> str:
        return canonicalize_name(self._found.metadata["Name"])

    @property
    def version(self) -> str:
        """Without the mark of a build, such as +cpu, which other platforms lack."""
        return self._found.version.partition("+")[0]

    @cached_property
    def import_names(self) -> set[str]:
        declared = (self._found.read_text("top_level.txt") or "").split()
        return {*declared, *_MODULE_FILE.findall(self._found.read_text("RECORD") or "")} - {"__pycache__"}

    @property
    def top_names(self) -> set[str]:
        """How its entries in site-packages begin. They include the shared libraries that it brings."""
        return {*self.import_names, *_TOP_ENTRY.findall(self._found.read_text("RECORD") or "")} - {"__pycache__"}

    def needs(self, extra: str) -> list[Requirement]:
        every = map(Requirement, self._found.requires or ())
        return [need for need in every if not need.marker or need.marker.evaluate({"extra": extra})]


def providing(import_names: set[str]) -> list[Distribution]:
    every = map(Distribution, metadata.distributions()) if import_names else ()  # slow, and seldom needed
    return [distribution for distribution in every if distribution.import_names & import_names]


def with_dependencies(requirements: Iterable[Requirement]) -> list[Distribution]:
    """Those of `requirements`, and of all that they depend on, that are installed."""
    pending = list(requirements)
    found: dict[str, Distribution] = {}
    followed: set[tuple[str, str]] = set()
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in followed and (distribution := Distribution.named(name)):
                followed.add((name, extra))
                found[name] = distribution
                pending += distribution.needs(extra)
    return list(found.values())
