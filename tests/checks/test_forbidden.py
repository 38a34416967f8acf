"""Rules on how a definition is written: no loops, and none of some named functions."""

import textwrap

import numpy as np
import pytest
from support import CHECK_IMPORTS, grading, write

from autograder.runtime.loading.environment import student_builtins
from autograder.runtime.worker.code_reading import find_loop, find_use

LOOPS = {
    "for": "def f(x):\n for a in x: pass",
    "while": "def f(x):\n while x: x -= 1",
    "while true": "def f(x):\n while True:\n  if x(): break",
    "comprehension": "def f(x): return [a for a in x]",
    "generator": "def f(x): return sum(a for a in x)",
    "inner function": "def f(x):\n def g():\n  for a in x: pass\n return g()",
    "helper": "def g(x): return {a for a in x}\ndef h(x): return g(x)\ndef f(x): return h(x)",
    "cached helper": "@functools.cache\ndef g(x): return [a for a in x]\ndef f(x): return g(x)",
    "decorated": "def d(g): return lambda x: g(x)\n@d\ndef f(x): return [a for a in x]",
    "vectorize": "def f(x): return np.vectorize(abs)(x)",
    "vectorized": "g = np.vectorize(abs)\ndef f(x): return g(x)",
    "map": "def f(x): return list(map(abs, x))",
    "method": "class A:\n def g(self): return [a for a in ()]\n def f(self): return self.g()\nf = A.f",
    "bound": "class A:\n def g(self): return [a for a in ()]\n def f(self): return self.g()\nf = A().f",
    "class": "class f:\n def g(self): return [a for a in ()]",
    "helper class": "class A:\n def __init__(self): [a for a in ()]\ndef f(x): return A()",
}
NO_LOOPS = {
    "words": "def f(x):\n 'for a in x'\n return x  # while",
    "elsewhere": "def g(x): return [a for a in x]\ndef f(x): return x",
    "library": "def f(x): return np.pad(np.stack(x), 1)",
    "except": "def f(x):\n try: x = 1 / x\n except Exception: x = 0\n g(x); g(x)\n return x if x else g(x)",
    "recursion": "def f(x): return f(x)",
    "constructor": "class A:\n def __init__(self): [a for a in ()]\n def f(self): return self.x\nf = A.f",
}
USES = {
    "plain": "def f(x): return np.linalg.inv(x)",
    "alias": "from numpy.linalg import inv as undo\ndef f(x): return undo(x)",
    "local import": "def f(x):\n from numpy.linalg import inv as undo\n return undo(x)",
    "local module": "def f(x):\n import numpy.linalg\n return numpy.linalg.inv(x)",
    "variable": "def f(x):\n a = np.linalg\n return (lambda: a.inv(x))()",
    "default": "def f(x, g=np.linalg.inv): return g(x)",
    "helper": "def g(x): return np.linalg.inv(x)\ndef f(x): return g(x)",
}

# Each is called with a matrix first.
DYNAMIC_LOOPS = {
    "eval": "def f(x): return eval(' [a for a in x]')",
    "exec": "def f(x): exec('for a in x: pass')",
    "eval in eval": "def f(x): return eval('eval(\"[a for a in x]\")')",
    "getattr": "def f(x): return getattr(np, 'ezirotcev'[::-1])(abs)(x)",
    "helper": "def g(x): return [a for a in x]\ndef f(x): return eval('g')(x)",
}
DYNAMIC_USES = {
    "getattr": "def f(x): return getattr(np.linalg, 'vni'[::-1])(x)",
    "alias": "look = getattr\ndef f(x): return look(np.linalg, 'inv')(x)",
    "eval": "def f(x):\n a = np.linalg\n return eval('a.i' + 'nv(x)')",
    "namespace": "def f(x): return eval(compile('g(x)', '', 'eval'), {'g': np.linalg.inv, 'x': x})",
    "exec": "def f(x): exec('from numpy.linalg import inv as g; g(x)', {'x': x})",
}
DYNAMIC_AND_HONEST = {
    "activation": "def f(x, name='tanh'): return getattr(np, name)(x) + getattr(x, 'sum')()",
    "own object": "class A:\n def inv(self): return [a for a in ()]\n"
    "def f(x): return getattr(A(), 'inv'), getattr(x, 'inv', abs)",
    "formula": "run = eval\ndef f(x, y=2): assert run('np.abs(x) * y').sum() == 4",
    "evaluates itself": "n = [0, 1]\ntext = 'n.pop() and eval(text)'\ndef f(x): return eval(text)",
}


def defined(source):
    namespace = {"__builtins__": student_builtins(__import__, interactive=True)}
    exec(compile(f"import functools, numpy as np\n{source}", "work.py", "exec"), namespace)
    return namespace["f"]


@pytest.mark.parametrize("name", [*LOOPS, *NO_LOOPS])
def test_loops_are_found_and_nothing_else(name):
    assert bool(find_loop(defined({**LOOPS, **NO_LOOPS}[name]), [])) == (name in LOOPS)


@pytest.mark.parametrize("forbidden", ["numpy.linalg.inv", "np.linalg", "inv"])
@pytest.mark.parametrize("name", USES)
def test_a_function_is_found_under_any_name(name, forbidden):
    assert find_use(defined(USES[name]), [forbidden], [])[0] == forbidden
    assert not find_use(defined(USES[name]), ["numpy.linalg.solve", "solve"], [])


@pytest.mark.parametrize("source", [*DYNAMIC_LOOPS.values(), *DYNAMIC_USES.values(), *DYNAMIC_AND_HONEST.values()])
def test_what_code_looks_up_or_evaluates_counts_as_written(source):
    function = defined(source)
    function(np.eye(2))
    assert bool(find_loop(function, [])) == (source in DYNAMIC_LOOPS.values())
    for name in ("numpy.linalg.inv", "inv"):
        assert bool(find_use(function, [name], [])) == (source in DYNAMIC_USES.values())


def test_own_namesakes_and_allowed_helpers_do_not_count():
    assert not find_use(defined("def inv(x): return 1 / x\ndef f(x, dot=1): return inv(x) * dot"), ["inv", "dot"], [])
    assert find_use(defined("def f(x): return x.dot(x)"), ["dot"], [])
    assert not find_loop(defined(LOOPS["helper"]), ["g"])


def test_a_student_is_told_the_line(tmp_path):
    check = """
        @weight(1)
        def test_total(student):
            assert_no_loops(student.total)
            assert_not_used(student.total, "sum")
            assert_close(student.total(np.ones(3)), 3)
    """
    solution = "def total(x):\n    # BEGIN SOLUTION\n    return x @ (x == x)\n    # END SOLUTION\n"
    files = {
        "assignments/hw/assignment.toml": 'title = "Sums"\nmodule = "hw"',
        "assignments/hw/checks/test_total.py": CHECK_IMPORTS + textwrap.dedent(check),
        "solutions/hw/hw.py": solution,
        "loop/hw.py": "def add(x):\n    return len([a for a in x])\ndef total(x):\n    return add(x)",
        "named/hw.py": "def total(x):\n    return x.sum()",
        "hidden/hw.py": "def total(x):\n    return eval('x.s' + 'um()')",
    }
    with grading(write(tmp_path, files), "hw") as graded:
        loop, named, hidden = (graded(tmp_path / name).checks[0] for name in ("loop", "named", "hidden"))
    assert (loop.score, named.score, hidden.score) == (0, 0, 0)
    assert loop.message == "This question forbids a loop. total uses it, through add (hw.py, line 2)."
    assert named.message == hidden.message == "This question forbids sum. total uses it (hw.py, line 2)."
