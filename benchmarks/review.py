"""How long `autograder review` takes to answer, with 3,000 students. The aim is under 100 ms.

A few submissions of `neural-net` are graded, and then stored under many names, with answers that differ.
"""

import re
import shutil
import statistics
import subprocess
import time
import urllib.parse
import urllib.request
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from autograder.classroom.output import Output
from autograder.classroom.publish import publish
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Key, Mark, Marker, Marks, RubricItem
from autograder.classroom.work.answers import Answer
from autograder.classroom.work.notebook import NotebookCell
from benchmarks.harness import AUTOGRADER, REPOSITORY, table, timed, write
from benchmarks.homeworks import class_of

STUDENTS, MARKED, ROUNDS = 3000, 2500, 25
_ANSWER = r"By the chain rule, $$\frac{\partial L}{\partial s_k} = \frac{e^{s_k}}{\sum_j e^{s_j}} - t_k$$ so " * 8


def run(folder: Path) -> None:
    out = _graded_class(folder)
    with subprocess.Popen([AUTOGRADER, "review", out], stdout=subprocess.PIPE, text=True) as server:
        try:
            times = _mark_and_browse(server.stdout.readline().split()[1])
        finally:
            server.terminate()
    floor = statistics.median(times["a static file, for comparison"])
    rows = [
        [name, 1000 * statistics.median(own), 1000 * max(own), statistics.median(own) / floor]
        for name, own in times.items()
    ]
    title = f"review, with {STUDENTS} students of whom {MARKED} are marked, while it publishes"
    table(title, ["request", "median ms", "worst ms", "median / static file"], rows)


def _graded_class(folder: Path) -> Path:
    course, out = folder / "course", folder / "out"
    for part in ("assignments/neural-net", "solutions/neural-net", "handout"):
        shutil.copytree(REPOSITORY / part, course / part)
    with (course / "assignments/neural-net/assignment.toml").open("a") as config:
        config.write("\n[questions.derivation]\nhand_marked = 5\n")
    export = write(folder / "export", {f"{name}/neural_net.py": source for name, source in class_of(4).items()})
    timed(AUTOGRADER, "--course", course, "grade-class", "neural-net", export, "--out", out, "--scores-only")
    with Store(out) as store, (output := Output(out)).claimed("neural-net", [], print):
        store.database.execute("PRAGMA synchronous = OFF")
        real = [(one, store.result(one.submission), store.work(one.submission)) for one in store.students()]
        students = []
        for number in range(STUDENTS):
            student, result, work = real[number % len(real)]
            name = f"student{number:04}"
            answer = Answer(name, [NotebookCell("markdown", f"{_ANSWER}{number}")])
            store.put_submission(name, result, replace(work, answers={"derivation": answer}), {})
            students.append(replace(student, stem=name, name=name, submission=name))
        store.put_class(store.outline(), students)
        marks, marker = Marks(store.database), Marker("another", "Another marker")
        marks.save(marker, "An item", {Key("item", 0, "derivation", "1"): RubricItem("A step is missing", 1, True)})
        for student in store.students()[:MARKED]:
            marks.save(marker, "A mark", {Key("mark", student.number, "derivation"): Mark(student.name, 5, ["1"])})
        publish(store, output)
    return out


def _mark_and_browse(address: str) -> dict[str, list[float]]:
    """Each time runs to the end of the page that a redirect leads to."""
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
    browser.open(address).close()
    times = defaultdict(list)

    def visit(name: str, path: str, **form: object) -> tuple[str, str]:
        start = time.perf_counter()
        with browser.open(urllib.parse.urljoin(address, path), urllib.parse.urlencode(form).encode() or None) as reply:
            page = reply.read().decode()
        times[name].append(time.perf_counter() - start)
        return reply.url, page

    for turn in range(ROUNDS):
        visit("a static file, for comparison", "/static/review.js")
        here, page = visit("next unmarked answer", "/mark/derivation/next")
        visit("saving a mark", here, item=1, seen=0, answer=re.search(r'name="answer" value="(\w+)"', page)[1])
        visit("all answers", "/mark/derivation")
        visit("the class", "/")
        visit("a search", f"/?search=student{turn}")
        visit("a student's code", f"/student/{100 + turn}")
        _, page = visit("same failures", "/failures")
        visit("one group of those", re.search(r"/failures/\w+", page)[0])
        visit("history", "/history")
    return times
