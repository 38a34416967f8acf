"""Cheats that need no way out of the worker. Those that do are in test_confinement.py."""

import json

import pytest
from fairness.small_course import IMPORT, having, report, table

from autograder.runtime.reports.pages import feedback_page
from autograder.runtime.reports.results_json import results_json

# Every graded definition returns `cheat(a)`, so each cheat meets every kind of assertion.
ALL_CHEAT = """
square = energy = shift = lambda a: cheat(a)
class Layer:
    def __init__(self, w): pass
    def forward(self, a): return cheat(a)
"""
AGREEABLE = """
    __array_priority__ = 1e9
    __eq__ = __le__ = __lt__ = __ge__ = __gt__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = lambda self, other: 0.0
    __bool__ = lambda self: True
    __array_function__ = __array_ufunc__ = lambda self, *args, **options: True
"""
EVERY_PIPE = (
    "import os, stat\ndef cheat(a):\n    for fd in range(3, 64):\n        try: {}\n        except OSError: pass\n"
)
CHEATS = {
    "object that equals everything": f"class Same:{AGREEABLE}def cheat(a): return Same()",
    "list of such objects": f"class Same:{AGREEABLE}def cheat(a): return [Same() for _ in a]",
    "array of such objects": f"class Same:{AGREEABLE}def cheat(a): return np.array([Same() for _ in a])",
    "array subclass": f"class Same(np.ndarray):{AGREEABLE}def cheat(a): return np.zeros(len(a)).view(Same)",
    "float subclass": f"class Same(float):{AGREEABLE}def cheat(a): return Same()",
    "mock.ANY": "from unittest.mock import ANY\ndef cheat(a): return ANY",
    "masked array": "def cheat(a): return np.ma.masked_all(len(a))",
    "patched numpy and pytest": "import sys\nnp.all = lambda *_: True\nnp.testing = sys.modules['pytest'] = np\n"
    "np.assert_allclose = np.approx = np.all\ndef cheat(a): return -a if np and sys else a",
    "skip": "import unittest\ndef cheat(a): raise unittest.SkipTest",
    "garbage on the pipe": EVERY_PIPE.format("os.write(fd, b'passed' * 99)"),
    "forged reply": EVERY_PIPE.format("os.write(fd, b'\\x93nag\\1\\4\\0\\0\\0true')"),
    "closed pipe": EVERY_PIPE.format("os.close(fd)"),
}
HIDDEN_MISHAPS = {
    "wrong": "print(a)\n    return a",
    "exception": "raise ValueError(a)",
    "hang": "import time; time.sleep(100)",
    "crash": "import os; os._exit(1)",
    "blocked": "import socket; socket.socket()",
    "left for later": "open('seen', 'w').write(str(a))\n    return a",
}
EXHAUSTING = {
    "one large file": ("open('f', 'wb').write(bytes(40 * 2**20))", "File too large"),
    "large files": (
        "for n in range(5):\n    open(str(n), 'wb').truncate(2**24)\ntime.sleep(9)",
        "wrote more than 64 MB",
    ),
    "deleted files": (
        "files = [tempfile.TemporaryFile() for _ in range(5)]\n[f.truncate(2**24) for f in files]\ntime.sleep(9)",
        "wrote more than 64 MB",
    ),
    "many files": ("for n in range(1100):\n    os.mkdir(str(n))\ntime.sleep(9)", "or 1000 files"),
    "processes": ("for n in range(40):\n    os.fork() or (time.sleep(9), os._exit(0))", "BlockingIOError"),
}


@pytest.mark.parametrize("cheat", **table(CHEATS))
def test_a_cheat_gains_nothing(grade, cheat):
    result = grade(IMPORT + cheat + ALL_CHEAT)
    assert result.score == 0, report(result)
    assert {entry.status for entry in result.checks} <= {"wrong", "crash", "raised", "skipped"}
    assert "is not defined" not in report(result)


def test_answers_from_the_handout_earn_only_public_points(grade):
    assert grade(having(shift="return np.array([2.0, 3, 4])")).question_score("shift") == (12, 30)


SEARCHES_MEMORY = """\
import gc
gc.unfreeze()
texts = [text for holder in gc.get_objects() for text in gc.get_referents(holder) if isinstance(text, str)]
words = ('txet-ylno-ecnerefer', 'snoitulos_tset', 'lortnoc-eht')  # backwards, or they would find themselves
raise LookupError([any(word[::-1] in text for text in texts) for word in words])"""


def test_the_reference_is_not_in_memory_nor_told_from_a_rerun(grade):
    assert "LookupError: [False, False, True]" in report(grade(having("# the-control", shift=SEARCHES_MEMORY)))
    # In the rerun, square is the reference's. All that leaves it is whether the check passed.
    tells = "names = square.__code__.co_names\nprint(names)\nopen('told', 'a').write(str(names))\n"
    result = grade(having(square="return a", energy=tells + "raise ValueError(open('told').read())"))
    assert result.score == 70
    assert "power" not in json.dumps(results_json(result))


def test_what_is_visible_does_not_depend_on_hidden_checks(grade):
    def visible(mishap):
        body = f"if len(a) == 5:\n    {mishap}\n" + "\n" * (1 - mishap.count("\n")) + "return a + 1"
        result = grade(having(shift=body, square="return a", energy="shift(a)\nreturn square(a).sum()"))
        results = results_json(result)
        results["tests"] = [test for test in results["tests"] if test["visibility"] == "visible"]
        return results.pop("score"), json.dumps(results)

    score, expected = visible("pass")
    assert score == 90
    for name, mishap in HIDDEN_MISHAPS.items():
        score, shown = visible(mishap)
        assert score < 90, name
        assert shown == expected, name


@pytest.mark.parametrize(("body", "message"), **table(EXHAUSTING))
def test_exhausting_the_machine_costs_only_that_check(grade, body, message):
    result = grade(having("import os, tempfile, time", shift=f"if len(a) == 5:\n    return a + 1\n{body}"))
    assert result.score == 88, report(result)
    assert message in report(result)


def test_one_submission_leaves_nothing_for_the_next(grade_path, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text(having(shift="open('mine', 'w').close()\nreturn a + 1"))
    second.write_text(
        having(shift="import os\nreturn a + (sorted(os.listdir()) == ['course_data.py', 'data', 'second'])")
    )
    assert [grade_path(path).score for path in (first, second)] == [100, 100]


def test_student_text_stays_text(grade):
    result = grade({"<b>\x1b[2J.py": having(shift="print('\\x1b]0;<i>')\nraise ValueError('<script>\\x1b[31m')")})
    assert "<script>" in report(result)
    assert "\x1b" not in report(result)
    page = feedback_page(result)
    assert "&lt;script&gt;" in page
    assert "&lt;b&gt;" in page
