"""A known mistake gets a line beside its hint, also where no small edit mends it."""

import pytest
from support import CHECK_IMPORTS, replaced, write

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.reports.causes import causes
from autograder.runtime.submission.read import read_submission

SOURCE = """\
import numpy as np


def turn(W):
    # BEGIN SOLUTION
    turned = W[:, :, ::-1, ::-1]
    return turned + 1
    # END SOLUTION


class Wave:
    def at(self, x):
        # BEGIN SOLUTION
        phase = 3.7 * x
        return np.sin(phase) + 0.3
        # END SOLUTION
"""
FILES = {
    "assignments/hw/assignment.toml": """
        title = "Filters"
        module = "kit"
        questions.turn.defines = ["filters.turn"]
        questions.wave.defines = ["filters.Wave"]
    """,
    "solutions/hw/kit/filters.py": SOURCE,
    "assignments/hw/checks/test_turn.py": CHECK_IMPORTS
    + """
@weight(1)
def test_values(student, reference, rng):
    W = rng.normal(size=(2, 2, 3, 3))
    assert_close(student.filters.turn(W), reference.filters.turn(W))
""",
    "assignments/hw/checks/test_wave.py": CHECK_IMPORTS
    + """
@weight(1)
def test_values(student, reference, rng):
    x = rng.normal(size=4)
    assert_close(student.filters.Wave().at(x), reference.filters.Wave().at(x))
""",
    "solutions/hw/mistakes.py": """
import numpy as np
from autograder import mistake

@mistake("filters.turn", "Not turned.")
def not_turned(W):
    return W + 1

@mistake("filters.turn", "Bent.")
def bent(W):
    return np.tanh(W * 2.3) + 7

@mistake("filters.Wave", "Another wave.")
class OtherWave:
    def at(self, x):
        return np.tanh(9.1 * x) + 7
""",
}


@pytest.fixture(scope="module")
def first_failure(tmp_path_factory):
    bundle = built(Assignment(write(tmp_path_factory.mktemp("known"), FILES), "hw"))

    def run(edits):
        source = SOURCE
        for old, new in edits.items():
            source = replaced(source, old, new)
        submission = read_submission(write(tmp_path_factory.mktemp("work"), {"filters.py": source}), bundle)
        [cause] = causes(grader.diagnose(grader.grade(submission, sandbox), submission, sandbox))
        return cause.entries[0]

    with Grader(bundle) as grader, Sandbox(bundle, confined=True) as sandbox:
        yield run


@pytest.mark.parametrize(
    ("edits", "hint", "code"),
    [
        ({"W[:, :, ::-1, ::-1]": "W"}, "Not turned.", "turned = W"),
        ({"W[:, :, ::-1, ::-1]": "np.tanh(W * 2.3)", "turned + 1": "turned + 7"}, "Bent.", "turned = np.tanh(W * 2.3)"),
        # On too many lines for one of them to be named.
        (
            {"W[:, :, ::-1, ::-1]": "W * 2.3\n    bent = np.tanh(turned)\n    turned = bent + 3", "+ 1": "+ 4"},
            "Bent.",
            "def turn(W):",
        ),
        (
            {"3.7 * x": "9.1 * x\n        y = np.tanh(phase)\n        y = y + 3", "np.sin(phase) + 0.3": "y + 4"},
            "Another wave.",
            "class Wave:",
        ),
    ],
)
def test_the_hint_comes_with_a_line(first_failure, edits, hint, code):
    entry = first_failure(edits)
    assert (entry.hint, entry.where.code) == (hint, code)


def test_a_function_of_a_package_is_called_by_its_name(first_failure):
    assert first_failure({"turned + 1": "turned - 1"}).message.startswith("The result of turn ")
