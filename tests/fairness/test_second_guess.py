"""A rerun mends what an earlier error caused, and is never a second try at anything else."""

import pytest
from support import CHECK_IMPORTS, grading, write

from autograder.runtime.reports import terminal
from autograder.runtime.reports.results_json import results_json


def marked(source):
    return f"# BEGIN SOLUTION\n{source}\n# END SOLUTION\n"


def function(signature, body):
    return f"def {signature}:\n    # BEGIN SOLUTION\n    {body}\n    # END SOLUTION\n"


def check(body, decorator="@weight(1)", name="it", fixtures="student"):
    return f"{CHECK_IMPORTS}\n{decorator}\ndef test_{name}({fixtures}):\n    {body}\n"


FILES = {
    "assignments/hw/assignment.toml": """
        title = "Guesses"
        module = "hw"
        questions.double.defines = ["double"]
        questions.quadruple.defines = ["quadruple"]
        questions.choice.defines = ["CHOICE"]
        questions.verdict.defines = ["verdict"]
        questions.option.defines = ["OPTION"]
        questions.amount.defines = ["AMOUNT"]
    """,
    "solutions/hw/hw.py": function("double(x)", "return 2 * x")
    + function("quadruple(x)", "return 4 * x")
    + marked("CHOICE = 'B'")
    + function("verdict()", "return True")
    + marked("OPTION = 3")
    + marked("AMOUNT = 0.74"),
    "assignments/hw/checks/test_double.py": check("assert student.double(3) == 6"),
    "assignments/hw/checks/test_quadruple.py": check("assert student.quadruple(3) == 12")
    + check(
        "award(student.quadruple(0.5) / 2, 'A fraction is wrong.', hint='Do not round.')", "@bonus(2)", "fractions"
    ),
    "solutions/hw/checks/test_quadruple.py": check("assert student.quadruple(5) == 20")
    + check(
        "set_leaderboard_value(student.quadruple(0.2))",
        "@leaderboard('Share')",
        "board",
        "student, set_leaderboard_value",
    ),
    "solutions/hw/checks/test_choice.py": check("assert student.CHOICE == 'B'"),
    "solutions/hw/checks/test_verdict.py": check("assert student.verdict() is True"),
    "solutions/hw/checks/test_option.py": check("assert student.OPTION == 3"),
    "solutions/hw/checks/test_amount.py": check("assert student.AMOUNT == 0.74"),
}
RIGHT = {
    "double": "def double(x): return x + x",
    "quadruple": "def quadruple(x): return x * 4",
    "choice": "CHOICE = 'B'",
    "verdict": "def verdict(): return True",
    "option": "OPTION = 3",
    "amount": "AMOUNT = 0.74",
}
WRONG_DOUBLE = "def double(x): return x * x"
THROUGH_DOUBLE = "def quadruple(x): return double(double(x))"
BY_ITS_CODE, BY_ITS_RESULT = "2 in double.__code__.co_consts", "double(3) == 6"


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    with grading(write(tmp_path_factory.mktemp("course"), FILES), "hw") as grade_path:
        folder = tmp_path_factory.mktemp("work")
        yield lambda **parts: grade_path(write(folder, {"hw.py": "\n".join((RIGHT | parts).values())}))


@pytest.mark.parametrize(
    "question, source",
    [
        ("choice", f"CHOICE = 'B' if {BY_ITS_CODE} else 'A'"),
        ("choice", f"CHOICE = 'B' if {BY_ITS_RESULT} else 'A'"),
        ("verdict", f"def verdict(): return {BY_ITS_RESULT}"),
        ("option", "OPTION = double(1) + 1"),
        ("amount", f"AMOUNT = 0.74 if {BY_ITS_CODE} else 0.5"),
        ("quadruple", f"def quadruple(x): return 4 * x if {BY_ITS_CODE} else 0"),
    ],
)
def test_a_second_guess_earns_nothing_and_staff_are_told(grade, question, source):
    result = grade(double=WRONG_DOUBLE, **{question: source})
    assert result.question_score(question)[0] == 0
    assert any(f"Answered {question} differently" in concern for concern in result.concerns)


@pytest.mark.parametrize(
    "source",
    [
        THROUGH_DOUBLE,
        "def quadruple(x): return globals()['dou' + 'ble'](2 * x)",
        "FOUR = double(1) * 2\ndef quadruple(x): return FOUR * x",
        "def quadruple(x):\n try: return double(2 * x)\n except Exception: return 4 * x",
    ],
)
def test_an_honest_error_costs_once_even_where_the_reference_does_not_build_on_it(grade, source):
    result = grade(double=WRONG_DOUBLE, quadruple=source)
    assert (result.score, result.concerns) == (result.max_score - 1 + 2, [])


def test_a_quantity_that_the_reference_writes_down_is_carried_forward(grade):
    result = grade(double=WRONG_DOUBLE, amount="AMOUNT = double(0.37)")
    assert (result.question_score("amount"), result.concerns) == ((1, 1), [])


def test_full_points_are_ok_while_a_leaderboard_value_waits(grade):
    report = terminal.render(grade(double="def double(x): raise ValueError", quadruple=THROUGH_DOUBLE))
    assert "ok    quadruple" in report


def test_a_bonus_counts_towards_the_score_and_not_the_maximum(grade):
    result = grade()
    assert (result.score, result.max_score, result.concerns) == (9, 7, [])
    assert "bonus: 2 of 2" in terminal.render(result)
    [test] = [test for test in results_json(result)["tests"] if "(bonus)" in test["name"]]
    assert (test["score"], test["max_score"]) == (2, 0)


def test_an_award_gives_a_share_with_its_hint_and_a_missed_bonus_fails_nothing(grade):
    result = grade(quadruple="def quadruple(x): return 4 * x if x > 1 else x")
    assert (result.score, result.passed) == (7.5, True)
    report = terminal.render(result)
    assert "For a bonus" in report and "Hint: Do not round." in report and "FAIL" not in report


def test_staff_are_told_of_code_that_is_fitted_to_the_public_checks(grade):
    [concern] = grade(quadruple="def quadruple(x): return {3: 12, 0.5: 2}.get(x, 0.8)").concerns
    assert "Passes every public check of quadruple" in concern


@pytest.mark.parametrize("value, is_far", [(0.5, False), (0.92, False), (0.99, True)])
def test_staff_are_told_of_a_leaderboard_value_far_beyond_the_reference(grade, value, is_far):
    concerns = grade(quadruple=f"def quadruple(x): return {value} if x == 0.2 else 4 * x").concerns
    assert ["far beyond the reference's 0.8" in concern for concern in concerns] == [True] * is_far
