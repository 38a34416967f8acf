"""How checks become points, through the real command."""

import pytest
from support import CHECK_IMPORTS, grade, replaced, write

REFERENCE = """\
import numpy as np


class Scale:
    def __init__(self, W):
        self.W = np.array(W)

    def forward(self, X):
        # BEGIN SOLUTION
        self.X = X
        return X * self.W
        # END SOLUTION

    def backward(self, upstream):
        # BEGIN SOLUTION
        return upstream * self.W, (upstream * self.X).sum(axis=0)
        # END SOLUTION


def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION
"""
FILES = {
    "assignments/hw/assignment.toml": """
        title = "Scoring"
        module = "hw"
        questions.double.defines = ["double"]
        questions.forward.defines = ["Scale.forward"]
        questions.backward.defines = ["Scale.backward"]
    """,
    "solutions/hw/hw.py": REFERENCE,
    "assignments/hw/checks/test_double.py": CHECK_IMPORTS
    + """
@weight(0.3)
@pytest.mark.parametrize("x", [0, 1, 2])
def test_shared(student, x):
    assert student.double(x) == 2 * x

@weight(0.1)
def test_skips_when_wrong(student):
    if student.double(5) != 10:
        pytest.skip("no use going on")

@weight(0.2)
def test_crashes_when_wrong(student):
    [None][student.double(5) - 10]

@weight(0)
def test_worth_nothing(student):
    assert student.double(5) == 10
    attach_figure(lambda ax: ax.plot([1, 2]))

@weight(1)
def test_argument(student, reference, rng):
    x = rng.normal(size=(32, 2))
    assert_close(assert_unchanged(student.double, x), reference.double(x))

@weight(1)
def test_reference_sees_the_original(student, reference, rng):
    x = rng.normal(size=3)
    assert_close(student.double(x), reference.double(x))
""",
    "assignments/hw/checks/test_forward.py": CHECK_IMPORTS
    + """
@weight(2)
def test_forward(student, reference, rng):
    W, X = rng.normal(size=3), rng.normal(size=(2, 3))
    layer = student.Scale(W)
    assert_close(layer.forward(X), reference.Scale(W).forward(X))
    with pytest.raises(ValueError, match="read-only"):
        layer.W[0] += 1
""",
    "solutions/hw/checks/test_backward.py": CHECK_IMPORTS
    + """
@weight(4)
def test_backward(student, rng):
    layer = student.Scale(np.zeros(3))

    def forward(X, W):
        layer.W = W
        return layer.forward(X)

    assert_gradient(forward, {"X": rng.normal(size=(2, 3)), "W": rng.normal(size=3)}, layer.backward)
""",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = write(tmp_path_factory.mktemp("course"), FILES)

    def graded(old, new):
        path = write(tmp_path_factory.mktemp("work"), {"hw.py": replaced(REFERENCE, old, new)}) / "hw.py"
        report, results = grade("hw", path, course=course)
        assert f" {results['score']:g} / 8.6 points" in report.splitlines()[0]
        return results["score"], {test["name"].partition(": ")[2]: test for test in results["tests"]}

    return graded


def test_a_correct_solution_gets_an_exact_total_and_the_attached_figure(graded):
    score, tests = graded("2 * x", "x + x")
    assert score == 8.6
    assert '<img alt="Figure" src="data:image/png' in tests["worth nothing"]["output"]
    assert (tests["backward"]["visibility"], tests["backward"]["tags"]) == ("after_published", ["backward"])


def test_cases_share_their_weight_and_skips_and_crashes_earn_nothing(graded):
    score, tests = graded("2 * x", "x * x")
    assert score == 6.2
    assert tests["shared"]["score"] == 0.2
    assert [case["status"] for case in tests["shared"]["extra_data"]["cases"]] == ["passed", "failed", "passed"]
    assert "no use going on" in tests["skips when wrong"]["output"]
    assert "IndexError" in tests["crashes when wrong"]["output"]
    assert (tests["worth nothing"]["status"], tests["worth nothing"]["max_score"]) == ("failed", 0)


def test_changing_an_argument_costs_only_the_check_that_forbids_it(graded):
    score, tests = graded("return 2 * x", "x *= 2; return x")
    assert score == 7.6
    assert "double changed its first argument" in tests["argument"]["output"]


def test_zeroing_the_input_does_not_fool_the_reference(graded):
    assert graded("return 2 * x", "x *= 0; return x")[1]["reference sees the original"]["score"] == 0


def test_a_factor_that_is_the_batch_size_is_named(graded):
    output = graded("2 * x", "2 * x * (len(x) if np.ndim(x) == 2 else 1)")[1]["argument"]["output"]
    assert "32 times too large, which is the batch size" in output


def test_a_huge_answer_is_refused_before_it_is_compared(graded):
    assert "far too large: 15 MB" in graded("2 * x", "np.ones(2_000_000)")[1]["argument"]["output"]


def test_a_misnamed_attribute_is_named_with_its_near_match(graded):
    output = graded("def backward", "def backwards")[1]["backward"]["output"]
    assert output == "Scale.backward is not defined.\nHint: There is a backwards: the name has to match exactly."


def test_a_plain_assert_is_one_line_and_cases_are_shown_one_by_one(graded):
    lines = graded("2 * x", "x * x")[1]["shared"]["output"].splitlines()
    assert lines[:2] == ["assert 1 == (2 * 1)", "Look at hw.py, line 22:"]
    assert lines[-4:] == ["2 of 3 cases pass:", "  ok    0", "  FAIL  1", "  ok    2"]


def test_a_wrong_method_is_carried_forward(graded):
    score, tests = graded("return X * self.W", "return X + self.W")
    assert score == 6.6
    assert tests["backward"]["output"] == "Graded with a correct forward."
