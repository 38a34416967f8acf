"""No score depends on another submission, or on another question, whatever state the checks keep."""

import csv
import os
import random
import sys
import zipfile

import pytest
from support import CHECK_IMPORTS, autograder, grading, run, write

from autograder.build.cache import built
from autograder.course.assignment import Assignment

REFERENCE = """\
import provided


def fragile(x):
    # BEGIN SOLUTION
    return x + 1
    # END SOLUTION


def sturdy(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION


def leave_a_mark(change):
    provided.MARKS[0] += change
    return provided.MARKS[0]
"""
# Each place holds a 0. What changes it by `n`, and what reads it.
PLACES = {
    "array": ("helpers.ARRAY[0] += n", "helpers.ARRAY[0]"),
    "alias": ("a = helpers.NESTED['a']; a[0] += n", "helpers.NESTED['a'][0]"),
    "instance": ("helpers.BOX.value += n", "helpers.BOX.value"),
    "closure": ("helpers.count(n)", "helpers.count(0)"),
    "cache": ("helpers.cached()[0] += n", "helpers.cached()[0]"),
    "default": ("helpers.with_default(n)", "helpers.with_default(0)"),
    "class": ("helpers.Box.shared += n", "helpers.Box.shared"),
    "library": ("np.set_printoptions(precision=8 + max(n, 0))", "np.get_printoptions()['precision'] - 8"),
    "environment": ("os.environ['MARK'] = str(max(n, 0))", "int(os.environ.get('MARK', 0))"),
    "file": ("open('mark', 'w').write(str(max(n, 0)))", "int(open('mark').read()) if os.path.exists('mark') else 0"),
    "reference": ("reference.leave_a_mark(n)", "reference.leave_a_mark(0)"),
}
HELPERS = """\
import functools
import numpy as np

ARRAY, NESTED, GENERATOR = np.zeros(1), {"a": [0]}, np.random.RandomState(0)

class Box:
    shared = value = 0

BOX = Box()

def counter():
    total = 0
    def count(n):
        nonlocal total
        total += n
        return total
    return count

count = counter()

@functools.cache
def cached():
    return [0]

def with_default(n, kept=[0]):
    kept[0] += n
    return kept[0]
"""
IMPORTS = f"{CHECK_IMPORTS}import os\nimport helpers\n"
# An exception from the student's code keeps these from putting back what they changed.
SPOILING = "".join(
    f"@weight(1)\ndef test_{name}(student, reference):\n    assert ({read}) == 0\n"
    f"    n = 1\n    {change}\n    assert student.fragile(1) == 2\n    n = -1\n    {change}\n"
    for name, (change, read) in PLACES.items()
)
READING = "".join(
    f"@weight(1)\ndef test_{name}(student, reference):\n    assert student.sturdy({read}) == 0\n"
    for name, (_, read) in PLACES.items()
)
PUBLIC = """
@weight(1)
@pytest.mark.parametrize("x, size", [(np.zeros(2), 1), ([0.0], 2)])
def test_drawn(student, reference, x, size):
    x[0] += helpers.GENERATOR.normal()
    assert_close(student.NAME(x[0]), reference.NAME(x[0]))
    helpers.GENERATOR.normal(size=size)

@weight(1)
def test_counted(student, reference):
    x = helpers.count(1)
    assert_close(student.NAME(x), reference.NAME(x))
    attach_figure(lambda ax: ax.plot([x]))

SHAPES = {"flat": (3,), "square": (2, 2)}

@weight(1)
def test_plain(student, rng):
    for name in SHAPES:
        assert student.NAME(rng.normal(size=SHAPES[name])).shape == SHAPES[name]
"""
FILES = {
    "assignments/hw/assignment.toml": """
        title = "State"
        module = "hw"
        questions.fragile.defines = ["fragile"]
        questions.sturdy.defines = ["sturdy"]
    """,
    "assignments/hw/provided.py": "MARKS = [0]\n",
    "assignments/hw/checks/helpers.py": HELPERS,
    "assignments/hw/checks/test_fragile.py": IMPORTS + PUBLIC.replace("NAME", "fragile"),
    "assignments/hw/checks/test_sturdy.py": IMPORTS + PUBLIC.replace("NAME", "sturdy"),
    "solutions/hw/hw.py": REFERENCE,
    "solutions/hw/checks/test_fragile.py": IMPORTS + SPOILING,
    "solutions/hw/checks/test_sturdy.py": IMPORTS + READING,
}
RIGHT = "def fragile(x):\n    return x + 1\ndef sturdy(x):\n    return 2 * x\n"
RAISES = RIGHT.replace("return x + 1", "raise ValueError")
QUESTION_POINTS = len(PLACES) + 3


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course"), FILES)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_shuffled_class_gets_the_same_scores(course, tmp_path, jobs):
    sources = [RAISES, RIGHT, RIGHT]
    random.Random(jobs).shuffle(sources)
    sources.insert(0, RAISES)
    write(tmp_path, {f"class/student{n}/hw.py": f"{source}# {n}\n" for n, source in enumerate(sources)})
    done = autograder(
        "grade-class",
        "hw",
        tmp_path / "class",
        "--out",
        tmp_path / "out",
        "--jobs",
        jobs,
        "--scores-only",
        course=course,
    )
    assert done.returncode == 0, done.stderr
    rows = csv.DictReader((tmp_path / "out/grades.csv").read_text(encoding="utf-8-sig").splitlines())
    scores = [(float(row["fragile"]), float(row["sturdy"])) for row in rows]
    assert scores == [(QUESTION_POINTS * (source is RIGHT), QUESTION_POINTS) for source in sources]


def test_a_forked_check_still_has_its_message_traceback_and_picture(course, tmp_path):
    with grading(course, "hw") as grade:
        result = grade(write(tmp_path, {"hw.py": RAISES}), pictures=True)
    failed, passed = (entry for entry in result.checks if entry.check.id.endswith("test_counted"))
    assert (failed.message, failed.frames[-1].location.line) == ("fragile raised ValueError.", 2)
    assert passed.figures[0].startswith(b"\x89PNG")
    assert "MARK" not in os.environ


def test_only_checks_that_may_keep_state_pay_for_a_fork(course):
    checks = built(Assignment(course, "hw")).public.checks
    assert {check.id.partition("::")[2]: check.may_keep_state for check in checks} == {
        "test_drawn": False,
        "test_counted": True,
        "test_plain": False,
    }


def test_where_nothing_forks_the_check_files_are_imported_again(course, tmp_path):
    assert autograder("build", "--out", tmp_path, course=course).returncode == 0
    zipfile.ZipFile(tmp_path / "hw/handout.zip").extractall(tmp_path / "unzipped")
    handout = write(tmp_path / "unzipped/hw", {"hw.py": RAISES})
    done = run(sys.executable, "-m", "pytest", "-q", cwd=handout)
    assert "4 failed, 4 passed" in done.stdout, done.stdout
    as_on_windows = "import os, runpy; del os.fork; runpy.run_path('check.py', run_name='__main__')"
    done = run(sys.executable, "-c", as_on_windows, "sturdy", cwd=handout)
    assert "3 / 3 points" in done.stdout, done.stdout + done.stderr
