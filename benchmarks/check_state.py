"""What it costs to keep a check's state from the next case: python -m benchmarks.check_state"""

import os
import tempfile
import time
from pathlib import Path

from autograder.runtime.worker.launcher import use_one_blas_thread

_CHECKS, _ROUNDS = 10, 20
_FIRST_LINES = {
    "no state": "pass",
    "plain data, which is copied": "SEEN.append(1)",
    "other state, which needs a fork": "global SEEN",
}
_REFERENCE = "def f(x):\n    # BEGIN SOLUTION\n    return x + 1\n    # END SOLUTION\n"


def _write_course(course: Path, first_line: str) -> None:
    checks = "from gradescope_utils.autograder_utils.decorators import weight\nSEEN = []\n"
    for number in range(_CHECKS):
        checks += f"@weight(1)\ndef test_{number}(student):\n    {first_line}\n    assert student.f(1) == 2\n"
    files = {
        "assignments/hw/assignment.toml": 'title = "State"\nmodule = "hw"\n',
        "assignments/hw/checks/test_f.py": checks,
        "solutions/hw/hw.py": _REFERENCE,
    }
    for name, text in files.items():
        (course / name).parent.mkdir(parents=True, exist_ok=True)
        (course / name).write_text(text)


def _seconds_for_a_submission(course: Path) -> float:
    from autograder.build.cache import built
    from autograder.course.assignment import Assignment
    from autograder.runtime.grading.grader import Grader
    from autograder.runtime.grading.sandbox import Sandbox
    from autograder.runtime.submission.read import Submission

    bundle, times = built(Assignment(course, "hw")), []
    with Grader(bundle) as grader, Sandbox(bundle, confined=False) as sandbox:
        for _ in range(_ROUNDS):
            start = time.perf_counter()
            assert grader.grade(Submission.of_source(_REFERENCE, bundle), sandbox).passed
            times.append(time.perf_counter() - start)
    return sorted(times)[_ROUNDS // 2]


def main() -> None:
    use_one_blas_thread()
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")
        for number, (kind, first_line) in enumerate(_FIRST_LINES.items()):
            _write_course(course := Path(folder, str(number)), first_line)
            seconds[kind] = _seconds_for_a_submission(course)
            ratio = seconds[kind] / seconds["no state"]
            print(f"{_CHECKS} checks with {kind}: {seconds[kind] * 1e3:.1f} ms, {ratio:.1f}x")


if __name__ == "__main__":
    main()
