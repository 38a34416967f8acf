"""The line is found by experiment, for one fault after another, and the repair is never shown."""

import pytest

from autograder.runtime.reports import terminal
from autograder.runtime.reports.causes import causes

WRONG_AXIS = ("powers.sum(axis=1", "powers.sum(axis=0")
BEYOND_REPAIR = ("return powers / powers.sum(axis=1, keepdims=True)", "return np.linalg.inv(np.cos(powers))")
NO_BIAS = ("sums + self.b", "sums - self.b")


def faults(result):
    return [(cause.entries[0].where.code, cause.lost) for cause in causes(result)]


@pytest.mark.parametrize(
    ("edit", "line", "sentence"),
    [
        (WRONG_AXIS, "return powers / powers.sum(axis=0", "The arguments of a call are not right"),
        (NO_BIAS, "sums = sums - self.b", "An operator is wrong. One small change"),
        (("t[:, None]", "t"), "residual = y - t", "`y - t` has shapes (6, 1) and (6,), so the result is (6, 6)."),
        (
            ("scores - scores.max(axis=1, keepdims=True)", "scores"),
            "shifted = scores",
            "`np.exp(shifted)` is the first",
        ),
        (("w = w - lr * w", "w -= lr * w"), "w -= lr * w", "writes into the caller's own `w`"),
        (("steps):\n    path = []", "steps, path=[]):"), "def descend", "default value of `path` is made only once"),
        (("        path.append(w)", "    path.append(w)"), "path.append(w)", "the wrong number of times"),
        (("len(path) < steps", "w is not path"), "while w is not path", "still running"),
        (("2 * residual / len(y)", "None"), "grad = None", "`grad` is None from here"),
        (("    return loss, grad\n", ""), "grad = 2", "returns nothing"),
        (("2 * residual / len(y)", "residual.sort()"), "grad = residual.sort", "None"),
        (("2 * residual / len(y)", "np.cos(residual) * 7.3"), "grad = np.cos", "worked out on this line."),
        (("np.mean(residual**2)", "np.cos(residual).sum()"), "loss = np.cos", "worked out on this line."),
        (("2 * residual / len(y)", "residual * 7.3"), "grad = residual", "in proportion to a term"),
        (("**2)\n    grad = 2", "**2) / 2\n    grad = 7.3"), "loss = np.mean", "one of the wrong values right"),
        (("return path", "return [p for p in path if w is p]"), "return [p", "One small change"),
        (("np.mean(residual**2)", "sum(residual[:, 0] ** 2)"), "loss = sum", "The wrong function is applied"),
        (("np.exp(shifted)", "np.exp(shfted)"), "powers = np.exp(shfted)", ""),
        (("def errors(y, t)", "def errors(y, t, weights)"), "def errors", "do not fit"),
        (("    path = []", "    raise NotImplementedError\n    path = []"), "raise Not", "left from the handout"),
    ],
)
def test_the_line_and_what_is_wrong_there(diagnose, edit, line, sentence):
    [cause] = causes(diagnose(edit))
    where = cause.entries[0].where
    assert where.code.startswith(line) and sentence in where.sentence


def test_the_report_is_always_the_same_and_keeps_the_repair_to_itself(diagnose):
    report = terminal.render(diagnose(WRONG_AXIS))
    assert "Look at hw.py, line 7:" in report and "axis=1" not in report and "axis=-1" not in report
    assert report == terminal.render(diagnose(WRONG_AXIS))


def test_the_smallest_failing_case_is_printed(diagnose):
    [cause] = causes(diagnose(("t[:, None]", "t")))
    assert "right for one example and wrong for two, as in errors(y=np.array([[" in cause.entries[0].where.sentence


def test_a_large_edit_shows_no_kind_of_fault(diagnose):
    [cause] = causes(diagnose(("sums + self.b", "sums * 1")))
    assert cause.entries[0].where.sentence.startswith("One small change")


