"""The report as a self-contained page that is safe to send to the student."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.runtime.model.result import Result
from autograder.runtime.reports.causes import causes, explanation, headline, question_remark, visible_part
from autograder.runtime.text import data_uri, points


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(points=points, png=data_uri)
    environment.globals.update(explanation=explanation, headline=headline, question_remark=question_remark)
    return environment


def feedback_page(result: Result, student: str = "") -> str:
    """Of a hidden check it shows the title, the points and any figure, but no inputs or expected values."""
    page = templates().get_template("feedback.html")
    return page.render(result=result, student=student, causes=causes(visible_part(result)))
