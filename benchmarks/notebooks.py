"""Master notebooks, graded by their own tool and by us: the same class, begun from that tool's handout, on one core.

python -m benchmarks.notebooks [CLASS_SIZE]
"""

import csv
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import tools
from benchmarks.harness import AUTOGRADER, one_core, table, timed, write
from benchmarks.master_notebooks import FILES, PARTS, class_from, nbgrader_master, otter_master

CLASS_SIZE = 48
Scores = dict[str, dict[str, float]]  # by student and question

_EXECUTE = """
import nbclient, nbformat
notebook = nbformat.read("hw.ipynb", 4)
nbformat.write(nbclient.execute(notebook), "hw.ipynb")
"""
_OTTER = """
import json, pathlib
from otter.api import grade_submission
[autograder] = pathlib.Path("dist/autograder").glob("*.zip")
paths = pathlib.Path("class").glob("*/hw.ipynb")
results = {path.parent.name: grade_submission(str(path), str(autograder), quiet=True) for path in paths}
scores = {name: {test: file.score for test, file in result.results.items()} for name, result in results.items()}
json.dump(scores, open("scores.json", "w"))
"""
_NBGRADER = """
import collections, json
from nbgrader.api import Gradebook
scores = {}
for notebook in Gradebook("sqlite:///gradebook.db").notebook_submissions("hw", "hw"):
    scores[notebook.student.id] = earned = collections.Counter()
    for grade in notebook.grades:
        earned[grade.name.partition("_")[0]] += grade.auto_score or 0
json.dump(scores, open("scores.json", "w"))
"""


def run(root: Path, size: int = CLASS_SIZE) -> None:
    peers: dict[str, Callable[[Path, int], tuple[float, Path]]] = {
        "Otter, tests by output": lambda folder, size: _otter(folder, size, as_functions=False),
        "Otter, tests as functions": lambda folder, size: _otter(folder, size, as_functions=True),
        "nbgrader": _nbgrader,
    }
    for peer in ("otter-grader", "nbgrader"):
        tools.environment(peer)
    rows = []
    with one_core():
        for number, (name, peer) in enumerate(peers.items()):
            folder = root / str(number)
            their_seconds, master = peer(folder, size)
            our_seconds, ours = _ours(folder, master)
            same, carried = _compare(json.loads((folder / "scores.json").read_text()), ours)
            rows.append([name, size, same, carried, their_seconds, our_seconds, their_seconds / our_seconds])
    header = ["master", "students", "same scores", "an error carried forward", "its seconds", "ours", "times faster"]
    table("A class of notebooks, start-up included", header, rows)


def _otter(root: Path, size: int, as_functions: bool) -> tuple[float, Path]:
    commands = tools.environment("otter-grader")
    path = f"{commands}:{os.environ['PATH']}"
    write(root, FILES | {"hw.ipynb": json.dumps(otter_master(as_functions))})
    timed(commands / "python", "-c", _EXECUTE, cwd=root, PATH=path)
    timed(commands / "otter", "assign", "hw.ipynb", "dist", cwd=root, PATH=path)
    students = class_from(json.loads((root / "dist/student/hw.ipynb").read_text()), size)
    # Under any other name, a notebook's check cells fail, and Otter runs every test at its end instead.
    write(root, {f"class/{name}/hw.ipynb": text for name, text in students.items()})
    return timed(commands / "python", "-c", _OTTER, cwd=root, PATH=path), root / "hw.ipynb"


def _nbgrader(root: Path, size: int) -> tuple[float, Path]:
    commands = tools.environment("nbgrader")
    path = f"{commands}:{os.environ['PATH']}"
    write(root / "source/hw", FILES | {"hw.ipynb": json.dumps(nbgrader_master())})
    timed(commands / "nbgrader", "generate_assignment", "hw", cwd=root, PATH=path)
    students = class_from(json.loads((root / "release/hw/hw.ipynb").read_text()), size)
    for name, text in students.items():
        write(root, {f"submitted/{name}/hw/hw.ipynb": text, f"class/{name}/hw.ipynb": text})
    seconds = timed(commands / "nbgrader", "autograde", "hw", cwd=root, PATH=path)
    timed(commands / "python", "-c", _NBGRADER, cwd=root)
    return seconds, root / "source/hw/hw.ipynb"


def _ours(root: Path, master: Path) -> tuple[float, Scores]:
    autograder = (AUTOGRADER, "--course", root / "course")
    timed(*autograder, "new", "hw", "--from", master)
    timed(*autograder, "build")
    seconds = timed(*autograder, "grade-class", "hw", root / "class", "--out", root / "out", "--scores-only")
    with (root / "out/grades.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    return seconds, {row["student"]: {part.name: float(row[part.name]) for part in PARTS} for row in rows}


def _compare(theirs: Scores, ours: Scores) -> tuple[int, int]:
    """How many students have the same scores, and how many gain only where an earlier error is carried forward."""
    best = {part.name: max(scores[part.name] for scores in theirs.values()) for part in PARTS}
    carried = set()
    for student, scores in theirs.items():
        for part in PARTS:
            gain = ours[student][part.name] - scores[part.name]
            if gain > 0.005 and any(scores[earlier] < best[earlier] for earlier in part.builds_on):
                carried.add(student)
            elif abs(gain) > 0.005:
                raise RuntimeError(f"the scores of {student} disagree: theirs {scores}, ours {ours[student]}")
    return len(theirs) - len(carried), len(carried)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        run(Path(scratch), *map(int, sys.argv[1:]))
