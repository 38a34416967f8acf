"""A small class with a hand-marked question, graded once, and `autograder review` on a copy of it."""

import base64
import contextlib
import csv
import html
import io
import json
import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
import zipfile

import pytest
from PIL import Image
from support import CHECK_IMPORTS, autograder, replaced, write

COURSE = {
    "assignments/tiny/assignment.toml": """
        title = "Tiny"
        module = "tiny"

        [questions.double]
        title = "Doubling"
        defines = ["double"]

        [questions.square]
        defines = ["square"]

        [questions.why]
        title = "Why it works"
        hand_marked = 5
    """,
    "assignments/tiny/README.md": """
        # Tiny

        ## 1. Doubling

        | a_long_name_for_the_first_column | a_long_name_for_the_second_column | a_long_name_for_the_third |
        |---|---|---|
        | 1 | 2 | 3 |

        ## 2. Why it works

        Explain.
    """,
    "assignments/tiny/checks/test_double.py": CHECK_IMPORTS
    + '''
@weight(4)
def test_double(student):
    """Doubles"""
    assert_close(student.double(np.array([3.0, 5.0])), [6.0, 10.0])
''',
    "solutions/tiny/checks/test_square.py": CHECK_IMPORTS
    + '''
@weight(4)
@leaderboard("Square")
def test_square(student, set_leaderboard_value=None):
    """Squares"""
    set_leaderboard_value(float(student.square(7.0)))
    assert_close(student.square(7.0), 49.0)

@weight(2)
@visibility("hidden")
def test_secret(student):
    """Never explained"""
    assert_close(student.square(111.0), 12321.0)
''',
    "solutions/tiny/tiny.py": """
        def double(x):
            # BEGIN SOLUTION
            return np.add(x, x, dtype=float)
            # END SOLUTION


        def square(x):
            # BEGIN SOLUTION
            return np.multiply(x, x, dtype=float)
            # END SOLUTION


        import numpy as np
    """,
}
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)><a href='javascript:alert(3)'>link</a>"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(4)"><script>alert(5)</script></svg>'
PEOPLE = ["Ana Ruiz", "Bo Chen", "Eve Stone", "Ida Berg", "Sam Lee", "Sean O’Brien", "Zed Blank", "Łukasz Nowak"]


def code(double="2 * x", square="x * x"):
    return f"def double(x):\n    return {double}\n\n\ndef square(x):\n    return {square}\n"


def picture(kind):
    Image.new("RGB", (60, 40), "teal").save(buffer := io.BytesIO(), kind)
    return buffer.getvalue()


def folder_of(name):
    return f"{name}_{801 + PEOPLE.index(name)}_assignsubmission_file"


def notebook_from(handout):
    """The handout's notebook, filled in by a student whose Markdown and outputs try to run script."""
    notebook = json.loads(handout.read("tiny/tiny.ipynb"))
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    [answer] = [cell for cell in cells if cell["metadata"].get("tags") == ["answer:why"]]
    answer["source"] = f"As $\\frac{{a}}{{b}}$ shows. $\\text{{{SCRIPT}}}$ {SCRIPT} ![](http://127.0.0.1:1/seen.png)"
    outputs = [{"text/html": f"<b>a table</b>{SCRIPT}"}, {"image/svg+xml": SVG}, {"application/javascript": "alert(6)"}]
    outputs.append({"image/png": base64.b64encode(picture("PNG")).decode()})
    plot = {
        "cell_type": "code",
        "source": "1",
        "outputs": [{"output_type": "display_data", "data": d} for d in outputs],
    }
    cells.insert(cells.index(answer) + 1, plot)
    return json.dumps({**notebook, "cells": [{"cell_type": "code", "source": code(double="x.twice")}, *cells]})


