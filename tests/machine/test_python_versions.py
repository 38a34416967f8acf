"""Pythons that are too old: for us, and for a submission."""

import json
import sys

import pytest
from support import REPOSITORY, python, run

from autograder.runtime.submission.newer_syntax import newer_features

NEWER_SYNTAX = {
    "try:\n    pass\nexcept* ValueError:\n    pass": (3, 11),
    "b = a[0, *index]": (3, 11),
    'print(f"{d["loss"]:.{n}f} after {d["steps"]=}")': (3, 12),
    "text = f\"{'\\n'.join(lines)}\"": (3, 12),
    'text = f"{max(\n    a)}"': (3, 12),
    "type Matrix[T] = list[list[T]]": (3, 12),
    'def first[T: (int, str)](a: list[T]) -> T:\n    return f"{a["x"]}"': (3, 12),
    "class Stack[T = int]:\n    pass": (3, 13),
    "text = t'{a}'": (3, 14),
    "try:\n    pass\nexcept KeyError, np.AxisError:\n    pass": (3, 14),
    "flat = [*row for row in rows]": (3, 15),
    "lazy import json": (3, 15),
}
SLIPS = [
    'print(f"{d["loss"]")',
    'print("{d["loss"]}")',
    'print(f"{a +}")',
    "print('don't')",
    "try:\n    pass\nexcept KeyError, error:\n    pass",
    "def f[a]\n    return a",
    "b = a[*]",
]


@pytest.mark.parametrize("code", NEWER_SYNTAX)
def test_newer_syntax_is_told_with_its_version_even_below_a_slip(code):
    versions = [feature.version for feature in newer_features(f"def slip(:\n    pass\n\n{code}\n")]
    assert max(versions, default=None) == (NEWER_SYNTAX[code] if NEWER_SYNTAX[code] > sys.version_info else None)


@pytest.mark.parametrize("code", SLIPS)
def test_a_slip_is_not_blamed_on_the_version(code):
    assert newer_features(f"{code}\nprint(f'{{a}}', a[b * c])\n") == []


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="nothing that we know of is too new for this Python")
def test_the_student_and_staff_are_told_when_the_grader_is_too_old(course):
    too_new = {
        "syntax": "def double(a):\n    t'{a}'\n    return 2 * a",
        "imported": "from operator import is_none\ndef double(a):\n    return 0 if is_none(a) else 2 * a",
        "attribute": "def double(a):\n    return 2 * float.from_number(a)",
        "module": "def double(a):\n    import annotationlib\n    return 2 * a",
        "keyword": "def double(a):\n    return sum(map(abs, [a, a], strict=True))",
    }
    course.write({f"class/{name}/hw.py": code for name, code in too_new.items()})
    course.write({"class/slip/hw.py": "import math\ndef double(a):\n    return math.twice(a)"})
    rows = course.grade_class("--scores-only")
    assert {name for name, row in rows.items() if "needs Python 3.14" in row["notes"]} == set(too_new)
    course.run("grade", "hw", "class/syntax", "--json", "results.json", within=[sys.executable])
    told = " ".join(json.loads((course.root / "results.json").read_text())["output"].split())
    assert f"needs Python 3.14 or newer for a t-string, but Python 3.{sys.version_info.minor} ran it" in told


def test_a_python_too_old_for_us_gets_one_sentence(course):
    done = run(python("3.9"), "-B", "-m", "autograder", "list", cwd=REPOSITORY)
    assert done.returncode == 1 and done.stderr.startswith("nn-autograder needs Python 3.10 or newer, and this is")
    assert len(done.stderr.splitlines()) == 1
    for version in ('"3.9"', "3.10"):
        course.write({"assignments/hw/assignment.toml": f'title = "T"\nmodule = "hw"\npython = {version}\n'})
        [line] = course.run("build").stderr.splitlines()
        assert line.endswith('assignment.toml:3: python must be a version from "3.10" to "3.14", in quotes.')
