"""Generated programs give the same values when they are loaded as when plain Python runs them."""

import json
import random
import sys

import pytest
from fairness.small_course import notebook
from support import CHECK_IMPORTS, grading, run, write

PROGRAMS = 60
# `slow` outlasts the time that any statement gets for free, so each use of it asks whether the statement matters.
START = """\
import os, pickle, time
import helper
def slow(value):
    time.sleep(0.021)
    return value
class Box:
    shared = 0
    def __init__(self):
        self.items = []
    def put(self, value):
        self.items.append(value)
        return self
def counter():
    count = [0]
    def add(value):
        count[0] += value
    return add, lambda: count[0]
def remember(value, seen=[]):
    seen.append(value)
    return sum(seen)
def bump(value):
    global n0
    n0 += value
def fill(items, value):
    items.append(value)
n0, n1 = 0, 0
l0, l1 = [0], [0]
b0, b1 = Box(), Box()
add, total = counter()
table = {"bump": bump, "add": add}
"""
HELPER = "VALUE = 0\nITEMS = [0]\ndef store(value):\n    global VALUE\n    VALUE = value\n"
STATEMENTS = [
    "{n} = {value}",
    "{n} += {value}",
    "{l} = {other_l}",
    "{l} = {b}.items",
    "{l} = helper.ITEMS",
    "{b} = {other_b}",
    "{b}.items = {l}",
    "{l}.append({value})",
    "unused = {b}.put({value})",
    "fill({l}, {value})",
    "add({value})",
    "bump({value})",
    "unused = remember({value})",
    "table['bump']({value})",
    "table['add']({value})",
    "Box.shared = {value}",
    "type({b}).shared += {value}",
    "helper.store({value})",
    "helper.VALUE += {value}",
    "for {n} in range(3):\n    if {value} > 3:\n        break",
    "for row in ({l}, {other_l}):\n    row.append({value})",
    "while {n} < 2:\n    {n} += 1 + abs({value})",
    "try:\n    {n} = {value} // 0\nexcept ZeroDivisionError:\n    {l}.append(1)",
    "for kept in [{value}]:\n    with open('kept', 'wb') as file:\n        pickle.dump(kept, file)",
    "os.environ['KEPT'] = str({value})",
    "if __name__ == '__main__':\n    {n} = {value}",
    "print({value})",
]
READINGS = [
    "{n}",
    "sum({l})",
    "sum({b}.items)",
    "total()",
    "remember(0)",
    "Box.shared",
    "helper.VALUE",
    "sum(helper.ITEMS)",
    "(pickle.load(open('kept', 'rb')) if os.path.exists('kept') else 0)",
    "int(os.environ.get('KEPT', 0))",
]
COURSE = {
    "assignments/hw/assignment.toml": 'title = "Values"\nmodule = "hw"',
    "assignments/hw/checks/test_answer.py": f"{CHECK_IMPORTS}\n@weight(1)\n@leaderboard('answer')\n"
    "def test_answer(student, set_leaderboard_value):\n    set_leaderboard_value(str(student.answer()))\n",
    "solutions/hw/hw.py": "def answer():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION\n",
}
PLAIN = """
import json, os, sys, time
time.sleep = lambda seconds: None
for folder, name, source in json.load(sys.stdin):
    os.chdir(folder)
    os.environ.pop("KEPT", None)
    sys.modules.pop("helper", None)
    sys.path[0] = folder
    names = {"__name__": name, "print": str}
    exec(source, names)
    print(names["answer"]())
"""


def cells_of(seed):
    draws = random.Random(seed)

    def filled(template, **more):
        names = {f"{other}{kind}": f"{kind}{draws.randrange(2)}" for other in ("", "other_") for kind in "nlb"}
        return template.format(**names, **more)

    def value():
        plain = draws.choice([str(draws.randrange(1, 9)), f"1 + {filled(draws.choice(READINGS))}"])
        return f"slow({plain})" if draws.random() < 0.6 else f"({plain})"

    cells = [filled(draws.choice(STATEMENTS), value=value()) for _ in range(14)]
    answer = f"def answer():\n    return [{filled(draws.choice(READINGS))}, {filled(draws.choice(READINGS))}]"
    cells.insert(draws.randrange(len(cells)), answer)
    return [START, *cells]


@pytest.mark.parametrize("is_notebook", [False, True], ids=["script", "notebook"])
def test_generated_programs_give_plain_pythons_values(tmp_path, is_notebook):
    programs = {seed: cells_of(seed) for seed in range(is_notebook, PROGRAMS, 2)}
    plain_jobs, loaded, were_cut = [], [], 0
    with grading(write(tmp_path / "course", COURSE), "hw") as grade:
        for seed, cells in programs.items():
            work = {"hw.ipynb": notebook(*cells)} if is_notebook else {"hw.py": "\n".join(cells)}
            folder = write(tmp_path / str(seed), {**work, "helper.py": HELPER})
            result = grade(folder)
            loaded += [entry.value for entry in result.leaderboard] or [result.checks[0].message]
            were_cut += any(note.startswith("Skipped top-level code") for note in result.notes)
            plain_jobs.append((str(folder), "__main__" if is_notebook else "hw", "\n".join(cells)))
    plain = run(sys.executable, "-c", PLAIN, input=json.dumps(plain_jobs)).stdout.splitlines()
    assert dict(zip(programs, loaded)) == dict(zip(programs, plain))
    assert len(set(plain)) > 9 and were_cut > 5, "the programs must vary, and some statements must be cut"
