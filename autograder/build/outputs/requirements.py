"""The zips' lists of what to install."""

from collections.abc import Iterable

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.build import installed


def merged(ours: bytes, course: Iterable[str]) -> bytes:
    """A requirements.txt with one line for each library and marker."""
    lines: dict[tuple[str, str], Requirement] = {}
    for requirement in map(Requirement, [*ours.decode().splitlines(), *course]):
        key = canonicalize_name(requirement.name), str(requirement.marker)
        if earlier := lines.get(key):
            requirement.specifier &= earlier.specifier
            requirement.extras |= earlier.extras
        lines[key] = requirement
    return _text(map(str, lines.values()))


def installed_versions(requirements: bytes) -> bytes:
    """The versions that the assignment was built with, which Gradescope's resolver keeps wherever it can."""
    found = installed.with_dependencies(map(Requirement, requirements.decode().splitlines()))
    return _text(f"{distribution.name}=={distribution.version}" for distribution in found)


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in sorted(lines)).encode()
