"""One homework as three master notebooks, which between them use all the markup that we support, and a class for it.

The homework and the students are model-written.
"""

import copy
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

Notebook = dict[str, Any]

FILES = {
    "points.csv": "".join(f"{n % 7},{n * n % 11},{n % 2}\n" for n in range(40)),
    "helpers.py": "import numpy as np\n\n\ndef load():\n    return np.loadtxt('points.csv', delimiter=',')\n",
}
_IMPORTS = """\
%matplotlib inline
import numpy as np
from helpers import load

table = load()
X, y = table[:, :2], table[:, 2]


def slope(f, x, h=1e-6):
    found = np.zeros_like(x)
    for index in np.ndindex(x.shape):
        x[index] += h
        above = f()
        x[index] -= 2 * h
        found[index] = (above - f()) / (2 * h)
        x[index] += h
    return found"""


class Part(NamedTuple):
    """A question. Its tests are set-up, a condition, whether it is hidden, and points."""

    name: str
    solution: str  # between <<< and >>>
    tests: list[tuple[str, str, bool, float]]
    mistakes: list[tuple[str, str]]  # replacements that make the solution wrong
    builds_on: tuple[str, ...] = ()


PARTS = [
    Part(
        "sigmoid",
        "def sigmoid(a):\n    <<<\n    return 1 / (1 + np.exp(-a))\n    >>>",
        [
            ("", "sigmoid(0) == 0.5", False, 1),
            ("a = np.array([1.0, -2.0])", "np.allclose(sigmoid(a), [0.731059, 0.119203])", True, 2),
        ],
        [("-a", "a"), ("1 / (1 +", "1 / (2 +"), ("np.exp", "exp")],
    ),
    Part(
        "scale",
        "<<<\nX = (X - X.mean(axis=0)) / X.std(axis=0)\n>>>\nresult = X.shape",
        [
            ("", "result == (40, 2) and abs(X[:, 0].mean()) < 1e-9", False, 1),
            ("", "np.allclose(X.std(axis=0), 1)", True, 1),
        ],
        [("X.std(axis=0)", "X.var(axis=0)"), ("X.mean(axis=0)", "X.mean()")],
    ),
    Part(
        "layer",
        "class Layer:\n    def __init__(self, n):\n        self.w = np.random.randn(n)\n\n"
        "    def loss(self, X, y):\n        <<<\n        return np.mean((X @ self.w - y) ** 2)\n        >>>\n\n"
        "    def gradient(self, X, y):\n        <<<\n        return 2 * X.T @ (X @ self.w - y) / len(y)\n        >>>",
        [
            ("np.random.seed(1)\nnet = Layer(2)", "abs(net.loss(np.eye(2), np.zeros(2)) - 1.506372) < 1e-5", False, 1),
            (
                "net = Layer(2)",
                "np.allclose(slope(lambda: net.loss(X, y), net.w), net.gradient(X, y), atol=1e-5)",
                True,
                2,
            ),
        ],
        [("2 * X.T", "X.T"), ("np.mean(", "np.sum(")],
    ),
    Part(
        "predict",
        "def predict(X, w):\n    <<<\n    return sigmoid(X @ w) > 0.5\n    >>>",
        [("", "predict(np.eye(2), np.array([1.0, -1.0])).tolist() == [True, False]", False, 2)],
        [("> 0.5", "> 0")],
        builds_on=("sigmoid",),
    ),
    Part(
        "largest",
        "<<<\nresult = X.max()\n>>>",
        [("", "abs(result - X.max()) < 1e-9", False, 0.5), ("", "round(float(result), 3) == 1.803", True, 1.5)],
        [("X.max()", "X.min()")],
        builds_on=("scale",),
    ),
]


def _cell(kind: str, source: str, **metadata: Any) -> dict[str, Any]:
    unrun = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "source": source, "metadata": metadata, **unrun}


def _notebook(cells: list[dict[str, Any]]) -> Notebook:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [cell | {"id": f"c{number}"} for number, cell in enumerate(cells)]
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def _marked(part: Part, hashes: str) -> str:
    text = part.solution.replace("<<<", f"{hashes} BEGIN SOLUTION").replace(">>>", f"{hashes} END SOLUTION")
    return f"# {part.name}\n{text}"


