"""Every command on our own assignments."""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

from autograder.build.outputs.notebook import own_cells
from autograder.course.assignment import Assignment
from benchmarks.harness import (
    AUTOGRADER,
    REPOSITORY,
    gradescope_image,
    notebook,
    peak_memory,
    processor_seconds,
    table,
    timed,
    typical,
    write,
)
from benchmarks.homeworks import REFERENCE, class_of
from benchmarks.master_notebooks import FILES, nbgrader_master

_NAMES = sorted(path.name for path in (REPOSITORY / "assignments").iterdir())
_FIRST_ANSWER = re.compile(r"# BEGIN SOLUTION\n(.*\n)*? +return ")
_IN_PROCESS = """
import pathlib, pytest, neural_net, numpy
student = reference = pytest.fixture(lambda: neural_net)
rng = pytest.fixture(lambda: numpy.random.default_rng(0))
data = pytest.fixture(lambda: lambda name: pathlib.Path("data", name))
"""


def run(root: Path) -> None:
    rows = []
    for name in _NAMES:
        reference = _reference(name)
        build = (AUTOGRADER, "build", name, "--out", root)
        cold, unchanged = timed(*build), timed(*build)
        grade = typical(AUTOGRADER, "grade", name, reference, runs=1)
        memory = peak_memory(AUTOGRADER, "grade", name, reference)[1]
        rows.append([name, cold, unchanged, grade, round(memory), timed(AUTOGRADER, "audit", name)])
    table("Seconds", ["assignment", "cold `build`", "unchanged `build`", "`grade`", "its MB", "`audit`"], rows)
    _notebooks(root)
    _other_commands(root)
    _against_pytest(root)


def _reference(name: str) -> Path:
    """A module, or a package."""
    package = REPOSITORY / "solutions" / name / name.replace("-", "_")
    return package if package.is_dir() else package.with_suffix(".py")


def _notebooks(root: Path) -> None:
    """The same work as a .py file, and as the handout's notebook, in which the experiments are top-level code."""
    rows = []
    for name in (name for name in _NAMES if _reference(name).is_file()):
        config, right = Assignment(REPOSITORY, name).config, _reference(name).read_text(encoding="utf-8")
        for kind, source in (("right", right), ("wrong", _FIRST_ANSWER.sub(r"\g<0>2 * ", right, count=1))):
            cells = notebook(*((cell, {}) for cell in own_cells(name, config, source)))
            seconds, scores = [], set()
            for file, text in {f"{config.module}.py": source, f"{config.module}.ipynb": cells}.items():
                work, results = write(root / kind, {file: text}) / file, root / "results.json"
                seconds.append(processor_seconds(AUTOGRADER, "grade", name, work, "--json", results))
                scores.add(sum(test["score"] for test in json.loads(results.read_text())["tests"]))
            if len(scores) > 1:
                raise RuntimeError(f"the notebook of {name} has another score than its .py file: {scores}")
            rows.append([name, kind, *scores, *seconds, seconds[1] / seconds[0]])
    table("Processor seconds for `grade`", ["assignment", "solved", "score", ".py", "notebook", "ratio"], rows)


def _other_commands(root: Path) -> None:
    master = write(root / "master", FILES | {"hw.ipynb": json.dumps(nbgrader_master())}) / "hw.ipynb"
    students = class_of(20)
    export = write(root / "class", {f"{name}/neural_net.py": source for name, source in students.items()})
    roster = write(root, {"roster.csv": "name,email\n" + "".join(f"{name},{name}@example.edu\n" for name in students)})
    grade_class = ("grade-class", "neural-net", export, "--roster", roster / "roster.csv", "--out")
    commands = {
        "`new`": ("--course", root / "new", "new", "hw1"),
        "`new --from`": ("--course", root / "from", "new", "hw", "--from", master),
        "cold `build` of that notebook": ("--course", root / "from", "build"),
        "`grade-class` of 20 on neural-net, `--scores-only`": (*grade_class, root / "scores", "--scores-only"),
        "the same by default": (*grade_class, root / "graded"),
        "the same again, unchanged": (*grade_class, root / "graded"),
        "`gradebook`": ("gradebook", root / "graded", "--out", root / "term.csv"),
    }
    rows = [[f"`{word}`", typical(AUTOGRADER, word, runs=3)] for word in ("--help", "list")]
    rows += [[title, timed(AUTOGRADER, *arguments)] for title, arguments in commands.items()]
    table("Seconds", ["command", "seconds"], [*rows, ["`review`, until it listens", _start_review(root / "graded")]])


def _start_review(folder: Path) -> float:
    start = time.perf_counter()
    with subprocess.Popen([AUTOGRADER, "review", folder], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        has_started = any("http://" in line for line in server.stdout)
        seconds = time.perf_counter() - start
        server.terminate()
    if not has_started:
        raise RuntimeError("`review` did not start")
    return seconds


def _against_pytest(root: Path) -> None:
    """The flagship's correct solution, beside plain pytest running the same checks in one process."""
    plain = write(
        root / "plain",
        {"conftest.py": _IN_PROCESS, "neural_net.py": REFERENCE, "pytest.ini": "[pytest]\npythonpath = . checks"},
    )
    shutil.copytree(REPOSITORY / "handout", plain, dirs_exist_ok=True)
    for side, checks in (("assignments", "checks"), ("solutions", "hidden")):
        shutil.copytree(REPOSITORY / side / "neural-net/checks", plain / checks, dirs_exist_ok=True)
        shutil.copytree(REPOSITORY / side / "neural-net/data", plain / "data", dirs_exist_ok=True)
    pytest = (sys.executable, "-m", "pytest", "-q", "--import-mode=importlib", "checks")
    public, both = (typical(*pytest, *more, cwd=plain, PYTEST_DISABLE_PLUGIN_AUTOLOAD=1) for more in ([], ["hidden"]))
    shutil.unpack_archive(root / "neural-net/handout.zip", root / "student")
    handout = write(root / "student/neural-net", {"neural_net.py": REFERENCE})
    script = gradescope_image(root / "neural-net/gradescope.zip", root / "image", REFERENCE)
    rows = [
        ["`check.py`", typical(sys.executable, "check.py", cwd=handout), public],
        ["`grade`", typical(AUTOGRADER, "grade", "neural-net", handout / "neural_net.py"), both],
        ["`run_autograder`", typical("bash", script, AUTOGRADER_ROOT=root / "image"), both],
    ]
    table(
        "Seconds on neural-net", ["command", "ours", "plain pytest", "ratio"], [[*row, row[1] / row[2]] for row in rows]
    )
    memory = [round(peak_memory("bash", script, AUTOGRADER_ROOT=root / "image")[1])]
    write(root / "image", {"submission/neural_net.py": REFERENCE.replace("lr=1.0", "lr=0.001")})
    memory.append(round(peak_memory("bash", script, AUTOGRADER_ROOT=root / "image")[1]))
    table("MB for a Gradescope run, all processes", ["correct", "with pictures"], [memory])
