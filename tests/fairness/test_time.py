"""Time limits. Each test opens a grader of its own."""

import contextlib
import os

import pytest
from fairness.small_course import CORRECT, FILES, HANG, having, report, started
from support import CHECK_IMPORTS, grading, replaced, write


def variant(tmp_path, config, **files):
    """Grading by the small assignment with one piece of its configuration changed, and more files."""
    name = "assignments/small/assignment.toml"
    return grading(write(tmp_path / "course", {**FILES, name: replaced(FILES[name], *config), **files}), "small")


def test_points_stand_when_the_overall_time_runs_out(tmp_path):
    with variant(tmp_path, ("0.4, submission_seconds = 60", "30, submission_seconds = 1.5")) as grade:
        result = grade(write(tmp_path / "hw", {"small.py": having(shift=HANG)}))
    assert result.score == 12
    assert "shift was still running when the submission's time ran out" in report(result)
    assert "Not run: the submission used up its 1.5 s" in report(result)


def test_the_real_matplotlib_answers_when_a_plots_result_is_used(tmp_path):
    body = "import matplotlib.pyplot as plt\ncounts, _, _ = plt.hist([0, 0, 1], bins=2)\n"
    body += "fig, axes = plt.subplots(2, 2)\naxes.flat[3].set_xlim(0, 5)\n"
    body += "return a + (counts[0] + max(axes[1, 1].get_xlim()[1], 1) - 6)"
    with variant(tmp_path, ("check_seconds = 0.4", "check_seconds = 10")) as grade:
        result = grade(write(tmp_path / "hw", {"small.py": having(shift=body)}))
    assert (result.score, result.blocked) == (100, []), report(result)


def test_time_limits_with_callbacks_and_namesakes(tmp_path):
    calls_back = "@weight(1)\ndef test_callback(student):\n    assert student.apply(lambda a: student.square(a)) == 4\n"
    namesake = "@weight(2)\ndef test_namesake(student):\n    assert student.Other().forward(1) == 1\n"
    extras = "\ndef apply(f):\n    return f(2)\nclass Other:\n    def forward(self, a):\n        return a\n"
    files = {
        "solutions/small/small.py": FILES["solutions/small/small.py"] + extras,
        "solutions/small/checks/test_shift.py": CHECK_IMPORTS + calls_back,
        "solutions/small/checks/test_square.py": CHECK_IMPORTS + namesake,
    }
    hangs_after_callback = CORRECT + replaced(extras, "return f(2)", f"f(2); {HANG}")
    slow_beside_a_hang = replaced(CORRECT, "return a * self.w", HANG)
    slow_beside_a_hang += replaced(extras, "return a", "import time; time.sleep(0.1); return a")
    with variant(tmp_path, ("Small", "Nested"), **files) as grade:
        for source, lost in ((hangs_after_callback, 1), (slow_beside_a_hang, 40)):
            result = grade(write(tmp_path / "hw", {"small.py": source}))
            assert result.max_score - result.score == lost, report(result)
        miscalled = grade(write(tmp_path / "hw", {"small.py": CORRECT + replaced(extras, "f(2)", "f(2, 3)")}))
        assert "apply called the function that it was given, which failed" in report(miscalled)


@pytest.mark.skipif(not os.path.exists("/proc/self/schedstat"), reason="only Linux tells of waiting")
def test_waiting_for_a_busy_processor_is_not_counted(course, tmp_path):
    """The check outlasts its 0.4 s, but only by sharing one processor with two rivals."""
    body = "import time\nend = time.monotonic() + 0.6 * (len(a) == 3)\nwhile time.monotonic() < end:\n    pass"
    with contextlib.ExitStack() as stack:
        allowed = os.sched_getaffinity(0)
        stack.callback(os.sched_setaffinity, 0, allowed)
        os.sched_setaffinity(0, {min(allowed)})
        grade = stack.enter_context(grading(course, "small"))
        for _ in range(2):
            stack.enter_context(started("sh", "-c", "while :; do :; done", start_new_session=True))
        result = grade(write(tmp_path, {"small.py": having(shift=body + "\nreturn a + 1")}))
    assert result.score == 100, report(result)