def otter_master(as_functions: bool) -> Notebook:
    config = f"# ASSIGNMENT CONFIG\nfiles: {list(FILES)}\nexport_cell: false\ntests:\n  ok_format: {not as_functions}"
    cells = [_cell("raw", config), _cell("markdown", "# Homework"), _cell("code", _IMPORTS)]
    cells.append(_cell("code", "## Ignore ##\nprint('for staff')"))
    for part in PARTS:
        solution = _marked(part, "#")
        if part.name == "sigmoid":
            solution = (
                "# sigmoid\ndef sigmoid(a):\n    e = np.exp(-a) # SOLUTION NO PROMPT\n    return 1 / (1 + e) # SOLUTION"
            )
        elif part.name == "largest":
            solution = solution.replace("BEGIN SOLUTION", "BEGIN SOLUTION NO PROMPT")
            solution += '\n""" # BEGIN PROMPT\nresult = ...\n"""; # END PROMPT\nprint(result) # IGNORE'
        options = "\nall_or_nothing: true" * (part.name == "layer")
        cells += [_cell("raw", f"# BEGIN QUESTION\nname: {part.name}{options}"), _cell("markdown", f"## {part.name}")]
        cells += [_cell("raw", "# BEGIN SOLUTION"), _cell("code", solution), _cell("raw", "# END SOLUTION")]
        cells += [_cell("raw", "# BEGIN TESTS"), *_otter_tests(part, as_functions), _cell("raw", "# END TESTS")]
        cells.append(_cell("raw", "# END QUESTION"))
    cells += [_cell("raw", "# BEGIN QUESTION\nname: why\nmanual: true\npoints: 3"), _cell("markdown", "Why scale X?")]
    cells += [
        _cell("raw", "# BEGIN SOLUTION"),
        _cell("markdown", "One rate suits all."),
        _cell("raw", "# END SOLUTION"),
    ]
    return _notebook([*cells, _cell("raw", "# END QUESTION")])


def _otter_tests(part: Part, as_functions: bool) -> Iterator[dict[str, Any]]:
    for number, (set_up, condition, is_hidden, points) in enumerate(part.tests):
        head = f'""" # BEGIN TEST CONFIG\npoints: {points}\nhidden: {is_hidden}\n""" # END TEST CONFIG'
        if part.name == "scale":  # which is then worth 1 in all
            head = "# HIDDEN" * is_hidden
        body = f"{set_up}\nbool({condition})"
        if as_functions:
            known = ("np", "X", "y", "sigmoid", "result", "Layer", "slope", "predict")
            names = ", ".join(name for name in known if name in compile(body, "", "exec").co_names or name in "Xy")
            lines = "".join(f"    {line}\n" for line in [*set_up.splitlines(), f"assert {condition}"])
            body = f"def test_{number}({names}):\n{lines}test_{number}({names}) # IGNORE"
        yield _cell("code", f"{head}\n{body.strip()}".strip())


def nbgrader_master() -> Notebook:
    def cell(kind: str, source: str, name: str, **flags: Any) -> dict[str, Any]:
        plain = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
        return _cell(kind, source, nbgrader={"grade_id": name, **plain, **flags})

    cells = [_cell("markdown", "# Homework"), cell("code", _IMPORTS, "imports", locked=True)]
    for part in PARTS:
        cells += [_cell("markdown", f"## {part.name}"), cell("code", _marked(part, "###"), part.name, solution=True)]
        for number, (set_up, condition, is_hidden, points) in enumerate(part.tests):
            source = f"{set_up}\nassert {condition}".strip()
            if is_hidden:
                source = f"assert len(y) == 40\n### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS"
            cells.append(cell("code", source, f"{part.name}_{number}", grade=True, locked=True, points=points))
        if part.name == "sigmoid":
            partial = "sum(0.5 for a, b in [(0, 0.5), (30, 1), (-30, 0)] if abs(sigmoid(a) - b) < 1e-6)"
            cells.append(cell("code", partial, "sigmoid_limits", grade=True, locked=True, points=1.5))
    cells += [
        _cell("markdown", "## Why scale X?"),
        cell("markdown", "One rate suits all.", "why", grade=True, solution=True, points=3),
    ]
    task = "Plot it.\n=== BEGIN MARK SCHEME ===\nLabelled axes: 1\n=== END MARK SCHEME ==="
    return _notebook([*cells, cell("markdown", task, "plot", task=True, locked=True, points=2)])


def class_from(handout: Notebook, size: int) -> dict[str, str]:
    """Each student's notebook, begun from `handout`. They take turns at mistakes, gaps and untidiness."""
    slips = [None, *((part.name, mistake) for part in PARTS for mistake in [*part.mistakes, None])]
    students = {}
    for number in range(size):
        notebook, slip = copy.deepcopy(handout), slips[number * 7 % len(slips)]
        cells = notebook["cells"]
        for part in PARTS:
            index = next(n for n, cell in enumerate(cells) if "".join(cell["source"]).startswith(f"# {part.name}\n"))
            answer = part.solution.replace("<<<", "# mine").replace(">>>", f"# student {number}")
            if not slip or slip[0] != part.name:
                cells[index]["source"] = answer
            elif slip[1]:
                cells[index]["source"] = answer.replace(*slip[1])
        if number % 3 == 1:
            cells.append(_cell("code", "result = None\nX *= 0\nsigmoid = 5") | {"id": "scratch"})
        if number % 4 == 2:
            cells.insert(3, _cell("code", "print(not_defined)") | {"id": "typo"})
        students[f"s{number:03}"] = json.dumps(notebook)
    return students
