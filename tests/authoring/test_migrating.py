"""old_suite/, a gradescope-utils suite, dropped into an assignment unchanged."""

import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import CHECK_IMPORTS, autograder, grade, grading, replaced, run, write

from autograder.runtime.reports.results_json import results_json

SUITE = Path(__file__).with_name("old_suite")
CORRECT = (SUITE / "layers.py").read_text()
NO_RELU = replaced(CORRECT, "np.maximum(x, 0)", "x")
CONFTEST = """
import pytest
from layers import relu

@pytest.fixture
def features():
    return int(relu(3))
"""
# It shares its name, and its package's, with a public file.
HIDDEN = f"""{CHECK_IMPORTS}
from .common import BATCH

@weight(3)
@visibility("after_due_date")
def test_layer_object(student, rng, features):
    assert BATCH.min() == 0  # the hidden folder's
    layer = student.Linear(features, 2, rng)

    def forward(x, W):
        layer.W = W
        return layer.forward(x)

    assert_gradient(forward, {{"x": BATCH, "W": layer.W}}, lambda upstream: (layer.backward(upstream), layer.dW))
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    shutil.copytree(SUITE / "tests", root / "assignments/hw/checks/tests")
    files = {
        "assignments/hw/assignment.toml": 'title = "Layers"\nmodule = "layers"',
        "assignments/hw/checks/conftest.py": CONFTEST,
        "solutions/hw/layers.py": CORRECT,
        "solutions/hw/checks/tests/__init__.py": "",
        "solutions/hw/checks/tests/common.py": "import numpy as np\nBATCH = np.arange(6.0).reshape(2, 3)",
        "solutions/hw/checks/tests/test_linear.py": HIDDEN,
    }
    return write(root, files)


@pytest.fixture(scope="module")
def results(course, tmp_path_factory):
    """Grades each submission once. Gives its results.json, and that file's tests by their titles."""
    accuracy = "return np.float32(1.0)"
    submissions = {
        "no relu": NO_RELU,
        "half": replaced(CORRECT, accuracy, "return np.float32(0.5)"),
        "nan": replaced(CORRECT, accuracy, "return np.nan"),
        "too high": replaced(CORRECT, accuracy, "return 7"),
        "negative": replaced(CORRECT, accuracy, "return -7"),
        "absent": replaced(CORRECT, "def accuracy", "def other"),
        "no layer": replaced(CORRECT, "rng.normal(", "rng.oops("),
        "plain error": replaced(CORRECT, "raise ShapeError", "raise ValueError"),
        "wrong gradient": replaced(CORRECT, "self.x.T @ upstream", "-self.x.T @ upstream"),
        "silent": replaced(CORRECT, 'print("Hello,", input())', "input()"),
    }
    folder, found = tmp_path_factory.mktemp("submissions"), {}
    with grading(course, "hw") as graded:
        for name, source in submissions.items():
            report = results_json(graded(write(folder / name, {"layers.py": source})))
            found[name] = report, {test["name"].partition(": ")[2]: test for test in report["tests"]}
    return found


def test_a_correct_submission_gets_everything_and_the_decorators_show(course, tmp_path):
    _, report = grade("hw", write(tmp_path, {"layers.py": CORRECT}) / "layers.py", course=course)
    tests = {test["name"]: test for test in report["tests"]}
    assert report["score"] == sum(test["max_score"] for test in tests.values()) == 26
    assert {test["tags"][0] for test in tests.values()} == {"files", "functions", "linear", "scores"}
    assert tests["functions: subtests"]["number"] == "1.1"
    assert tests["functions: subtests"]["tags"] == ["functions", "activation"]
    assert tests["linear: layer object"]["visibility"] == "after_due_date"
    assert report["leaderboard"] == [
        {"name": "accuracy", "value": 1, "order": "desc"},
        {"name": "error", "value": 0, "order": "asc"},
    ]


STACKED = ("stacked", "stacked the other way")
LINEAR = ("generator argument", "own exception", "object arguments", "layer object", "pytest raises and capsys")


@pytest.mark.parametrize(
    "submission, failing",
    [
        ("no relu", {"subtests": 0, "hidden errors": 0, "object arguments": 0, "score then failure": 0, "cases": 2}),
        ("half", {"stacked": 2, "stacked the other way": 1}),
        ("too high", {}),
        *((name, dict.fromkeys([*STACKED, "skips if absent"], 0)) for name in ("nan", "negative", "absent")),
        ("no layer", dict.fromkeys(LINEAR, 0)),
        ("plain error", {"own exception": 0, "pytest raises and capsys": 0}),
        ("wrong gradient", {"layer object": 0}),
        ("silent", {"patched stdout": 0, "redirected stdout": 0, "pytest raises and capsys": 0}),
    ],
)
def test_a_wrong_submission_loses_exactly_these_checks(results, submission, failing):
    report, tests = results[submission]
    assert {name: test["score"] for name, test in tests.items() if test["status"] == "failed"} == failing
    assert len(tests) == 16
    assert report["score"] == 26 - sum(tests[name]["max_score"] - score for name, score in failing.items())


def test_what_the_reports_say(results):
    assert "accuracy is absent" in results["absent"][1]["skips if absent"]["output"]
    assert "oops" in str(results["no layer"][0])
    assert "Look at relu again." in results["no relu"][1]["hidden errors"]["output"]
    assert "secret" not in str(results["no relu"][0])
    assert [entry["value"] for entry in results["half"][0]["leaderboard"]] == [0.5, 0.5]
    assert results["nan"][0]["leaderboard"] == []


def test_the_handout_agrees(course, tmp_path):
    assert autograder("build", "--out", tmp_path, course=course).returncode == 0
    zipfile.ZipFile(tmp_path / "hw/handout.zip").extractall(tmp_path / "student")
    for source, score, summary in ((CORRECT, 23, "16 passed"), (NO_RELU, 15, "test_cases[-1]")):
        folder = write(tmp_path / "student/hw", {"layers.py": source})
        checked = run(sys.executable, "check.py", cwd=folder)
        tested = run(sys.executable, "-m", "pytest", "-q", cwd=folder)
        assert checked.returncode == tested.returncode == (score < 23), checked.stdout + tested.stdout
        assert re.search(rf"\b{score} ?(/|of) ?23\b", checked.stdout), checked.stdout
        assert summary in tested.stdout, tested.stdout


def test_plain_pytest_runs_both_folders_against_the_reference(course):
    done = run(sys.executable, "-m", "pytest", "-v", "assignments/hw", "solutions/hw", cwd=course)
    assert done.returncode == 0 and "17 passed" in done.stdout and "test_layer_object" in done.stdout, done.stdout
