"""Finding a written answer, however it was handed in, and showing it safely."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.classroom.work.answers import BLANK, find_answers
from autograder.classroom.work.files import listed
from autograder.classroom.work.markup import markdown
from autograder.course import answer_sheet
from autograder.runtime.model.config import Config, Question

CONFIG = Config(
    "Tiny",
    "tiny",
    {
        "why": Question("Why it works", hand_marked=5, answer_cells=["cell-17", "Explain the gradient."]),
        "plot": Question(hand_marked=2),
    },
)
SHEET = answer_sheet.sheet(CONFIG)
ANSWERED = SHEET.replace(answer_sheet.PLACEHOLDER, "Because.", 1)
BEGIN, ANSWER, END = (cell.source for cell in answer_sheet.answer_cells("why", CONFIG.questions["why"]))


def answers(files, graded=()):
    contents = {name: data if isinstance(data, bytes) else data.encode() for name, data in files.items()}
    return find_answers(CONFIG, listed(contents, []), contents, list(graded))


def notebook(*cells):
    cells = [{"source": cell} if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", **cell} for cell in cells]})


@pytest.mark.parametrize(
    "files",
    [
        {"answers.md": ANSWERED},
        {"hw/Answers (1).md.txt": ANSWERED.replace("\n", "\r\n").encode("utf-8-sig")},
        {"answers.md": ANSWERED.encode("utf-16")},
        {"answers.md": "## why: in my own words\nBecause."},
        {"answers.md": "### WHY IT WORKS ###\nBecause.\n#Plot\n"},
        {"answers.md": ANSWERED, "older_3_answers.md": "## why\nA draft.", "README.md": "## Why it works\nExplain."},
        {"tiny.ipynb": notebook(BEGIN, "Because.", END, "Not this.")},
        {"tiny.ipynb": notebook(BEGIN, ANSWER, "Because.", END)},
        {"tiny.ipynb": notebook(f"{BEGIN}\nBecause.", ANSWER, END)},
        {"tiny.ipynb": notebook({"source": ["Because."], "metadata": {"tags": ["answer:why"]}}, "Not this.")},
        {"tiny.ipynb": notebook({"source": "Because.", "metadata": {"nbgrader": {"grade_id": "cell-17"}}})},
        {"tiny.ipynb": notebook(BEGIN, "Because.", END), "draft.ipynb": notebook(BEGIN, "A draft.", END)},
        {"tiny.ipynb": notebook(BEGIN, ANSWER, END), "answers.md": ANSWERED},
    ],
)
def test_an_answer_is_the_same_wherever_and_however_it_was_saved(files):
    found = answers(files, graded=["tiny.ipynb"])["why"]
    assert [cell.text.strip() for cell in found.cells] == ["Because."]
    assert found.digest == answers({"answers.md": ANSWERED})["why"].digest != BLANK


def test_an_otter_block_is_known_by_its_prompt():
    other = ["<!-- BEGIN QUESTION -->\nSomething else.", "Not this."]
    own = ["<!-- END QUESTION -->\n\n<!-- BEGIN QUESTION -->\n**Explain the gradient.**", "Because."]
    found = answers({"tiny.ipynb": notebook(*other, *own, "<!-- END QUESTION -->\nNor this.")})["why"]
    assert [cell.text for cell in found.cells] == ["**Explain the gradient.**", "Because."]


@pytest.mark.parametrize(
    ("files", "is_blank"),
    [
        ({"tiny.py": "", "answers.md": SHEET, "tiny.ipynb": notebook(BEGIN, ANSWER, END)}, True),
        ({"answers.md": SHEET, "plot.pdf": "%PDF", "figures/given.png": "png"}, True),
        ({"answers.md": SHEET, "scan.pdf": "%PDF"}, False),
        ({"tiny.py": "", "IMG_1.JPG": "jpeg"}, False),
        ({"tiny.py": "", "essay.docx": "PK"}, False),
        ({"tiny.py": "", "derivation.md": "Because."}, False),
        ({"answers.md": "Because, under no heading."}, False),
        ({"tiny.ipynb": notebook("Because, in a cell of my own.")}, False),
    ],
)
def test_an_answer_is_blank_only_if_nothing_could_be_it(files, is_blank):
    assert (answers(files)["why"].digest == BLANK) == is_blank


def test_the_same_words_with_another_picture_are_another_answer():
    text = "## why\n![](figs/my%20plot.png)"
    assert len({answers({"answers.md": text, "my plot.png": content})["why"].digest for content in "ab"}) == 2


PIECES = [
    "<script>",
    "</script>",
    "<img src=x onerror=a>",
    "<svg onload=a>",
    "<iframe>",
    "<style>",
    "<math>",
    "$",
    "$$",
]
PIECES += [r"\text{", "}", r"\href{javascript:a}{b}", "[a](javascript:a)", "![](//far/a.png)", "\n\n", "`", "<!--", '"']
PIECES += ["## why\n", "```\n", BEGIN, END, "\ud800", r"\begin{aligned}", r"\(", r"\)"]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_and_shown_with_nothing_that_runs_or_fetches(text):
    answers({"answers.md": text.encode(errors="replace"), "tiny.ipynb": notebook(text, text)})
    shown = markdown(text, lambda link: None)
    assert not re.search(r"<(script|svg|iframe|style)|<[^>]* (on\w+|src|href|style)=", shown)