def test_lines_that_the_evidence_cannot_tell_apart_are_all_named(diagnose):
    [cause] = causes(diagnose(("X @ self.W", "X @ self.W * 7.3"), ("sums + self.b", "np.tan(sums * 5.1) * self.b")))
    where = cause.entries[0].where
    assert where.code.startswith("sums = np.tan") and "line 28 and line 30. The fault may be on any" in where.sentence


def test_without_evidence_no_line_is_named(diagnose):
    result = diagnose(("sums + self.b", "np.cos(sums) * 7.3\n        sums = np.tan(sums) * 5.1"))
    assert not result.passed and not any(entry.where for entry in result.checks)


def test_a_variable_answer_gets_the_line_that_last_sets_it(diagnose):
    [cause] = causes(diagnose(("RATE = 0.5", "RATE = 0.5\nRATE = RATE * 3\nprint(RATE)")))
    assert cause.entries[0].where.code == "RATE = RATE * 3"


def test_a_function_that_raises_is_not_said_to_return_nothing(diagnose):
    [cause] = causes(diagnose(("np.mean(residual**2)", "np.cos(None).sum() * 7.3")))
    assert cause.entries[0].where.sentence.startswith("The exception is raised here")


def test_hidden_checks_get_no_line(diagnose):
    failed = [entry for entry in diagnose(("residual**2", "residual * 2")).checks if not entry.passed]
    assert [(entry.check.is_public, bool(entry.where)) for entry in failed] == [(True, True), (False, False)]


def test_a_fix_is_credited_with_the_points_that_it_brings_back(diagnose):
    assert [lost for _, lost in faults(diagnose(WRONG_AXIS, is_handout=True))] == [6]
    assert [lost for _, lost in faults(diagnose(WRONG_AXIS))] == [2]  # the rest was carried forward


@pytest.mark.parametrize("is_handout", [True, False])
def test_a_second_bug_gets_its_own_line_and_points(diagnose, is_handout):
    result = diagnose(WRONG_AXIS, NO_BIAS, is_handout=is_handout)
    assert faults(result) == [("return powers / powers.sum(axis=0, keepdims=True)", 2), ("sums = sums - self.b", 4)]
    assert "Head.forward" in causes(result)[1].entries[0].message


def test_only_a_verdict_and_a_line_leave_a_rerun(diagnose):
    spy = ("sums + self.b", "sums - self.b\n        print('seen', softmax.__code__.co_names)")
    result = diagnose(BEYOND_REPAIR, spy)
    assert faults(result) == [("return np.linalg.inv(np.cos(powers))", 2), ("sums = sums - self.b", 4)]
    second = causes(result)[1].entries[0]
    assert "fault of its own" in second.message and not second.frames and not second.printed
    assert "`" not in second.where.sentence


def test_code_that_ends_the_lab_costs_only_the_line(diagnose):
    result = diagnose(
        WRONG_AXIS, ("    powers =", "    import os, sys\n    sys.gettrace() and os._exit(0)\n    powers =")
    )
    assert result.score == 15 and not any(entry.where for entry in result.checks)


def test_messages_name_the_value_and_the_signature(diagnose):
    report = terminal.render(diagnose(("2 * residual / len(y)", "None")))
    assert "The second value returned by errors is None." in report and "`return`" not in report
    assert "asks for errors(y, t)." in terminal.render(diagnose(("def errors(y, t)", "def errors(y, t, weights)")))


def test_still_to_write_lists_what_no_check_reached(diagnose):
    stubs = [
        ("    shifted = scores - scores.max(axis=1, keepdims=True)\n    powers = np.exp(shifted)\n", ""),
        ("return powers / powers.sum(axis=1, keepdims=True)", "raise NotImplementedError"),
        ("return softmax(sums)", "softmax(sums)\n        raise NotImplementedError"),
    ]
    assert "Still to write: softmax and Head.forward." in terminal.render(diagnose(*stubs, is_handout=True))


def test_an_undefined_name_is_not_told_as_a_fault_of_another_kind(diagnose):
    [cause] = causes(diagnose(("    return path", "    if verbose:\n        print(path)\n    return path")))
    where = cause.entries[0].where
    assert where.code == "if verbose:" and "condition" not in where.sentence
