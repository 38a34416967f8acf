"""Drives each tool, at its best, over a class. Each gives its seconds and every student's score."""

import csv
import json
import os
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import (
    AUTOGRADER,
    REPOSITORY,
    SHARED_CHECKS,
    WEIGHT,
    notebook,
    our_course,
    timed,
    write,
)
from benchmarks.homeworks import HOMEWORKS

PEERS = {"gradescope-utils": "0.5.0", "nbgrader": "0.9.6", "otter-grader": "7.0.0"}

_FLOOR = """
import json, pathlib, sys, time, types, warnings
import shared_checks
warnings.simplefilter("ignore")
start, scores = time.perf_counter(), {}
for path in sorted(pathlib.Path("class").iterdir()):
    student, scores[path.name] = types.ModuleType("neural_net"), 0
    exec((path / "neural_net.py").read_text(), vars(student))
    for check in sys.argv[1:]:
        try:
            getattr(shared_checks, check)(student)
            scores[path.name] += 1
        except AssertionError:
            pass
json.dump([time.perf_counter() - start, scores], open("scores.json", "w"))
"""
_UNITTEST = """
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
sys.path.insert(0, sys.argv[1])
import checks
with open(sys.argv[1] + "/results.json", "w") as results:
    JSONTestRunner(stream=results).run(unittest.defaultTestLoader.loadTestsFromModule(checks))
"""
_OTTER = """
import json, pathlib
from otter.api import grade_submission
paths = sorted(pathlib.Path("class").iterdir())
scores = {path.stem: grade_submission(str(path), "autograder.zip", quiet=True).total for path in paths}
json.dump(scores, open("scores.json", "w"))
"""


class Graded(NamedTuple):
    seconds: float
    scores: dict[str, float]


def require_agreement(whole: Graded, *others: Graded) -> None:
    """The others may have graded only a part of the class."""
    scores = [graded.scores for graded in (whole, *others)]
    if len(set(whole.scores.values())) != 2 or not all(part and part.items() <= scores[0].items() for part in scores):
        raise RuntimeError(f"the scores disagree: {[list(part.values())[:4] for part in scores]}")


def environment(peer: str) -> Path:
    """The bin folder of the peer's own environment, with the numpy that we use."""
    import numpy

    home = REPOSITORY / "dist/peers" / f"{peer}-{PEERS[peer]}-{sysconfig.get_python_version()}"
    if not (home / "ready").exists():
        timed(sys.executable, "-m", "venv", home)
        kernel = [] if peer == "gradescope-utils" else ["ipykernel", "matplotlib"]
        timed(home / "bin/pip", "install", f"{peer}=={PEERS[peer]}", f"numpy=={numpy.__version__}", *kernel)
        (home / "ready").touch()
    return home / "bin"


def _as_folders(root: Path, students: Mapping[str, str]) -> None:
    write(root, {f"class/{name}/neural_net.py": source for name, source in students.items()})


def _names(homework: str) -> list[str]:
    return HOMEWORKS[homework].check_names


def floor(root: Path, homework: str, students: Mapping[str, str]) -> Graded:
    _as_folders(write(root, {"shared_checks.py": SHARED_CHECKS}), students)
    timed(sys.executable, "-c", _FLOOR, *_names(homework), cwd=root)
    seconds, scores = json.loads((root / "scores.json").read_text())
    return Graded(seconds, scores)


def ours(root: Path, homework: str, students: Mapping[str, str], scores_only: bool = True) -> Graded:
    _as_folders(our_course(root, homework), students)
    seconds = timed(
        AUTOGRADER, "grade-class", "hw", "class", "--out", "out", *["--scores-only"] * scores_only, cwd=root
    )
    with (root / "out/grades.csv").open(encoding="utf-8-sig") as file:
        return Graded(seconds, {row["student"]: float(row["total"]) for row in csv.DictReader(file)})


def gradescope_utils(root: Path, homework: str, students: Mapping[str, str]) -> Graded:
    methods = "".join(f" @weight(1)\n def test_{n}(self): shared_checks.{n}(neural_net)\n" for n in _names(homework))
    checks = f"import unittest, neural_net, shared_checks\n{WEIGHT}class Checks(unittest.TestCase):\n{methods}"
    _as_folders(write(root, {"shared_checks.py": SHARED_CHECKS, "checks.py": checks, "run.py": _UNITTEST}), students)
    python = environment("gradescope-utils") / "python"
    seconds = sum(timed(python, "run.py", f"class/{name}", cwd=root) for name in students)
    return Graded(
        seconds, {name: json.loads((root / f"class/{name}/results.json").read_text())["score"] for name in students}
    )


def nbgrader(root: Path, homework: str, students: Mapping[str, str]) -> Graded:
    def cell(source: str, name: str, **kind: object) -> tuple[str, dict[str, object]]:
        flags = {"grade": False, "solution": False, "locked": False, "task": False}
        return source, {"nbgrader": {"grade_id": name, "schema_version": 3, **flags, **kind}}

    def homework_with(source: str) -> str:
        setup = cell("import sys, shared_checks\nstudent = sys.modules['__main__']", "setup", locked=True)
        checks = [cell(f"shared_checks.{n}(student)", n, grade=True, locked=True, points=1) for n in _names(homework)]
        return notebook(cell(source, "work", solution=True), setup, *checks)

    files = {f"submitted/{name}/hw/hw.ipynb": homework_with(source) for name, source in students.items()}
    write(
        root,
        files
        | {
            "source/hw/hw.ipynb": homework_with(HOMEWORKS[homework].reference),
            "source/hw/shared_checks.py": SHARED_CHECKS,
        },
    )
    command = environment("nbgrader") / "nbgrader"
    path = f"{command.parent}:{os.environ['PATH']}"
    timed(command, "generate_assignment", "hw", cwd=root, PATH=path)
    seconds = timed(command, "autograde", "hw", cwd=root, PATH=path)
    timed(command, "export", cwd=root, PATH=path)
    with (root / "grades.csv").open() as file:
        return Graded(seconds, {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)})


def otter(root: Path, homework: str, students: Mapping[str, str]) -> Graded:
    test = (
        "from otter.test_files import test_case\nOK_FORMAT = False\nname = {0!r}\n@test_case(points=1)\n"
        "def test(env):\n    import types, shared_checks\n    shared_checks.{0}(types.SimpleNamespace(**env))\n"
    )
    files = {f"class/{name}.ipynb": notebook((source, {})) for name, source in students.items()}
    write(
        root, files | {f"tests/{n}.py": test.format(n) for n in _names(homework)} | {"shared_checks.py": SHARED_CHECKS}
    )
    tools = environment("otter-grader")
    timed(tools / "otter", "generate", "shared_checks.py", cwd=root)
    seconds = timed(tools / "python", "-c", _OTTER, cwd=root)
    return Graded(seconds, json.loads((root / "scores.json").read_text()))
