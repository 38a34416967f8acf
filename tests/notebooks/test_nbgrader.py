"""An nbgrader master notebook, from `new --from` to scores, with our own checks and mistakes beside it."""

import json
import sys
import zipfile

import pytest
from masters import answer, autograded, code, filled, graded, messages, notebook, save, scores, text
from support import CHECK_IMPORTS, grade, run, write

GIVEN = """
import numpy as np
RATE = 2

def slope(f, x):
    x[0] += 1
    above = f()
    x[0] -= 1
    return above - f()
"""
RELIES = """
total([1])
kept = scale
del scale
try:
    total([1])
except NameError:
    pass
else:
    raise AssertionError("total does not use scale")
finally:
    scale = kept
"""
PATCHES = """
from unittest.mock import patch
with patch("__main__.scale", return_value=5):
    assert total([1, 1]) == 10
"""
LAYER = """
class Layer:
    def __init__(self):
        self.w = np.random.rand(2)

    def output(self):
        ### BEGIN SOLUTION
        return 3 * self.w.sum()
        ### END SOLUTION
"""
MASTER = notebook(
    graded("code", GIVEN, "given", locked=True),
    text("## Scaling"),
    answer(
        "scale",
        "def scale(x):\n    ### BEGIN SOLUTION\n    product = RATE * x\n    return product\n    ### END SOLUTION",
    ),
    autograded("small", 1, '"""Small numbers"""\ninputs = [1, 2]\nassert scale(inputs[1]) == 4'),
    autograded(
        "more",
        2,
        "assert scale(inputs[0]) == 2\n### BEGIN HIDDEN TESTS\nassert scale(-731) == -1462\n### END HIDDEN TESTS",
    ),
    autograded("partly", 1.5, "sum(0.5 for x in (0, 2, 3) if scale(x) == x + x)"),
    answer("total", "def total(xs):\n    return sum(scale(x) for x in xs)"),
    autograded("value", 1, "assert total(inputs) == 6"),
    autograded("relies", 1, RELIES),
    autograded("patches", 1, PATCHES),
    autograded("about_scale", 1, "assert scale(10) == 20"),
    answer("layer", LAYER),
    autograded(
        "seeded",
        1,
        "np.random.seed(0)\nnet = Layer()\nassert round(net.output(), 2) == 3.79\nassert type(net) == Layer",
    ),
    autograded("nudged", 1, "assert np.isclose(slope(net.output, net.w), 3)"),
    graded("markdown", "The secret reason.", "why", grade=True, solution=True, points=2),
    graded(
        "markdown",
        "Plot it.\n=== BEGIN MARK SCHEME ===\nsecret axes\n=== END MARK SCHEME ===",
        "plot",
        task=True,
        points=4,
    ),
)
RIGHT = {
    "def scale": "def scale(x):\n    return x * RATE",
    "# YOUR CODE": "def total(xs):\n    return sum(map(scale, xs))",
    "class Layer": LAYER.strip(),
}
SQUARES = RIGHT | {"def scale": "def scale(x):\n    y = x ** RATE\n    return y"}
FULL = {"scale": 5.5, "total": 4, "layer": 2}
OWN = {
    "solutions/hw/checks/test_scale.py": f"""{CHECK_IMPORTS}
@weight(1)
def test_random(student, reference, rng):
    x = rng.normal(size=3)
    assert_close(student.scale(x), reference.scale(x))
""",
    "solutions/hw/mistakes.py": """
from autograder import mistake

@mistake("scale", "Multiply, rather than raise to a power.")
def power(x):
    return x ** 2
""",
}


def is_test(entry):
    return entry["metadata"].get("nbgrader", {}).get("grade") and entry["cell_type"] == "code"


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    assert course.start(MASTER).exit_code == 0
    write(course.path, OWN)
    course.start = lambda master: course.run("list")
    return course.build(MASTER)


