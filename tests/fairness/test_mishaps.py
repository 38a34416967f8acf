"""A mishap costs only its own question, and an error costs once."""

import tracemalloc

import pytest
from fairness.small_course import CORRECT, HANG, SHIFT, SQUARE, having, report, table
from support import replaced

# Each is the body of square, which energy calls.
MISHAPS = {
    "wrong": ("return a + a", "Not equal to tolerance"),
    "unfinished": ("raise NotImplementedError", "square is not written yet"),
    "exception": ("return a / b", "square raised NameError: name 'b' is not defined small.py, line 3"),
    "syntax": ("return a * * a", "square cannot be read. small.py, line 3: SyntaxError"),
    "open bracket": ("return (a * a", "line 3: SyntaxError: '(' was never closed"),
    "open docstring": ('"""Square it.\nreturn a * a', "line 3: SyntaxError: unterminated triple-quoted"),
    "indentation": ("b = a\n  return b * b", "line 4: IndentationError"),
    "tab among spaces": ("if True:\n\tb = a\n        return b * b", "square cannot be read"),
    "no body": ("# to do", "IndentationError: expected an indented block"),
    "stray break": ("break", "line 3: SyntaxError: 'break' outside loop"),
    "endless loop": ("while True:\n    pass", "square did not finish within 0.4 s. small.py, line"),
    "ignores signals": ("import signal\nsignal.signal(signal.SIGTERM, signal.SIG_IGN)\n" + HANG, "within 0.4 s"),
    "recursion": ("return square(a)", "square raised RecursionError"),
    "one huge array": ("return np.ones(10**10)", "square ran out of memory"),
    "growing memory": ("b = []\nwhile True:\n    b.append(bytes(10**6))", "square ran out of memory"),
    "sys.exit": ("import sys\nsys.exit(0)", "square raised SystemExit"),
    "os._exit": ("import os\nos._exit(0)", "square ended the Python process"),
    "crash": ("import ctypes\nctypes.string_at(0)", "square crashed Python (SIGSEGV)"),
    "huge result": ("return np.broadcast_to(0.0, 10**9)", "The result of square was refused: the value is too large"),
    "result that holds itself": ("b = []\nb.append(b)\nreturn b", "too deeply nested"),
    "input": ("return input()", "nobody is there to answer input()"),
    "interrupt": ("raise KeyboardInterrupt", "square raised KeyboardInterrupt"),
}
MISPLACED = {
    "missing": (CORRECT.replace(SQUARE, ""), 90, "square is not defined"),
    "no colon": (replaced(CORRECT, "shift(a):", "shift(a)"), 70, "shift cannot be read. small.py, line 6"),
    "unindented return": (
        replaced(CORRECT, "    return a + 1", "    a = a + 1\nreturn a"),
        70,
        "line 8: IndentationError",
    ),
    "unindented line": (
        replaced(CORRECT, SHIFT, "def shift(a):\n    b = a\nb += 1\n    return b\n"),
        70,
        "shift cannot",
    ),
    "indented def": (replaced(CORRECT, "def shift", " def shift"), 70, "line 6: IndentationError"),
    "graded method": (replaced(CORRECT, "a * self.w", "a * self."), 60, "forward cannot be read. small.py, line 13"),
    "other method": (CORRECT + "    def extra(self:\n        pass\n", 100, "line 14: SyntaxError"),
    "other method, misaligned": (CORRECT + "   def extra(self):\n        pass\n", 100, ""),
    "other method, stray break": (CORRECT + "    def extra(self):\n        break\n", 100, ""),
    "other method, unindented return": (CORRECT + "    def extra(self):\n        pass\n    return 1\n", 100, ""),
    "member that raises": (CORRECT + "    def extra(self, on=false): pass\n    x\n", 100, "line 15: skipped, because"),
    "graded method that raises": (
        replaced(CORRECT, "    def forward", "    @cached\n    def forward"),
        60,
        "Layer.forward is not defined. Hint: Its definition failed. small.py, line 13: skipped, because it raised Name",
    ),
    "function that raises": (replaced(CORRECT, "shift(a)", "shift(a, b=true)"), 70, "failed. small.py, line 6: skip"),
    "unindented line in a class": (
        replaced(CORRECT, "    def forward", "    def extra(self):\nprint(1)\n        return 1\n    def forward"),
        100,
        "line 14: IndentationError",
    ),
    "unindented method": (
        replaced(CORRECT, "    def forward", "def extra(self):\n    return 1\n    def forward"),
        100,
        "line 12: extra is not indented, so it ends the class Layer early.",
    ),
    "no colon after a class": (replaced(CORRECT, "Layer:", "Layer"), 100, "line 8: SyntaxError"),
    "capital in class": (replaced(CORRECT, "class", "Class"), 100, "line 8: SyntaxError"),
    "unindented decorator": (CORRECT.replace(SHIFT, "") + "@property\n    def b(self): pass\n" + SHIFT, 100, "line 13"),
    "no def": (replaced(CORRECT, "def shift", "shift"), 70, "line 6: SyntaxError"),
    "helper inside a class": (
        replaced(CORRECT, "    def forward", "def helper(a):\n    return 1\n    def forward"),
        100,
        "helper is not indented",
    ),
    "unindented first def": (replaced(CORRECT, "    def __init__", "def __init__"), 100, "IndentationError"),
    "unindented last def": (replaced(CORRECT, "    def forward", "def forward"), 100, "forward is not indented"),
    "given line one level short": (replaced(CORRECT, "        self.w", "        pass\n    self.w"), 100, "was used"),
    "given line unindented": (replaced(CORRECT, "        self.w", "        pass\nself.w"), 100, "was used"),
    "typo in given code": (replaced(CORRECT, "self.w = w", "self.w = w)"), 100, "handout's Layer.__init__ was used"),
    "misnamed, and in a table": (
        having("F = [square]", energy="return F[0](a).sum()").replace("def square", "def SQUARE"),
        90,
        "There is a SQUARE",
    ),
    "two at once": (having(square="return a +", shift="return [a"), 60, "shift cannot be read"),
    "in a helper": (
        {"small.py": "from parts import *", "parts.py": having(square="return a +")},
        90,
        "parts.py, line 3: SyntaxError",
    ),
    "two hangs": (having(square=HANG, shift=HANG), 60, "shift did not finish within 0.4 s."),
    "wrong twice over": (having(square="return a", energy="return square(a).max()"), 70, "a fault of its own"),
    "hang in hidden checks": (having(square=f"if len(a) == 5:\n    {HANG}\nreturn a * a"), 94, "with a correct square"),
    "forbidden library": (
        having(shift="import sklearn\nreturn a + 1"),
        70,
        "sklearn is not allowed in this assignment",
    ),
}
# square leaves the state behind, and shift would be wrong if it met it.
STATE = {
    "seterr": ("np.seterr(all='raise')", "np.log(a - a)"),
    "global": ("SEEN.append(1)", "assert not SEEN"),
    "patched numpy": ("np.ones = None", "np.ones(1)"),
    "new file": ("open('left', 'w').close()", "assert not os.path.exists('left')"),
    "changed data": (
        "open('data/numbers.csv', 'w').write('9,2,3\\n')",
        "assert open('data/numbers.csv').read(1) == '1'",
    ),
    "process": (
        "child = os.fork()\nwhile not child:\n    time.sleep(0.01); open('left', 'w')",
        "time.sleep(0.05); assert not os.path.exists('left')",
    ),
    "folder": ("os.chdir('data')", "open('data/numbers.csv')"),
    "environment": ("os.environ['LEFT'] = '1'", "assert 'LEFT' not in os.environ"),
}


