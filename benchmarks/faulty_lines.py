"""How often check.py's report points at the faulty line: python -m benchmarks.faulty_lines [SET]... [--reports]

A set in bugs/ is a list of single bugs, each an edit of one of the correct solutions in bugs/bases/. All of them are
model-written. The line is right if the first fault in the report is located on a line that the edit changed or added
or, for a deleted statement, on the line of code before or after it. The catalogue of known mistakes is switched off.
"""

import argparse
import ast
import contextlib
import difflib
import json
import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
from msgspec.structs import replace

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import Result
from autograder.runtime.reports import terminal
from autograder.runtime.reports.causes import causes
from autograder.runtime.submission.read import Submission
from autograder.runtime.worker.launcher import use_one_blas_thread
from benchmarks.harness import REPOSITORY, table

BUGS = Path(__file__).with_name("bugs")
RIGHT, NEARBY, SILENT, BLAMED, UNNOTICED = VERDICTS = (
    "the right line",
    "another line of the faulty definition",
    "no line",
    "a correct definition blamed",
    "fails no public check",
)


@dataclass(frozen=True)
class Bug:
    id: str
    assignment: str
    base: str
    old: str
    new: str
    function: str
    why: str

    @property
    def correct(self) -> str:
        return (BUGS / "bases" / self.assignment / self.base).read_text(encoding="utf-8")

    @property
    def source(self) -> str:
        assert self.correct.count(self.old) == 1, f"{self.id} does not say where its edit goes"
        return self.correct.replace(self.old, self.new)

    def edited_lines(self) -> set[int]:
        before, after = self.correct.splitlines(), self.source.splitlines()
        code = [number for number, line in enumerate(after, 1) if line.strip() and not line.strip().startswith("#")]
        lines: set[int] = set()
        for kind, _, _, start, end in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind == "delete":
                lines.update([n for n in code if n <= start][-1:], [n for n in code if n > start][:1])
            elif kind != "equal":
                lines.update(range(start + 1, end + 1))
        return lines

    def faulty_definitions(self) -> set[int]:
        """The lines of the functions and methods that the edit touches."""
        top = ast.parse(self.source).body
        parts = [part for node in top for part in (node.body if isinstance(node, ast.ClassDef) else [node])]
        spans = [set(range(part.lineno, (part.end_lineno or 0) + 1)) for part in parts]
        return {line for span in spans if span & self.edited_lines() for line in span}


@dataclass(frozen=True)
class Graded:
    bug: Bug
    result: Result
    seconds: float  # of processor time that the diagnosis took

    @property
    def verdict(self) -> str:
        if self.result.passed:
            return UNNOTICED
        named = {entry.where.location.line for entry in self.result.checks if entry.where}
        if named and not named <= self.bug.faulty_definitions():
            return BLAMED
        where = next((cause.entries[0].where for cause in causes(self.result)), None)
        return SILENT if not where else RIGHT if where.location.line in self.bug.edited_lines() else NEARBY


def processor_seconds() -> float:
    """Of this process and all below it, alive or ended."""
    seconds = 0.0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def graded(bugs: list[Bug], with_catalogue: bool) -> Iterator[Graded]:
    """As in a handout: with the public checks, and no reference."""
    for name in sorted({bug.assignment for bug in bugs}):
        full = built(Assignment(REPOSITORY, name))
        bundle = Bundle(full.root, full.public if with_catalogue else replace(full.public, mistakes=[]), None)
        with Grader(bundle) as grader, Sandbox(bundle, confined=True) as sandbox:
            for bug in (bug for bug in bugs if bug.assignment == name):
                submission = Submission.of_source(bug.source, bundle)
                scored, start = grader.grade(submission, sandbox), processor_seconds()
                yield Graded(bug, grader.diagnose(scored, submission, sandbox), processor_seconds() - start)


def read_set(name: str) -> list[Bug]:
    return [Bug(**entry) for entry in json.loads((BUGS / f"{name}.json").read_text(encoding="utf-8"))]


def summarise(sets: dict[str, list[Graded]]) -> None:
    rows = []
    for name, results in sets.items():
        counts = Counter(entry.verdict for entry in results)
        seconds = [entry.seconds for entry in results if entry.verdict != UNNOTICED]
        rows.append([name, *(counts[verdict] for verdict in VERDICTS), statistics.median(seconds), max(seconds)])
    table("Bugs", ["set", *VERDICTS, "median processor seconds added", "most"], rows)


def print_reports(bugs: list[Bug]) -> None:
    """For judging the hints, which takes a reader."""
    for entry in graded(bugs, with_catalogue=True):
        bug = entry.bug
        print(f"=== {bug.id}: {entry.verdict} in {entry.seconds:.2f} s; lines {sorted(bug.edited_lines())}. {bug.why}")
        print(terminal.render(entry.result), flush=True)


def run(_: Path, names: list[str] | None = None) -> None:
    names = names or sorted(path.stem for path in BUGS.glob("*.json"))
    summarise({name: list(graded(read_set(name), with_catalogue=False)) for name in names})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help="such as set3; by default all")
    parser.add_argument("--reports", action="store_true", help="print each report instead, with the catalogue on")
    options = parser.parse_args()
    use_one_blas_thread()
    if options.reports:
        print_reports([bug for name in options.sets for bug in read_set(name)])
    else:
        run(BUGS, options.sets)
