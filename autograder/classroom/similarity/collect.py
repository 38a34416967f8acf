"""Gathers the code to compare: students', the course's own and earlier terms'."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autograder.classroom.exports.hand_in import HandIn
from autograder.classroom.similarity.features import features_of
from autograder.classroom.similarity.work import ComparedWork, Origin, Profile
from autograder.classroom.students import submission_key
from autograder.classroom.work.files import read_files
from autograder.course.assignment import Assignment
from autograder.runtime.errors import UsageError
from autograder.runtime.loading.cells import Unreadable, read_cells
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import Result
from autograder.runtime.model.status import Status
from autograder.runtime.submission.archive import DAMAGE, Archive
from autograder.runtime.text import decode, listing, printable

_CODE = (".py", ".ipynb")
_NUMBER = r"-?\d[\d.]*(?:e[+-]?\d+)?"
_WRONG_VALUE = re.compile(rf"\bgot ({_NUMBER})|\bis ({_NUMBER}); expected")


@dataclass(frozen=True)
class Profiler:
    """Knows what every student was given. It runs beside the grading, in the executor's processes."""

    fixed_names: frozenset[str]
    given_features: frozenset[int]
    given_lines: frozenset[str]  # of the stub and of the handout's notebook

    @classmethod
    def of(cls, bundle: Bundle) -> "Profiler":
        stubs = list(bundle.public.stub.values())
        fixed_names = frozenset(re.findall(r"(?:def|class) (\w+)", "\n".join(stubs)))
        modules = [decode(data) for name, data in bundle.provided_files.items() if name.endswith(".py")]
        given = [features_of(texts, fixed_names) for texts in (stubs, *([module] for module in modules))]
        return cls(fixed_names, frozenset().union(*given), frozenset(map(str.strip, bundle.public.boilerplate)))

    def profile(self, files: Mapping[str, bytes], graded: list[str]) -> Profile:
        """Of the `graded` files or, if that is not known, of all that hold code."""
        cells = []
        for name in [name for name in graded if name in files] or files:
            if name in graded or len(files) == 1 or name.lower().endswith(_CODE):
                with contextlib.suppress(Unreadable):
                    cells += read_cells(name, files[name])
        lines = [cell.text.split("\n") for cell in cells]
        own = {
            feature: place
            for feature, place in features_of([cell.text for cell in cells], self.fixed_names).items()
            if feature not in self.given_features and lines[place.cell][place.start - 1].strip() not in self.given_lines
        }
        return Profile.of(cells, own)


def class_work(hand_in: HandIn, profile: Profile, result: Result) -> ComparedWork:
    teams = {team for person in hand_in.people if (team := hand_in.identity(person).team)}
    return ComparedWork(Origin.CLASS, submission_key(hand_in), _names(hand_in), profile, _wrong_answers(result), teams)


def other_works(
    assignment: Assignment, bundle: Bundle, earlier: list[tuple[Archive, list[HandIn]]], profiler: Profiler
) -> list[ComparedWork]:
    """What the class is compared with, besides itself."""
    works = list(_reference_works(assignment, bundle, profiler))
    for export, hand_ins in earlier:
        try:
            works += _earlier_works(export, hand_ins, bundle, profiler)
        except DAMAGE as error:
            raise UsageError(f"{export.source} is damaged ({error}). Download it again.") from None
    return works


def _reference_works(assignment: Assignment, bundle: Bundle, profiler: Profiler) -> Iterator[ComparedWork]:
    versions = {"the solution": {name: text.encode() for name, text in bundle.private.reference.items()}}
    for name, path in assignment.private_files.items():
        if name.startswith("alternatives/") and name.endswith(_CODE):
            versions.setdefault("/".join(name.split("/")[:2]), {})[name] = path.read_bytes()
    for source, files in versions.items():
        yield ComparedWork(Origin.REFERENCE, source, "reference", profiler.profile(files, []), source=source)


def _earlier_works(
    export: Archive, hand_ins: list[HandIn], bundle: Bundle, profiler: Profiler
) -> Iterator[ComparedWork]:
    """Their code is read, and never run."""
    source = printable(str(export.source))
    for hand_in in hand_ins:
        profile = profiler.profile(read_files(export, hand_in.members, bundle), [])
        yield ComparedWork(
            Origin.EARLIER, f"{source}/{submission_key(hand_in)}", _names(hand_in), profile, source=source
        )


def _names(hand_in: HandIn) -> str:
    return printable(listing([person.name for person in hand_in.people]))


def _wrong_answers(result: Result) -> dict[str, str]:
    """Public checks give everyone the same inputs. A known mistake is not rare, nor is a 0 or a 1."""
    known = {entry.check.question for entry in result.checks if entry.mistake}
    answers = {}
    for entry in result.checks:
        if entry.check.is_public and entry.status is Status.WRONG and entry.check.question not in known:
            found = _WRONG_VALUE.search(entry.message)
            if found and re.search("[2-9]", value := (found[1] or found[2]).rstrip(".")):
                answers[f"{entry.check.id} {value}"] = entry.check.question
    return answers