@pytest.mark.parametrize(("body", "message"), **table(MISHAPS))
def test_a_mishap_costs_only_its_question(grade, body, message):
    result = grade(having(square=body))
    assert (result.score, result.question_score("square")[0]) == (90, 0), report(result)
    assert message in report(result)
    assert "energy 20 / 20 graded with" in report(result)


@pytest.mark.parametrize(("source", "points", "message"), **table(MISPLACED))
def test_exact_points(grade, source, points, message):
    result = grade(source)
    assert result.score == points, report(result)
    assert message in report(result)


@pytest.mark.parametrize(("leave", "meet"), **table(STATE))
def test_state_does_not_reach_the_next_check(grade, leave, meet):
    result = grade(
        having("import os, time", "SEEN = []", square=f"{leave}\nreturn a * a", shift=f"{meet}\nreturn a + 1")
    )
    assert result.score == 100, report(result)


def test_a_syntax_error_is_told_once(grade):
    assert report(grade(having(square="return a * * a"))).count("SyntaxError") == 1


def test_a_hang_is_waited_out_once(grade):
    messages = [entry.message for entry in grade(having(square=HANG)).checks if not entry.passed]
    assert messages[0] == "square did not finish within 0.4 s."
    assert "all that it was given after an earlier time-out" in messages[1]


def test_huge_answers_do_not_pile_up_in_the_grader(grade):
    huge = "return np.ones(2**20)"  # 8 MB, in each of 6 checks and 4 reruns
    tracemalloc.start()
    try:
        assert grade(having(square=huge, energy=huge, shift=huge)).score == 40
        assert tracemalloc.get_traced_memory()[1] < 40 * 2**20
    finally:
        tracemalloc.stop()
