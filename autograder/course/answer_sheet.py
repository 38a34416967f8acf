"""Where the handout has students write what a person marks: cells in the notebook, and answers.md."""

from typing import NamedTuple

from autograder.runtime.model.config import Config, Question
from autograder.runtime.text import points

FILE = "answers.md"
PLACEHOLDER = "_Write your answer here._"
END_COMMENT = "<!-- END ANSWER -->"
CELL_ADVICE = (
    "Write in the cell below, in Markdown with `$maths$`. You can add cells before the line, and their plots count too."
)
_SHEET_ADVICE = """\
A person marks these questions. Write under each heading, in Markdown with `$maths$`, and keep the headings as they are.
Submit this file with your code, and with any picture that it shows.{notebook}
To answer on paper, submit a PDF named for the question, such as `{example}.pdf`."""


class NotebookCell(NamedTuple):
    kind: str
    source: str
    tags: tuple[str, ...] = ()


def tag(question_id: str) -> str:
    """Marks a notebook cell as (part of) the question's answer."""
    return f"answer:{question_id}"


def begin_comment(question_id: str) -> str:
    return f"<!-- BEGIN ANSWER {question_id} -->"


def answer_cells(question_id: str, question: Question) -> list[NotebookCell]:
    """The comments take in cells that a student adds, and outlive an editor that drops the tag."""
    heading = f"### Your answer: {question.title or question_id} ({points(question.hand_marked)} marked by hand)"
    return [
        NotebookCell("markdown", f"{begin_comment(question_id)}\n{heading}\n\n{CELL_ADVICE}"),
        NotebookCell("markdown", PLACEHOLDER, (tag(question_id),)),
        NotebookCell("markdown", f"{END_COMMENT}\n\n---"),
    ]


def sheet(config: Config, has_notebook: bool = True) -> str:
    """answers.md, for an assignment that has something to mark by hand."""
    notebook = " If you answer in the notebook, you do not need it." if has_notebook else ""
    advice = _SHEET_ADVICE.format(example=next(iter(config.hand_marked)), notebook=notebook)
    parts = [f"# Written answers: {config.title}", advice]
    for question_id, question in config.hand_marked.items():
        parts += [f"## {question_id}: {question.title}" if question.title else f"## {question_id}", PLACEHOLDER]
    return "\n\n".join(parts) + "\n"
