"""A small course with no catalogue of mistakes, and a way to diagnose edits of its solution."""

import pytest
from support import CHECK_IMPORTS, replaced, write

from autograder.build.cache import built
from autograder.course.assignment import Assignment
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.sandbox import Sandbox
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.submission.read import Submission

REFERENCE = """\
import numpy as np


def softmax(scores):
    # BEGIN SOLUTION
    shifted = scores - scores.max(axis=1, keepdims=True)
    powers = np.exp(shifted)
    return powers / powers.sum(axis=1, keepdims=True)
    # END SOLUTION


def errors(y, t):
    # BEGIN SOLUTION
    residual = y - t[:, None]
    loss = np.mean(residual**2)
    grad = 2 * residual / len(y)
    return loss, grad
    # END SOLUTION


class Layer:
    def __init__(self, W):
        self.W = W


class Head(Layer):
    def __init__(self, W, b):
        super().__init__(W)
        self.b = b

    def forward(self, X):
        # BEGIN SOLUTION
        sums = X @ self.W
        sums = sums + self.b
        return softmax(sums)
        # END SOLUTION


def descend(w, lr, steps):
    # BEGIN SOLUTION
    path = []
    while len(path) < steps:
        w = w - lr * w
        path.append(w)
    return path
    # END SOLUTION


# BEGIN SOLUTION
STEPS = 2
RATE = 0.5
# END SOLUTION
"""
CHECKS = {
    "softmax": """
@weight(2)
@pytest.mark.parametrize("size", [1, 1000])
def test_values(student, reference, rng, size):
    scores = size * rng.normal(size=(4, 3))
    assert_close(student.softmax(scores), reference.softmax(scores))
""",
    "errors": """
@weight(1)
def test_values(student, reference, rng):
    y, t = rng.normal(size=(6, 1)), rng.normal(size=6)
    assert_close(student.errors(y, t), reference.errors(y, t))
""",
    "head": """
@weight(4)
def test_values(student, reference, rng):
    X, W, b = rng.normal(size=(4, 2)), rng.normal(size=(2, 3)), rng.normal(size=3)
    assert_close(student.Head(W, b).forward(X), reference.Head(W, b).forward(X))
""",
    "descend": """
@weight(8)
def test_values(student, reference, rng):
    for steps in (3, 2):
        w = rng.normal(size=2)
        expected = np.array(reference.descend(w, 0.1, steps))
        assert_close(assert_unchanged(student.descend, w, 0.1, steps), expected)
""",
    "answers": """
@weight(1)
def test_values(student):
    assert_close(student.STEPS, 2)
    assert_close(student.RATE, 0.5)
""",
}
FILES = {
    "assignments/hw/assignment.toml": """
        title = "Diagnosis"
        module = "hw"
        limits.check_seconds = 1
        questions.softmax.defines = ["softmax"]
        questions.errors.defines = ["errors"]
        questions.head.defines = ["Head.forward"]
        questions.descend.defines = ["descend"]
        questions.answers.defines = ["STEPS", "RATE"]
    """,
    "assignments/hw/README.md": "# Diagnosis\n",
    "solutions/hw/hw.py": REFERENCE,
    "solutions/hw/checks/test_errors.py": CHECK_IMPORTS
    + """
@weight(1)
def test_integers(student):
    assert student.errors(np.array([[7.0]]), np.array([4]))[0] == 9
""",
    **{f"assignments/hw/checks/test_{name}.py": CHECK_IMPORTS + text for name, text in CHECKS.items()},
}


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return write(tmp_path_factory.mktemp("diagnosis"), FILES)


@pytest.fixture(scope="session")
def with_bugs():
    """The solution with some (old, new) edits."""

    def edit(*edits):
        source = "".join(line for line in REFERENCE.splitlines(keepends=True) if "SOLUTION" not in line)
        for old, new in edits:
            source = replaced(source, old, new)
        return source

    return edit


@pytest.fixture(scope="module")
def diagnose(course, with_bugs):
    """Grades the edited solution confined, with the whole bundle or as a handout does, and diagnoses it."""
    whole = built(Assignment(course, "hw"))

    def run(*edits, is_handout=False):
        grader.bundle = Bundle(whole.root, whole.public, None) if is_handout else whole
        submission = Submission.of_source(with_bugs(*edits), whole)
        scored = grader.grade(submission, sandbox)
        diagnosed = grader.diagnose(scored, submission, sandbox)
        assert [entry.score for entry in diagnosed.checks] == [entry.score for entry in scored.checks]
        return diagnosed

    with Grader(whole) as grader, Sandbox(whole, confined=True) as sandbox:
        yield run
