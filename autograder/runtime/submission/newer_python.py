"""Says so, to the student and to staff, when points were lost because the code needs a newer Python than this one."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.submission.newer_syntax import Feature, newer_features
from autograder.runtime.submission.work import Submission
from autograder.runtime.text import decode, listing

# Python's ways to say that a name is missing, and that name as newer_names.txt has it.
_MISSING = {
    r"'([\w.]+)' (?:object )?has no attribute '(\w+)'": r"\1.\2",
    r"cannot import name '(\w+)' from '([\w.]+)'": r"\2.\1",
    r"\b(\w+) is not allowed in this assignment": r"\1",
    r"name '(\w+)' is not defined": r"builtins.\1",
    r"\b([\w.]+?)(?:\.__init__)?\(\) got an unexpected keyword argument '(\w+)'": r"\1(\2=)",
    r"\b([\w.]+)\(\) takes no keyword arguments": r"\1(",
}
_MAX_LISTED = 3


def with_python_notice(result: Result, work: Submission) -> Result:
    failures = [entry for entry in result.checks if not entry.passed]
    features = _features(_told(result, failures), work)
    if not features:
        return result
    concern = f"The code {_needs(features)} Grade it with a newer one."
    # What hidden checks ran into is not for the student yet.
    shown = _features(_told(result, [entry for entry in failures if entry.check.visibility == "visible"]), work)
    advice = "Write it the older way, or ask the course staff to grade it with a newer Python."
    notes = [f"Your code {_needs(shown)} {advice}"] if shown else []
    return replace(result, notes=[*notes, *result.notes], concerns=[concern, *result.concerns])


def _told(result: Result, failures: list[CheckResult]) -> str:
    return "\n".join([*result.notes, *(f"{entry.message} {entry.hint}" for entry in failures)])


def _needs(features: list[Feature]) -> str:
    version, running = "{}.{}".format(*max(features).version), "{}.{}".format(*sys.version_info)
    names = listing([feature.name for feature in features[:_MAX_LISTED]])
    return f"needs Python {version} or newer for {names}, but Python {running} ran it, which is too old."


def _features(told: str, work: Submission) -> list[Feature]:
    return list(dict.fromkeys([*_unreadable(told, work), *_missing(told)]))


def _unreadable(told: str, work: Submission) -> Iterator[Feature]:
    places = set(re.findall(r"([^\n/]{1,200}?), line \d+: SyntaxError", told))
    if not places:
        return
    texts = {name: decode(data) for name, data in work.files.items() if name.endswith(".py")}
    for name, text in (texts | {cell.filename: cell.text for cell in work.cells}).items():
        if any(place.endswith(name.rpartition("/")[2]) for place in places):
            yield from newer_features(text)


def _missing(told: str) -> Iterator[Feature]:
    missing = {found.expand(name) for pattern, name in _MISSING.items() for found in re.finditer(pattern, told)}
    if not missing:
        return
    for line in Path(__file__).with_name("newer_names.txt").read_text(encoding="utf-8").splitlines()[1:]:
        number, *names = line.split()
        major, minor = map(int, number.split("."))
        for name in names if (major, minor) > sys.version_info else ():
            if name in missing or name[: name.find("(") + 1] in missing:
                yield Feature((major, minor), name.removeprefix("builtins."))
