"""Each slip of an author's, made in the starter assignment, and what `build` says about it."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest
from support import CHECK_IMPORTS, replaced, write

CONFIG, README, STUB = "assignments/hw/assignment.toml", "assignments/hw/README.md", "assignments/hw/hw.py"
PUBLIC, HIDDEN = "assignments/hw/checks/test_loss.py", "solutions/hw/checks/test_loss.py"
REFERENCE, MISTAKES = "solutions/hw/hw.py", "solutions/hw/mistakes.py"
CONFTEST, HELPER = "assignments/hw/checks/conftest.py", "assignments/hw/checks/helper.py"
BEGIN, END, ANSWER = "    # BEGIN SOLUTION\n", "    # END SOLUTION\n", "return np.mean((p - y) ** 2)"
HANG = "while True: pass"


def edit(name, old, new):
    return lambda: Path(name).write_text(replaced(Path(name).read_text(), old, new))


def save(name, text):
    return lambda: write(Path(), {name: text})


def append(name, text):
    return lambda: Path(name).write_text(f"{Path(name).read_text()}\n{textwrap.dedent(text)}\n")


def remove(name):
    return lambda: shutil.rmtree(name) if Path(name).is_dir() else Path(name).unlink()


def copy(source, name, change=str):
    return lambda: write(Path(), {name: change(Path(source).read_text()).encode()})


def link(name, source):
    return lambda: Path(name).symlink_to(Path(source).absolute())


def both(*changes):
    return lambda: [change() for change in changes]


def checks(text):
    return append(PUBLIC, f"import sys, unittest, warnings\nfrom unittest import mock\n{CHECK_IMPORTS}\n{text}")


def check(body, fixtures="student"):
    return checks(f"@weight(1)\ndef test_new({fixtures}):\n{textwrap.indent(body, '    ')}")


def case(body):
    return checks(f"import hw\nclass Case(unittest.TestCase):\n @weight(1)\n def test_new(self):\n  {body}")


def crlf(text):
    return text.replace("\n", "\r\n")


QUICK = append(CONFIG, "[limits]\ncheck_seconds = 0.2\nsubmission_seconds = 3")
CALL = "student.mse_gradient(np.ones(2), np.zeros(2))"
WITH_CLASS = append(REFERENCE, "class Box:\n    def same(self, x):\n        return x + 0")

# The slip; the file that the message names; text on the line that it names, if any; words of the message.
SLIPS = {
    "no config": (remove(CONFIG), CONFIG, None, "is missing"),
    "bad toml": (edit(CONFIG, '"Mean squared error"', "Mean"), CONFIG, "title = Mean", "not valid TOML"),
    "unknown key": (edit(CONFIG, "module =", "modul ="), CONFIG, "modul", "Did you mean module?"),
    "unknown question key": (edit(CONFIG, "defines", "define"), CONFIG, "define", "Did you mean defines?"),
    "points in config": (append(CONFIG, "points = 3"), CONFIG, "points", "Remove it"),
    "misplaced key": (append(CONFIG, "libraries = []"), CONFIG, "libraries", "move it"),
    "misplaced title": (append(CONFIG, "[limits]\ntitle = 'X'"), CONFIG, "'X'", "move it"),
    "unknown table": (edit(CONFIG, "questions.", "question."), CONFIG, "[question.", "Did you mean questions?"),
    "no title": (edit(CONFIG, 'title = "Mean squared error"', ""), CONFIG, "", "title"),
    "wrong type": (edit(CONFIG, '["mse", "mse_gradient"]', '"mse"'), CONFIG, "defines", "array"),
    "wrong type, second of its name": (edit(CONFIG, '"The loss and its gradient"', "7"), CONFIG, "= 7", "str"),
    "negative limit": (append(CONFIG, "[limits]\ncheck_seconds = -1"), CONFIG, "check_seconds", "> 0"),
    "module with .py": (edit(CONFIG, '"hw"', '"hw.py"'), CONFIG, "module", "without .py"),
    "module of Python's": (edit(CONFIG, '"hw"', '"random"'), CONFIG, "module", "another module"),
    "question id": (edit(CONFIG, "questions.loss", 'questions."a b"'), CONFIG, "a b", "letters"),
    "question unchecked": (append(CONFIG, "[questions.more]"), CONFIG, "more", "checks/test_more.py"),
    "defines misspelt": (edit(CONFIG, '"mse",', '"mes",'), CONFIG, "mes", "does not define mes"),
    "defined twice": (append(CONFIG, "[questions.b]\ndefines = ['mse']"), CONFIG, "mse", "Keep it in the first"),
    "library absent": (edit(CONFIG, "module", "libraries = ['absent']\nmodule"), CONFIG, "absent", "Install it"),
    # The reference
    "no reference": (remove(REFERENCE), REFERENCE, None, "is missing"),
    "reference syntax": (edit(REFERENCE, ANSWER, "return 1 +"), REFERENCE, "1 +", "SyntaxError"),
    "reference compile": (edit(REFERENCE, ANSWER, "break"), REFERENCE, "break", "SyntaxError"),
    "reference null": (append(REFERENCE, "\0"), REFERENCE, "\0", "null"),
    "reference import": (append(REFERENCE, "import absent"), REFERENCE, "absent", "Install it"),
    "reference imports hidden file": (
        both(save("solutions/hw/tools.py", "X = 1"), append(REFERENCE, "import tools")),
        REFERENCE,
        "tools",
        "assignments/hw/",
    ),
    "reference raises": (append(REFERENCE, "np = 1 / 0"), REFERENCE, "1 / 0", "ZeroDivisionError"),
    "reference exits": (append(REFERENCE, "np = exit(3)"), REFERENCE, "exit", "SystemExit"),
    "reference hangs loading": (
        both(QUICK, append(REFERENCE, "np = sum(0 for _ in iter(int, 1))")),
        REFERENCE,
        "iter(",
        "did not finish",
    ),
    "reference hangs": (both(QUICK, edit(REFERENCE, ANSWER, HANG)), PUBLIC, "student.mse(", "did not finish"),
    "reference crashes": (edit(REFERENCE, ANSWER, "import os; os._exit(1)"), PUBLIC, "student.mse(", "os._exit"),
    "reference wrong": (edit(REFERENCE, "return 2 *", "return 3 *"), PUBLIC, "assert_gradient(", "misses full marks"),
    "reference raises in call": (edit(REFERENCE, ANSWER, "return q"), PUBLIC, "student.mse(", "hw.py, line 7"),
    # Markers
    **{
        f"marker {text}": (edit(REFERENCE, "# BEGIN SOLUTION", text), REFERENCE, text, "misspelt")
        for text in (
            *("# BEGIN SOLUTOIN", "# begin solution", "## BEGIN SOLUTION", "# BEGIN_SOLUTION", "# BEGINSOLUTION"),
            *("# BEGIN  SOLUTION", "# START SOLUTION", "# SOLUTION BEGIN", "### BEGIN SOLUTION ###", "# BEGIN SOLN"),
            *("# BEGIN SOLUTION NO PROMPT", "pass  # BEGIN SOLUTION", "# BEGIN SOLUTIONS", "pass  # SOLUTION"),
            '"""BEGIN SOLUTION"""',
        )
    },
    "end misspelt": (edit(REFERENCE, "END SOLUTION", "END SOLUTON"), REFERENCE, "SOLUTON", "misspelt"),
    "unclosed": (edit(REFERENCE, END, ""), REFERENCE, "BEGIN", "never closed"),
    "unopened": (edit(REFERENCE, BEGIN, ""), REFERENCE, "END", "no BEGIN"),
    "no markers": (both(edit(REFERENCE, BEGIN, ""), edit(REFERENCE, END, "")), REFERENCE, "", "nothing is marked"),
    "one unmarked": (edit(REFERENCE, f"{BEGIN}    {ANSWER}\n{END}", f"    {ANSWER}\n"), REFERENCE, "def mse(", "whole"),
    "answer after markers": (
        edit(REFERENCE, f"    {ANSWER}\n{END}", f"{END}    {ANSWER}\n"),
        REFERENCE,
        "BEGIN",
        "enclose nothing",
    ),
    "half a statement": (
        append(REFERENCE, "x = [\n# BEGIN SOLUTION \n1]\n# END SOLUTION"),
        REFERENCE,
        "SOLUTION ",
        "whole statements",
    ),
    # Check files
    "no checks": (both(remove(PUBLIC), remove(HIDDEN)), "assignments/hw/checks", None, "test_QUESTION.py"),
    "checks in tests/": (copy(HIDDEN, "solutions/hw/tests/test_a.py"), "solutions/hw/tests/test_a.py", "", "checks/"),
    "check syntax": (append(HIDDEN, "def oops(:"), HIDDEN, "oops", "SyntaxError"),
    "check not in UTF-8": (save(HIDDEN, b"\nX = '\xe9'"), HIDDEN, "X =", "utf-8"),
    "check import": (append(HIDDEN, "import absent"), HIDDEN, "absent", "absent"),
    "assertion misspelt": (append(PUBLIC, "from autograder import assert_clos"), PUBLIC, "import assert_clos", "clos"),
    "imported name misspelt": (append(PUBLIC, "from hw import mes"), PUBLIC, "import mes", "mes"),
    "check raises on import": (append(PUBLIC, "1 / 0"), PUBLIC, "1 / 0", "ZeroDivisionError"),
    "check exits on import": (append(PUBLIC, "raise SystemExit"), PUBLIC, "SystemExit", "SystemExit"),
    "unguarded unittest.main": (checks("unittest.main()"), PUBLIC, "main()", "SystemExit"),
    "check hangs on import": (both(QUICK, append(PUBLIC, HANG)), PUBLIC, HANG, "did not finish"),
    "student code on import": (append(PUBLIC, "import hw\nX = hw.mse(1, 2)"), PUBLIC, "X =", "inside a check"),
    "file skipped": (checks("pytest.importorskip('absent')"), PUBLIC, "", "Remove the skip"),
    "helper raises": (both(save(HELPER, "\n1 / 0"), append(PUBLIC, "import helper")), HELPER, "1 / 0", "ZeroDivision"),
    "public imports hidden helper": (
        both(save("solutions/hw/checks/secret.py", "X = 1"), check(f"import secret\n{CALL}")),
        PUBLIC,
        "import secret",
        "secret",
    ),
    "conftest syntax": (save(CONFTEST, "def oops(:"), CONFTEST, "oops", "SyntaxError"),
    "conftest raises": (save(CONFTEST, "import os\nos.oops"), CONFTEST, "oops", "AttributeError"),
    "conftest hook": (save(CONFTEST, "def pytest_oops(): pass"), CONFTEST, "oops", "pytest_oops"),
    "conftest fixture": (
        both(save(CONFTEST, "import pytest\n@pytest.fixture\ndef x():\n    1 / 0"), check(CALL, "student, x")),
        CONFTEST,
        "1 / 0",
        "ZeroDivisionError",
    ),
    "no question": (copy(PUBLIC, "assignments/hw/checks/test_x.py"), "assignments/hw/checks/test_x.py", "@", "[quest"),
    "file misnamed": (copy(PUBLIC, HELPER), HELPER, "def test_value", "test_QUESTION.py"),
    # Checks
    "no weight": (edit(HIDDEN, "@weight(4)\n", ""), HIDDEN, "def test", "@weight(POINTS)"),
    "bare weight": (edit(HIDDEN, "@weight(4)", "@weight"), HIDDEN, "@weight", "parentheses"),
    "bare weight on a method": (
        checks("class C(unittest.TestCase):\n @weight\n def test_a(self): pass"),
        PUBLIC,
        " @weight",
        "parentheses",
    ),
    "weight misspelt": (edit(HIDDEN, "@weight(4)", "@wieght(4)"), HIDDEN, "@wieght", "NameError"),
    **{
        f"weight {value}": (edit(HIDDEN, "(4)", f"({value})"), HIDDEN, "@weight", "Give it a number")
        for value in ("-1", "'4'", "float('nan')")
    },
    "function misnamed": (edit(HIDDEN, "def test_", "def check_"), HIDDEN, "def check_", "never run"),
    "class misnamed": (checks("class C:\n @weight(1)\n def test_a(self): pass"), PUBLIC, "test_a", "never run"),
    "class with __init__": (
        checks("class TestC:\n def __init__(self): pass\n @weight(1)\n def test_a(self): pass"),
        PUBLIC,
        "test_a",
        "never run",
    ),
    "check indented": (check(f"{CALL}\n@weight(1)\ndef test_inner(): pass"), PUBLIC, "test_inner", "never run"),
    "same name": (edit(PUBLIC, "test_gradient(", "test_value( "), PUBLIC, "test_value( ", "Rename one"),
    "same class name": (checks("class TestA: pass\nclass TestA: ..."), PUBLIC, "TestA: ...", "Rename one"),
    "async": (edit(HIDDEN, "def test", "async def test"), HIDDEN, "@weight", "plain function"),
    "yield": (case("yield"), PUBLIC, "@weight(1)", "plain function"),
    "return for assert": (check(f"return {CALL}[0] == 1"), PUBLIC, "return", "assert"),
    "assert forgotten": (check(f"np.allclose({CALL}, 1)"), PUBLIC, "allclose", "assert"),
    "assert of a tuple": (check(f"assert ({CALL}[0] == 1, 'Wrong')"), PUBLIC, "Wrong", "always true"),
    "visibility misspelt": (
        checks("@visibility('hiden')\n@weight(1)\ndef test_a(): 0"),
        PUBLIC,
        "hiden",
        "after_published",
    ),
    "leaderboard order": (checks("@leaderboard('a', 'up')\ndef test_a(): pass"), PUBLIC, "'up'", "'asc' or 'desc'"),
    "fixture misspelt": (edit(HIDDEN, "(student, ", "(studnet, "), HIDDEN, "@weight", "'studnet'"),
    "fixture not asked for": (edit(HIDDEN, "reference, rng", "reference"), HIDDEN, "rng.normal", "NameError"),
    "function misspelt": (edit(HIDDEN, "student.mse(", "student.mes("), HIDDEN, "mes(", "mes is not defined"),
    "parametrize misspelt": (
        checks("@weight(1)\n@pytest.mark.parametrize('m', [1])\ndef test_a(n): pass"),
        PUBLIC,
        "test_a",
        "no argument 'm'",
    ),
    "no cases": (
        checks("@weight(1)\n@pytest.mark.parametrize('n', [])\ndef test_a(n): 0"),
        PUBLIC,
        "@weight(1)",
        "skip",
    ),
    "check hangs": (both(QUICK, check(HANG)), PUBLIC, HANG, "did not finish"),
    "data missing": (check("data('x.csv').read_text()", "data"), PUBLIC, "x.csv", "FileNotFoundError"),
    "public reads hidden data": (
        both(save("solutions/hw/data/x.csv", "1"), check("data('x.csv').read_text()", "data")),
        PUBLIC,
        "x.csv",
        "FileNotFoundError",
    ),
    "student output to reference": (
        check(f"reference.mse({CALL}, np.ones(2))", "student, reference"),
        PUBLIC,
        "reference.mse(student",
        "make the check hidden",
    ),
    "stub passes": (
        both(
            remove(HIDDEN),
            save(PUBLIC, f"{CHECK_IMPORTS}@weight(1)\ndef test_a(student): assert callable(student.mse)"),
        ),
        PUBLIC,
        "@weight",
        "stub already earns",
    ),
    # What gradescope-utils' own runner would drop from the results, or crash on
    "skipped": (case("self.skipTest('later')"), PUBLIC, "@weight(1)", "skipped"),
    "expected failure": (
        checks("class C(unittest.TestCase):\n @weight(1)\n @unittest.expectedFailure\n def test_a(self): 1 / 0"),
        PUBLIC,
        " @weight(1)",
        "expected to fail",
    ),
    "setUpClass raises": (
        checks("class C(unittest.TestCase):\n @classmethod\n def setUpClass(c): 1 / 0\n @weight(1)\n def test_a(s): 0"),
        PUBLIC,
        "1 / 0",
        "ZeroDivisionError",
    ),
    # What cannot cross to the process that runs student code
    "patched input": (case("with mock.patch('builtins.input'): hw.mse(1, 2)"), PUBLIC, "builtins", "hw.input"),
    "patched stdin": (case("sys.stdin = None"), PUBLIC, "stdin", "another process"),
    "patched numpy": (case("with mock.patch.object(np, 'mean'): hw.mse(1, 2)"), PUBLIC, "'mean'", "another process"),
    "monkeypatched numpy": (check("monkeypatch.setattr(np.linalg, 'inv', 0)", "monkeypatch"), PUBLIC, "inv", "another"),
    "warnings as errors": (check(f"warnings.simplefilter('error')\n{CALL}"), PUBLIC, "simplefilter", "warnings"),
    "warnings recorded": (check(f"with warnings.catch_warnings(record=True): {CALL}"), PUBLIC, "record", "warnings"),
    "warning expected": (case("with self.assertWarns(Warning): hw.mse(1, 2)"), PUBLIC, "assertWarns", "warnings"),
    "errstate": (check(f"with np.errstate(over='raise'): {CALL}"), PUBLIC, "errstate", "warnings"),
    "stderr": (
        check(f"{CALL}\nassert not capsys.readouterr().err", "student, capsys"),
        PUBLIC,
        ".err",
        "standard error",
    ),
    "shared memory": (check(f"assert not np.shares_memory({CALL}, 0)"), PUBLIC, "shares_memory", "copies"),
    "is not": (check("p = np.ones(2)\nassert student.mse_gradient(p, p) is not p"), PUBLIC, "is not p", "copies"),
    "assertIsNot": (case("p = np.ones(2)\n  self.assertIsNot(hw.mse_gradient(p, p), p)"), PUBLIC, "IsNot", "copies"),
    "global seed": (
        both(
            append(REFERENCE, "def draw():\n    return np.random.rand()"),
            check("np.random.seed(0)\na = student.draw()\nnp.random.seed(0)\nassert student.draw() == a"),
        ),
        PUBLIC,
        "== a",
        "pass a generator",
    ),
    "subclass": (both(WITH_CLASS, checks("from hw import Box\nclass Sub(Box): pass")), PUBLIC, "Sub", "subclass"),
    "subclass in a check": (both(WITH_CLASS, check("class Sub(student.Box): pass")), PUBLIC, "Sub", "subclass"),
    "== on objects": (both(WITH_CLASS, check("assert student.Box() == student.Box()")), PUBLIC, "==", "plain value"),
    "== caught": (
        both(WITH_CLASS, check("with pytest.raises(Exception): student.Box() < student.Box()")),
        PUBLIC,
        "Box() <",
        "plain value",
    ),
    "what cannot be pickled": (check("student.mse(1, sys._getframe())"), PUBLIC, "_getframe", "pass plain data"),
    "error caught": (
        check("try: student.mse(sys._getframe(), 1)\nexcept: pass"),
        PUBLIC,
        "_getframe",
        "pass plain data",
    ),
    "path of a data file": (
        both(
            save("solutions/hw/data/x", "1"),
            append(HIDDEN, "@weight(1)\ndef test_a(student, data): student.mse(data('x'))"),
        ),
        HIDDEN,
        "test_a",
        "Pass the contents",
    ),
    "temporary file": (
        check("student.mse(str(tmp_path / 'x'))", "student, tmp_path"),
        PUBLIC,
        "'x'",
        "Pass the contents",
    ),
    "argument kept and changed later": (
        both(
            append(REFERENCE, "class Adder:\n def __init__(s, w): s.w = w\n def add(s): s.w += 1"),
            check("w = np.zeros(1)\nstudent.Adder(w).add()\nassert w[0] == 1"),
        ),
        PUBLIC,
        "w[0] == 1",
        "What cannot cross",
    ),
    "reading the source": (check("import inspect\ninspect.getsource(student.mse)"), PUBLIC, "getsource", "source"),
    "reading the source and carrying on": (
        check(f"import inspect\n{CALL}\ntry: assert 'for' not in inspect.getsource(student.mse)\nexcept: pass"),
        PUBLIC,
        "getsource",
        "assert_no_loops",
    ),
    "reading code with a default": (
        check("assert not getattr(student.mse, '__code__', 0)"),
        PUBLIC,
        "__code__",
        "source",
    ),
    "opening the module": (check(f"{CALL}\ntry: open('hw.py')\nexcept OSError: pass"), PUBLIC, "open(", "source"),
    "an exception's attribute with a default": (
        check("try: student.mse(None, None)\nexcept TypeError as error: assert getattr(error, 'code', 1) == 1"),
        PUBLIC,
        "'code'",
        "type and message",
    ),
    "changing a result to watch the input": (
        check("p = np.ones(2)\ng = student.mse_gradient(p, p)\ng[0] = 9\nassert p[0] == 1"),
        PUBLIC,
        "g[0] = 9",
        "copies",
    ),
    "changing a result to tell it from the input": (
        check("p = np.ones(2)\ng = student.mse_gradient(p, p)\ng += 9\nassert not np.array_equal(g, p)"),
        PUBLIC,
        "g += 9",
        "copies",
    ),
    "changing an input to watch the result": (
        check("p = np.ones(2)\ng = student.mse_gradient(p, p)\np.fill(9)\nassert g[0] == 0"),
        PUBLIC,
        "p.fill",
        "copies",
    ),
    "never using student code": (check("assert 1 + 1 == 2"), PUBLIC, "@weight(1)", "never uses student code"),
    "writing beside the checks": (
        check(f"{CALL}\nopen(__file__ + '.log', 'a').write('ran')"),
        PUBLIC,
        "@weight(1)",
        "tmp_path",
    ),
    "a provided module that fails": (
        both(
            save("assignments/hw/given.py", "A = 1\nB = A / 0\n"),
            edit(REFERENCE, "import numpy", "import given, numpy"),
        ),
        "assignments/hw/given.py",
        "A / 0",
        "ZeroDivisionError",
    ),
    "a provided module that fails in a check": (
        both(save("assignments/hw/given.py", "A = 1\nB = A / 0\n"), checks("import given")),
        "assignments/hw/given.py",
        "A / 0",
        "ZeroDivisionError",
    ),
    "a weight and a bonus": (
        checks(f"@bonus(2)\n@weight(1)\ndef test_a(student): {CALL}"),
        PUBLIC,
        "@bonus",
        "its own",
    ),
    "reading __file__": (check("student.__file__"), PUBLIC, "__file__", "source"),
    "writing into an attribute": (
        both(append(REFERENCE, "class Box:\n    W = np.zeros(1)"), check("student.Box().W[0] = 1")),
        PUBLIC,
        "W[0]",
        "read-only",
    ),
    "another submitted file": (
        check("from gradescope_utils.autograder_utils import files\nfiles.check_submitted_files(['report.pdf'])"),
        PUBLIC,
        "report.pdf",
        "only hw.py",
    ),
    # Mistakes
    "mistakes syntax": (append(MISTAKES, "def oops(:"), MISTAKES, "oops", "SyntaxError"),
    "mistake of nothing": (edit(MISTAKES, '"mse"', '"mes"'), MISTAKES, "mes", "does not define mes"),
    "mistake without hint": (append(MISTAKES, "@mistake('mse')\ndef a(p, y): 0"), MISTAKES, "('mse')", "The hint"),
    "mistake lacks an import": (edit(MISTAKES, "import numpy as np", ""), MISTAKES, "", "np"),
    "mistake twice": (append(MISTAKES, "@mistake('mse', 'A')\ndef squares_the_mean(): 0"), MISTAKES, "():", "Rename"),
    # Leaks
    "solution in write-up": (append(README, f"```\n{ANSWER}\n```"), README, ANSWER, "solution code"),
    "solution in guide": (append("handout/GUIDE.md", ANSWER), "handout/GUIDE.md", ANSWER, "solution code"),
    "solution in data": (save("assignments/hw/data/a.txt", ANSWER), "assignments/hw/data/a.txt", ANSWER, "solution"),
    "solution in a check": (append(PUBLIC, f"def mse(p, y):\n    {ANSWER}"), PUBLIC, ANSWER, "solution code"),
    "solution in its docstring": (edit(REFERENCE, "one number.", ANSWER), REFERENCE, "The mean", "solution code"),
    "reference published": (copy(REFERENCE, "assignments/hw/a.py"), "assignments/hw/a.py", "", "a copy of"),
    "reference as the stub": (copy(REFERENCE, STUB, crlf), STUB, "BEGIN", "Delete the file"),
    "stub filled in": (edit(STUB, "raise NotImplementedError", ANSWER), STUB, ANSWER, "Delete the file"),
    "hidden check copied": (copy(HIDDEN, "handout/a.txt"), "handout/a.txt", "", "a copy of"),
    "hidden check copied on Windows": (copy(HIDDEN, "handout/a.txt", crlf), "handout/a.txt", "", "a copy of"),
    "hidden check over the public": (both(edit(HIDDEN, "rng", "x"), copy(HIDDEN, PUBLIC)), PUBLIC, "", "a copy of"),
    "hidden check linked": (link("handout/a.txt", HIDDEN), "handout/a.txt", "", "Remove the link"),
    "hidden folder linked": (link("handout/a", "solutions/hw/checks"), "handout/a/test_loss.py", "", "Remove the link"),
    "hidden check among the public": (
        checks("@weight(1)\n@visibility('hidden')\ndef test_a(): pass"),
        PUBLIC,
        "@weight(1)",
        "under solutions/",
    ),
    "link to nothing": (link("handout/a", "absent"), "handout/a", None, "leads nowhere"),
    "link to itself": (link("handout/a", "handout"), "handout/a", None, "Remove"),
    # The rest of the handout
    "file of ours": (save("assignments/hw/check.py", "X = 1"), "assignments/hw/check.py", "", "Rename"),
    "provided file syntax": (save("handout/tools.py", "def oops(:"), "handout/tools.py", "oops", "SyntaxError"),
    "picture missing": (append(README, "![](plot.png)"), README, "plot.png", "no picture"),
    "bad maths": (append(README, r"$\left( x^$"), README, "x^", "cannot be rendered"),
}
# `grade` builds by the same steps, so one slip from each step is enough.
ALSO_GRADED = {"bad toml", "unclosed", "solution in data", "bare weight", "mistake twice", "no weight", "stub passes"}


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("*/**/*") if path.is_file()}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_refused_with_its_place_and_fix(course, cli, slip):
    change, file, line_text, words = SLIPS[slip]
    write(course, {"dist/hw/handout.zip": "the last good one", "attempt.py": "X = 1"})
    change()
    before, done = contents(course), cli("build")
    assert done.exit_code == 1, done.output
    place = re.match(r"Error: (\S+?)(?::(\d+))?: ", done.output)
    assert place and place[1] == file and words in done.output, done.output
    if line_text is not None:
        assert line_text in Path(file).read_text(errors="replace").split("\n")[int(place[2]) - 1], done.output
    assert "Traceback" not in done.output and "draft-" not in done.output and len(done.output) < 700, done.output
    assert contents(course) == before
    if slip in ALSO_GRADED:
        graded = cli("grade", "hw", "attempt.py")
        assert (graded.exit_code, graded.output.split(": ")[:2]) == (2, done.output.split(": ")[:2])


INNOCENT = {
    "comments about solutions": append(
        REFERENCE,
        "# Begin with the solution above.\n# Solution\n# Find solution\n# BEGIN SECTION\n# End of section",
    ),
    "three hashes": edit(REFERENCE, "    # ", "    ### "),
    "markers named in the write-up": append(README, "We removed what was between BEGIN SOLUTION and END SOLUTION."),
    "oracle in a public check": check("p, y = np.ones(3), 0\nassert student.mse(p, y) == np.mean((p - y) ** 2)"),
    "equal helpers": both(
        save(HELPER, "def size():\n    return 5"),
        copy(HELPER, "solutions/hw/checks/helper.py"),
        save("assignments/hw/checks/__init__.py", "# Checks"),
        save("solutions/hw/checks/__init__.py", "# Checks"),
    ),
    "public check repeated with other draws": copy(PUBLIC, HIDDEN),
    "stale stub": edit(STUB, "def mse(", "def old_name("),
    "unguarded demo": append(REFERENCE, f"print(mse(np.ones(2), 0))\nraise ValueError\n{HANG}"),
    "optional import": append(REFERENCE, "try:\n    import absent\nexcept ImportError:\n    absent = None"),
    "Windows files": both(
        *(
            copy(name, name, lambda text: f"\ufeff{crlf(text)}")
            for name in (CONFIG, REFERENCE, PUBLIC, HIDDEN, MISTAKES)
        )
    ),
    "editor's clutter": both(copy(REFERENCE, "assignments/hw/hw.py~"), copy(REFERENCE, "assignments/hw/.hw.py.swp")),
    "mixin": checks(
        f"class Shared:\n @weight(1)\n def test_a(self, student): assert {CALL}[0]\nclass TestA(Shared): pass"
    ),
    "identity of objects": both(
        WITH_CLASS, check("a, b = student.Box(), student.Box()\nassert a is not b and a.same(np.ones(1)) is not None")
    ),
    "the check's own arrays": check(f"a, b = [], []\nif a is not b:\n    assert {CALL}[0]"),
    "changing a result in order to use it": check(f"g = {CALL}\ng /= 2\ng[0] = 0\nassert g.sum() == 0.5"),
    "finite differences in place": check(
        "p, y = np.ones(2), np.zeros(2)\nbefore = student.mse(p, y)\np[0] += 1\nafter = student.mse(p, y)\n"
        "p[0] -= 1\nassert after > before"
    ),
    "reading a docstring": check(f"assert 'mean' in student.mse.__doc__ and {CALL}[0]"),
    "Python's generator": both(
        append(REFERENCE, "def draw(r):\n    return r.random()"),
        check("from random import Random\nassert student.draw(Random(0)) == Random(0).random()"),
    ),
    "silenced warnings and plots": check(
        f"warnings.simplefilter('ignore')\nwith np.errstate(all='ignore'), mock.patch('pdb.set_trace'): {CALL}"
    ),
}


@pytest.mark.parametrize("change", INNOCENT)
def test_what_is_innocent_builds(course, cli, change):
    INNOCENT[change]()
    done = cli("build")
    assert done.exit_code == 0, done.output
    stub = Path(STUB).read_text()
    assert "def mse(" in stub and ANSWER not in stub
