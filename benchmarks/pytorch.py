"""A class of 100 on the PyTorch example, on one core, beside one pytest process for each submission."""

import csv
import importlib.util
import shutil
import statistics
import sys
from pathlib import Path

from benchmarks.harness import AUTOGRADER, REPOSITORY, one_core, table, timed, write

_CLASS_SIZE = 100
_SAMPLE = 12  # pytest's processes are independent, so these stand for the class; all would take minutes
_COURSE = REPOSITORY / "examples/pytorch_course"
_REFERENCE = (_COURSE / "solutions/classifier/classifier.py").read_text(encoding="utf-8")
_CONFTEST = """
import pytest, classifier, solution
student, reference = pytest.fixture(lambda: classifier), pytest.fixture(lambda: solution)
"""
# In one process, the reference would be given the model that the student's code has trained. And our assertions on how
# a definition is written need a worker.
_FOR_ONE_PROCESS = {
    "    assert_close(student.train_epoch(": "    twin = __import__('copy').deepcopy((model, loader, optimizer))\n"
    "    assert_close(student.train_epoch(",
    "reference.train_epoch(model, loader, optimizer)": "reference.train_epoch(*twin)",
    "    assert_no": "    # assert_no",
}


def run(root: Path) -> None:
    if not importlib.util.find_spec("torch"):
        print("\nThe PyTorch benchmark is skipped: PyTorch is not installed.")
        return
    sources = {f"s{number:03}": _submission(number) for number in range(_CLASS_SIZE)}
    submissions = write(root / "class", {f"{name}/classifier.py": source for name, source in sources.items()})
    command = (AUTOGRADER, "--course", shutil.copytree(_COURSE, root / "course"))
    timed(*command, "build", "--out", root / "zips")
    with one_core():
        each = statistics.mean(_pytest(root, name, sources[name]) for name in list(sources)[:_SAMPLE])
        rows: list[list[object]] = [[f"pytest for each, from {_SAMPLE} of them", each * _CLASS_SIZE, 1.0]]
        for options in (["--scores-only"], []):
            out = root / f"out{len(options)}"
            seconds = timed(*command, "grade-class", "classifier", submissions, "--out", out, *options)
            _confirm_scores(out)
            rows.append([f"`{' '.join(['grade-class', *options])}`", seconds, each * _CLASS_SIZE / seconds])
    table(f"A PyTorch class of {_CLASS_SIZE}, on one core", ["tool", "seconds", "times faster"], rows)


def _submission(number: int) -> str:
    """No two are alike, and every fourth has a bug."""
    source = _REFERENCE.replace("# BEGIN SOLUTION", "").replace("# END SOLUTION", "") + f"\nSTUDENT = {number}\n"
    return source.replace("sum(losses) / len(losses)", "sum(losses)") if number % 4 == 1 else source


def _pytest(root: Path, name: str, source: str) -> float:
    files = {"conftest.py": _CONFTEST, "classifier.py": source, "solution.py": _REFERENCE}
    for path in _COURSE.glob("*/classifier/checks/*.py"):
        text = path.read_text(encoding="utf-8")
        for old, new in _FOR_ONE_PROCESS.items():
            text = text.replace(old, new)
        files[f"{path.stem}_{path.parts[-4]}.py"] = text
    status = int("sum(losses) / len" not in source)
    folder = write(root / "plain" / name, files)
    return timed(sys.executable, "-m", "pytest", "-q", cwd=folder, statuses=(status,), PYTEST_DISABLE_PLUGIN_AUTOLOAD=1)


def _confirm_scores(out: Path) -> None:
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = [float(row["total"]) for row in csv.DictReader(file)]
    if scores != [17 if number % 4 == 1 else 20 for number in range(_CLASS_SIZE)]:
        raise RuntimeError(f"wrong scores: {scores}")