@pytest.fixture(scope="module")
def results(course):
    copied = filled(course.handout, RIGHT, without=lambda entry: entry["source"].startswith("check("))
    copied["cells"].append(copied["cells"][3] | {"id": "pasted", "source": "def scale(x):\n    return 0"})
    edited = {'"""Small': "scale = lambda x: 2 * x", "import numpy": "RATE = 0"}
    return course.results(
        {
            "right": filled(course.handout, RIGHT),
            "no tests": filled(course.handout, RIGHT, without=is_test),
            "pasted a copy later": copied,
            "edited locked cells": filled(course.handout, RIGHT | edited),
            "blank": course.handout,
            "squares": filled(course.handout, SQUARES),
            "squares, and edited the tests": filled(course.handout, SQUARES | edited),
            "repeats itself": filled(course.handout, RIGHT | {"# YOUR CODE": "total = lambda xs: 2 * sum(xs)"}),
        }
    )


def test_all_the_points_come_over(course, results):
    assert results["right"].full_marks == 17.5
    assert [(part.question, part.points) for part in results["right"].hand_marked] == [("why", 2), ("plot", 4)]


def test_the_handout_keeps_the_cells_and_no_secret(course):
    sources = [entry["source"] for entry in course.handout["cells"]]
    assert sources[3] == "def scale(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    assert sources[5:8] == ["assert scale(inputs[0]) == 2", MASTER["cells"][5]["source"], 'check("scale")']
    assert sources[-5:-3] == ["YOUR ANSWER HERE", "Plot it."] and sources[-2] == "_Write your answer here._"
    everything = b"".join(course.files.values())
    assert not [secret for secret in (b"RATE * x", b"-731", b"secret reason", b"secret axes") if secret in everything]


@pytest.mark.parametrize("name", ["right", "no tests", "pasted a copy later", "edited locked cells"])
def test_right_work_gets_everything(results, name):
    assert scores(results[name]) == FULL


def test_a_blank_notebook_gets_nothing(results):
    assert results["blank"].score == 0


@pytest.mark.parametrize("name", ["squares", "squares, and edited the tests"])
def test_partial_credit_and_an_error_that_is_carried_only_into_later_work(results, name):
    assert scores(results[name]) == FULL | {"scale": 2, "total": 3}
    assert "This fails: assert scale(inputs[0]) == 2\n  scale(inputs[0]) is 1" in messages(results[name])
    assert "Multiply, rather than raise to a power." in messages(results[name])


def test_a_test_can_take_a_function_away(results):
    assert scores(results["repeats itself"]) == FULL | {"total": 2}
    assert "total does not use scale" in messages(results["repeats itself"])


def test_the_faulty_line_is_found_in_its_cell(course, tmp_path):
    work = filled(course.handout, SQUARES)
    work["cells"].append(code("scale = None"))
    _, report = grade("hw", save(tmp_path / "mine.ipynb", work), course=course.path)
    places = [test["extra_data"]["where"] for test in report["tests"] if "where" in test.get("extra_data", {})]
    assert places[0] == {"file": "mine.ipynb", "cell": 4, "line": 2}


def test_the_students_notebook_runs_and_checks_itself(course, tmp_path):
    import nbclient
    import nbformat

    zipfile.ZipFile(course.path / "dist/hw/handout.zip").extractall(tmp_path)
    work = save(tmp_path / "hw/master.ipynb", filled(course.handout, RIGHT))
    assert run(sys.executable, "check.py", cwd=work.parent).returncode == 0
    students = nbformat.read(work, 4)
    nbformat.validate(students)
    nbclient.execute(students, cwd=work.parent)
    reports = [json.dumps(entry.outputs) for entry in students.cells if entry.source.startswith("check(")]
    assert len(reports) == 3 and all("ok " in report and "FAIL" not in report for report in reports), reports


def test_a_test_leaves_nothing_for_the_next_student(new_course):
    course = new_course()
    write(course.root / "theirs", {"tally.py": "seen = []"})
    counts = "import tally\ntally.seen.append(check(2))\nassert tally.seen == [4]"
    course.build(notebook(answer("a", "def check(x):\n    return 2 * x"), autograded("t", 1, counts)))
    assert course.handout["cells"][-1]["source"] == 'check_question("a")'
    work = filled(course.handout, {"# YOUR CODE": "check = lambda x: x + x"})
    assert [result.score for result in course.results({"first": work, "second": work}).values()] == [1, 1]