class Graded:
    def __init__(self, root):
        self.root, self.export, self.out = root, root / "export", root / "out"

    def grade(self, *options):
        done = autograder("grade-class", "tiny", self.export, "--out", self.out, *options, course=self.root / "course")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def rows(self, name="grades.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return {next(iter(row.values())): row for row in csv.DictReader(file)}

    def feedback(self, name):
        [path] = (self.out / "feedback").glob(f"{name.split()[0]}-*")
        return path

    def hand_in(self, name, files):
        write(self.export / folder_of(name), files)

    @contextlib.contextmanager
    def served(self):
        """On the way out it is stopped as by Ctrl-C, so that every mark is then published."""
        command = [sys.executable, "-m", "autograder", "review", self.out]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=self.root) as process:
            try:
                yield Server(process, re.search(r"http://\S+", process.stdout.readline())[0])
            finally:
                process.terminate()


class Server:
    def __init__(self, process, address):
        self.process, self.address = process, address
        self.base, self.token = address.split("/?token=")

    def marker(self, name):
        return Marker(self, name)


class Marker:
    """A browser without scripts."""

    def __init__(self, server, name):
        self.base = server.base
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
        )
        self.get(f"/?token={server.token}")
        self.post("/settings", name=name)

    def get(self, path, headers=(), data=None):
        try:
            response = self._opener.open(urllib.request.Request(self.base + path, data, dict(headers)))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            self.status, self.path, self.headers = response.status, response.url[len(self.base) :], response.headers
            self.page = html.unescape(response.read().decode(errors="replace"))
        return self.page

    def post(self, path, headers=(), **fields):
        self.get(path, headers, urllib.parse.urlencode(fields).encode())
        return self.status

    def open_answer(self, name):
        self.get(f"/mark/why/{PEOPLE.index(name) + 1}")
        self._form = self.path, dict(re.findall(r'name="(seen|answer)" value="(\w+)"', self.page)[:2])
        return self.page

    def mark(self, name=None, **fields):
        """That student's answer, or else the one that was last opened."""
        if name:
            self.open_answer(name)
        return self.post(self._form[0], **self._form[1], **fields)

    def undo(self):
        return self.post(re.search(r'action="(/undo/\d+)"', self.get("/"))[1])


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    graded = Graded(tmp_path_factory.mktemp("review"))
    course = write(graded.root / "course", COURSE)
    done = autograder("build", "tiny", course=course)
    assert done.returncode == 0, done.stderr
    handout = zipfile.ZipFile(course / "dist/tiny/handout.zip")
    sheet = handout.read("tiny/answers.md").decode()

    def answer(text):
        return replaced(sheet, "_Write your answer here._", text)

    work = {
        "Ana Ruiz": {"tiny.py": code(double="x + 2"), "answers.md": answer("By the chain rule.")},
        "Bo Chen": {"tiny.py": "\n\n" + code(double="2 + x"), "answers.md": answer("By the  chain rule.\n")},
        "Eve Stone": {"tiny.ipynb": notebook_from(handout)},
        "Ida Berg": {"tiny.py": code(square="x * ("), "answers.md": answer("![](plot.svg)"), "plot.svg": SVG},
        "Sam Lee": {"tiny.py": code(square="x + x"), "answers.md": sheet},
        "Sean O’Brien": {"tiny.py": code(), "scan.pdf": picture("PDF")},
        "Zed Blank": {"tiny.py": code(double="__import__('click') and 2 * x")},
        "Łukasz Nowak": {"tiny.py": code(), "answers.md": answer("It follows.")},
    }
    for name, files in work.items():
        graded.hand_in(name, files)
    write(graded.out, {"overrides.csv": f"student,points,comment\nSam Lee,-1,See https://example.edu/{'a' * 200}\n"})
    graded.grade()
    return graded


@pytest.fixture
def graded(original, tmp_path):
    return Graded(shutil.copytree(original.root, tmp_path / "copy"))


@pytest.fixture
def new_tab(page):
    """Makes a browser for one more marker. A script error, a request elsewhere or an `alert` fails the test."""
    problems = []

    def opened(server, **options):
        tab = page.context.browser.new_page(**options)
        tab.on("pageerror", problems.append)
        tab.on("dialog", lambda dialog: dialog.type == "alert" and (problems.append(dialog.message), dialog.dismiss()))
        tab.on(
            "request", lambda request: request.url.startswith((server.base, "data:")) or problems.append(request.url)
        )
        tab.goto(server.address)
        return tab

    yield opened
    assert not problems


@pytest.fixture
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    return wait
