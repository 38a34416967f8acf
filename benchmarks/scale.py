"""Large inputs: big submissions, big assignments and big classes."""

import json
from pathlib import Path

from benchmarks.harness import (
    AUTOGRADER,
    WEIGHT,
    notebook,
    one_core,
    our_course,
    peak_memory,
    table,
    timed,
    typical,
    write,
)
from benchmarks.homeworks import REFERENCE, class_of

_IDENTITY = "def identity(x):\n    # BEGIN SOLUTION\n    return x\n    # END SOLUTION\n"
_ASSIGNMENTS = {
    "500 checks": "".join(
        f"@weight(1)\ndef test_{n}(student): assert student.identity({n}) == {n}\n" for n in range(500)
    ),
    "100 MB of arrays through a call": "@weight(1)\ndef test(student): student.identity(np.ones(12_500_000))[-1]",
    "100,000 small calls": "@weight(1)\ndef test(student): [student.identity(np.ones(3)) for _ in range(100_000)]",
}


def run(root: Path) -> None:
    _large_inputs(root)
    _large_classes(root)


def _large_inputs(root: Path) -> None:
    picture = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 20 * 2**20}}
    helpers = "".join(
        f"def helper_{n}(x):\n    y = x + {n}\n    return y\nSEEN_{n} = helper_{n}(1)\n\n" for n in range(1000)
    )
    submissions = {
        "the reference": ("a.py", REFERENCE),
        "a 20 MB notebook": ("b.ipynb", notebook((REFERENCE, {}), outputs=(picture,))),
        "a 5,000-line submission": ("c.py", helpers + REFERENCE),
        "the same with a syntax error": ("d.py", f"{helpers}def broken(:\n{REFERENCE}"),
    }
    cases = [
        (title, ("grade", "neural-net", write(root, {name: text}) / name))
        for title, (name, text) in submissions.items()
    ]
    for number, (title, checks) in enumerate(_ASSIGNMENTS.items()):
        files = {
            "assignments/hw/assignment.toml": 'title = "Large"\nmodule = "hw"',
            "solutions/hw/hw.py": _IDENTITY,
            "solutions/hw/checks/test_large.py": f"import numpy as np\n{WEIGHT}{checks}",
        }
        course = write(root / str(number), files)
        cases.append((title, ("--course", course, "grade", "hw", course / "solutions/hw/hw.py")))
    rows = []
    for title, arguments in cases:
        seconds = typical(AUTOGRADER, *arguments, "--json", root / "results.json", runs=3)
        if any(test["status"] != "passed" for test in json.loads((root / "results.json").read_text())["tests"]):
            raise RuntimeError(f"{title} lost points")
        rows.append([title, seconds, round(peak_memory(AUTOGRADER, *arguments)[1])])
    table("`grade` on large inputs", ["input", "seconds", "MB"], rows)


def _large_classes(root: Path) -> None:
    light, flagship = (
        ("--course", our_course(root / "light", "light"), "grade-class", "hw"),
        ("grade-class", "neural-net"),
    )
    # Each student is wrong in a way of their own, so no picture can be reused.
    wrong = {name: source.replace("(0, -a)", "(0, -a * (2 + STUDENT))") for name, source in class_of(40).items()}
    classes = {
        "300 on the light homework": (light, class_of(300)),
        "3,000 on the light homework": (light, class_of(3000)),
        "40 on neural-net": (flagship, class_of(40)),
        "40 on neural-net, every sigmoid wrong": (flagship, wrong),
    }
    rows = []
    for number, (title, (arguments, students)) in enumerate(classes.items()):
        folder = root / f"class-{number}"
        command = (AUTOGRADER, *arguments, _export(folder / "export", students), "--out")
        with one_core():
            one = timed(*command, folder / "one")
        every, again = timed(*command, folder / "all"), timed(*command, folder / "all")
        rows.append([title, one, every, one / every, again, round(peak_memory(*command, folder / "memory")[1])])
    table("`grade-class`, in seconds", ["class", "one core", "all cores", "ratio", "again, unchanged", "MB"], rows)


def _export(root: Path, students: dict[str, str]) -> Path:
    """A Gradescope export in which every student has ten earlier attempts."""
    attempt = (
        "  - :id: 1\n    :results:\n      tests:\n" + "      - {name: A check, score: 1.0, output: It passed}\n" * 10
    )
    metadata = "".join(
        f"submission_{number}:\n  :submitters:\n  - {{':name': {name}, ':email': {name}@example.edu}}\n"
        f"  :created_at: 2030-03-02 05:15:00.000000000 Z\n  :history:\n{attempt * 10}"
        for number, name in enumerate(students)
    )
    files = {f"submission_{number}/neural_net.py": source for number, source in enumerate(students.values())}
    return write(root, files | {"submission_metadata.yml": metadata})
