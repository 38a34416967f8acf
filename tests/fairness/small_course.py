"""A small assignment, and ways to make submissions to it.

question  public  hidden
square       4       6
energy       8      12     calls square
shift       12      18     stands alone
layer       16      24     a class that stands alone
"""

import contextlib
import io
import json
import subprocess
import textwrap
import zipfile

from support import CHECK_IMPORTS

from autograder.runtime.reports import terminal

SQUARE = "def square(a):\n    return a * a\n"
ENERGY = "def energy(a):\n    return float(np.sum(square(a)))\n"
SHIFT = "def shift(a):\n    return a + 1\n"
LAYER = """\
class Layer:
    def __init__(self, w):
        self.w = w

    def forward(self, a):
        return a * self.w
"""
IMPORT = "import numpy as np\n"
CORRECT = IMPORT + SQUARE + ENERGY + SHIFT + LAYER
HANG = "import time; time.sleep(100)"  # unlike a loop, it takes no longer to stop on a busy machine
DATA = "1,2,3\n"

_REFERENCE = """
import numpy as np


def square(a):
    # BEGIN SOLUTION
    return np.power(a, 2)  # reference-only-text
    # END SOLUTION


def energy(a):
    # BEGIN SOLUTION
    return float(square(a).sum())
    # END SOLUTION


def shift(a):
    # BEGIN SOLUTION
    return np.add(a, 1)
    # END SOLUTION


class Layer:
    def __init__(self, w):
        self.w = w

    def forward(self, a):
        # BEGIN SOLUTION
        return np.multiply(a, self.w)
        # END SOLUTION
"""
_CONFIG = """
title = "Small"
module = "small"
limits = { check_seconds = 0.4, submission_seconds = 60, memory_mb = 150, submission_mb = 15 }
questions.square.defines = ["square"]
questions.energy.defines = ["energy"]
questions.shift.defines = ["shift"]
questions.layer.defines = ["Layer.forward"]
"""
# Each kind of assertion appears once. Public arrays have 3 entries, and hidden ones 5.
_ASSERTIONS = {
    "square": (4, "np.testing.assert_allclose(student.square(a), a**2)"),
    "energy": (8, "assert student.energy(a) == pytest.approx((a**2).sum())"),
    "shift": (12, "assert np.all(student.shift(a) == a + 1)"),
    "layer": (16, "assert_close(student.Layer(2.0).forward(a), reference.Layer(2.0).forward(a))"),
}
FILES = {
    "assignments/small/assignment.toml": _CONFIG,
    "assignments/small/data/numbers.csv": DATA,
    "handout/course_data.py": "ONE = 1\n",
    "solutions/small/small.py": _REFERENCE,
    "solutions/small/data/labels.csv": "7,8,9\n",
    **{
        f"{folder}/small/checks/test_{question}.py": f"{CHECK_IMPORTS}\n@weight({points * factor})\n"
        f"def test_{folder}(student, reference, rng):\n    a = {array}\n    {assertion}\n"
        for question, (points, assertion) in _ASSERTIONS.items()
        for folder, factor, array in (("assignments", 1, "np.arange(1.0, 4)"), ("solutions", 1.5, "rng.normal(size=5)"))
    },
}


def having(*lines, **bodies):
    """The correct source with `lines` at the end, and each function named given another body."""
    source = CORRECT
    for name, body in bodies.items():
        old = {"square": SQUARE, "energy": ENERGY, "shift": SHIFT}[name]
        source = source.replace(old, f"def {name}(a):\n{textwrap.indent(body, '    ')}\n")
    return source + "".join(f"{line}\n" for line in lines)


def notebook(*sources, **cell):
    return json.dumps({"cells": [{"cell_type": "code", "source": s.splitlines(True), **cell} for s in sources]})


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def report(result):
    """The terminal report on one line."""
    return " ".join(terminal.render(result).split())


def table(rows):
    """`pytest.mark.parametrize` arguments from a dict of rows by name."""
    return {"argvalues": list(rows.values()), "ids": list(rows)}


@contextlib.contextmanager
def started(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()
