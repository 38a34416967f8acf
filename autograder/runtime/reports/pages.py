"""The report as a self-contained page that is safe to send to the student once grades are published."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec.structs import replace

from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.source import Cell
from autograder.runtime.reports.causes import causes, explanation, question_remark
from autograder.runtime.reports.listings import excerpt_for, quoted
from autograder.runtime.reports.summary import Marking, question_scores, signed, where_points_went
from autograder.runtime.text import data_uri, points


@cache
def templates(*more_folders: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*more_folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # which takes longer than it saves
    )
    environment.filters.update(points=points, signed=signed, png=data_uri, with_code=_with_code)
    environment.globals.update(explanation=explanation, question_remark=question_remark, quoted=quoted)
    return environment


def feedback_page(result: Result, student: str = "", cells: Sequence[Cell] = (), marking: Marking | None = None) -> str:
    """`cells` are the student's code, from which each failure's part is shown."""
    marking = marking or Marking()
    explained = replace(result, checks=list(filter(_is_explained, result.checks)))
    found = [] if marking.old_feedback else causes(explained)
    questions = question_scores(result, marking)
    page = templates().get_template("feedback.html")
    return page.render(
        result=result,
        student=student,
        marking=marking,
        score=result.score if marking.score is None else marking.score,
        waiting=any(question.score is None for question in questions),
        summary=where_points_went(result, marking),
        causes=found,
        told={cause.entries[0].check.id for cause in found},
        illustrated={entry.check.id for cause in found for entry in cause.entries},
        questions=questions,
        is_explained=_is_explained,
        excerpt_for=partial(excerpt_for, cells=cells),
    )


def _with_code(text: str) -> Markup:
    """Messages put code between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def _is_explained(entry: CheckResult) -> bool:
    """As on Gradescope after publication. Of a check that stays hidden, a page has the title, points and any figure."""
    return entry.check.visibility != "hidden"
