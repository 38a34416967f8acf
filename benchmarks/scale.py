"""Large inputs: big submissions, big assignments and big classes. Each fails if it passes the cap on memory."""

import csv
import json
from pathlib import Path

from benchmarks.faulty_lines import read_set
from benchmarks.harness import (
    AUTOGRADER,
    WEIGHT,
    notebook,
    our_course,
    peak_memory,
    table,
    timed,
    write,
)
from benchmarks.homeworks import REFERENCE, class_of

USUAL_CLASS = 400

_IDENTITY = "def identity(x):\n    # BEGIN SOLUTION\n    return x\n    # END SOLUTION\n"
_ASSIGNMENTS = {
    "500 checks": "".join(
        f"@weight(1)\ndef test_{n}(student): assert student.identity({n}) == {n}\n" for n in range(500)
    ),
    "100 MB of arrays through a call": "@weight(1)\ndef test(student): student.identity(np.ones(12_500_000))[-1]",
    "100,000 small calls": "@weight(1)\ndef test(student): [student.identity(np.ones(3)) for _ in range(100_000)]",
}


def run(root: Path) -> None:
    _large_inputs(root)
    _large_classes(root)


def _large_inputs(root: Path) -> None:
    picture = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 20 * 2**20}}
    helpers = "".join(
        f"def helper_{n}(x):\n    y = x + {n}\n    return y\nSEEN_{n} = helper_{n}(1)\n\n" for n in range(1000)
    )
    submissions = {
        "the reference": ("a.py", REFERENCE),
        "a 20 MB notebook": ("b.ipynb", notebook((REFERENCE, {}), outputs=(picture,))),
        "a notebook of 1,000 cells": (
            "e.ipynb",
            notebook(*((cell, {}) for cell in [*helpers.split("\n\n"), REFERENCE])),
        ),
        "a 5,000-line submission": ("c.py", helpers + REFERENCE),
        "the same with a syntax error": ("d.py", f"{helpers}def broken(:\n{REFERENCE}"),
    }
    cases = [
        (title, ("grade", "neural-net", write(root, {name: text}) / name))
        for title, (name, text) in submissions.items()
    ]
    for number, (title, checks) in enumerate(_ASSIGNMENTS.items()):
        files = {
            "assignments/hw/assignment.toml": 'title = "Large"\nmodule = "hw"\nlimits.check_seconds = 60',
            "solutions/hw/hw.py": _IDENTITY,
            "solutions/hw/checks/test_large.py": f"import numpy as np\n{WEIGHT}{checks}",
        }
        course = write(root / str(number), files)
        cases.append((title, ("--course", course, "grade", "hw", course / "solutions/hw/hw.py")))
    rows = []
    for title, arguments in cases:
        command = (AUTOGRADER, *arguments, "--json", root / "results.json")
        timed(*command)  # builds the assignment
        seconds, megabytes = peak_memory(*command)
        if any(test["status"] != "passed" for test in json.loads((root / "results.json").read_text())["tests"]):
            raise RuntimeError(f"{title} lost points")
        rows.append([title, seconds, round(megabytes)])
    table("`grade` on large inputs", ["input", "seconds", "MB"], rows)


def _large_classes(root: Path) -> None:
    light = ("--course", our_course(root / "light", "light"), "grade-class", "hw")
    classes = {
        "60 on neural-net, half with a bug and one with a hang": (("grade-class", "neural-net"), _class_with_bugs()),
        f"{USUAL_CLASS} on the light homework, `--scores-only`": ((*light, "--scores-only"), class_of(USUAL_CLASS)),
        "ten times as many": ((*light, "--scores-only"), class_of(10 * USUAL_CLASS)),
    }
    rows = []
    for number, (title, (arguments, students)) in enumerate(classes.items()):
        folder = write(root / f"class-{number}", {"roster.csv": _roster(students)})
        export = _export(folder / "export", students)
        command = (AUTOGRADER, *arguments, export, "--roster", folder / "roster.csv", "--out", folder / "out")
        seconds, megabytes = peak_memory(*command)
        with (folder / "out/grades.csv").open(encoding="utf-8-sig") as file:
            if sum(bool(row["total"]) for row in csv.DictReader(file)) != len(students):
                raise RuntimeError(f"{title}: not everyone has one grade")
        rows.append([title, seconds, round(megabytes), timed(*command)])
    table("`grade-class` with a roster, on all cores", ["class", "seconds", "MB", "again, unchanged"], rows)


def _class_with_bugs() -> dict[str, str]:
    """No two bugs are the same. The hang is in the sigmoid, which nearly every check reaches."""
    bugs = [bug for name in ("set1", "set2") for bug in read_set(name) if bug.assignment == "neural-net"][:30]
    hanging = REFERENCE.replace("return np.exp(-np.logaddexp(0, -a))", "while True: pass")
    sources = [*(bug.source for bug in bugs), hanging, *[REFERENCE] * (59 - len(bugs))]
    return {f"s{number:04}": f"{source}\nSTUDENT = {number}\n" for number, source in enumerate(sources)}


def _roster(students: dict[str, str]) -> str:
    return "name,email\n" + "".join(f"{name},{name}@example.edu\n" for name in students)


def _export(root: Path, students: dict[str, str]) -> Path:
    """A Gradescope export in which every student has ten earlier attempts."""
    attempt = (
        "  - :id: 1\n    :results:\n      tests:\n" + "      - {name: A check, score: 1.0, output: It passed}\n" * 10
    )
    metadata = "".join(
        f"submission_{number}:\n  :submitters:\n  - {{':name': {name}, ':email': {name}@example.edu}}\n"
        f"  :created_at: 2030-03-02 05:15:00.000000000 Z\n  :history:\n{attempt * 10}"
        for number, name in enumerate(students)
    )
    files = {f"submission_{number}/neural_net.py": source for number, source in enumerate(students.values())}
    return write(root, files | {"submission_metadata.yml": metadata})
