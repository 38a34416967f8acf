"""The write-up as one page that needs no network: pictures inlined, and maths as MathML."""

import html
import mimetypes
import re
from typing import Any, NamedTuple

from autograder.course.assignment import Assignment, read_text
from autograder.runtime.model.config import Config
from autograder.runtime.text import data_uri

_IMAGE = re.compile(r"(!\[[^\]]*\]\(|<img[^>]*?src=\")(?!\w+:)([^)\s\"]+)")


class Section(NamedTuple):
    heading: str  # HTML, as is the body
    body: str
    anchor: str
    question: str  # the name that check.py knows it by, if it is a question's


def markdown(assignment: Assignment) -> str:
    """The write-up with its pictures inlined, so that a notebook which travels alone still shows them."""
    path = assignment.public / "README.md"
    text = read_text(path) if path.is_file() else f"# {assignment.config.title}\n"

    def inline(found: re.Match[str]) -> str:
        picture = assignment.published_files.get(found[2].removeprefix("./"))
        if not picture:
            line = text.count("\n", 0, found.start()) + 1
            raise assignment.error(path, line, f"there is no picture {found[2]} in the assignment's folder.")
        return found[1] + data_uri(picture.read_bytes(), mimetypes.guess_type(picture)[0])

    return _IMAGE.sub(inline, text)


def page(assignment: Assignment) -> str:
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    from autograder.runtime.reports.pages import templates

    text = markdown(assignment)

    def maths(latex: str, options: dict[str, Any]) -> str:
        try:
            return _spaced(convert(latex, display="block" if options["display_mode"] else "inline"))
        except Exception as error:
            line = text.count("\n", 0, max(text.find(latex), 0)) + 1
            message = f"this maths cannot be rendered ({type(error).__name__}): {latex}"
            raise assignment.error(assignment.public / "README.md", line, message) from None

    parser = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=maths, double_inline=True, allow_space=False)
    parser.validateLink = lambda url: True  # type: ignore[method-assign]  # the author's own, inlined SVG included
    body = parser.render(text).replace("<table>", '<div class="wide"><table>').replace("</table>", "</table></div>")
    introduction, *parts = re.split(r"^<h2>(.*)</h2>$", body, flags=re.M)
    sections = _sections(parts[::2], parts[1::2], assignment.config)
    template = templates().get_template("writeup.html")
    return template.render(title=assignment.config.title, introduction=introduction, sections=sections)


def _sections(headings: list[str], bodies: list[str], config: Config) -> list[Section]:
    texts = [html.unescape(re.sub(r"<[^>]*>", "", heading)).lower() for heading in headings]
    questions = {}
    for name, question in config.questions.items():
        # As in the notebook, a question's section is the one with the shortest heading that holds its title.
        if matching := [number for number, text in enumerate(texts) if (question.title or name).lower() in text]:
            questions[min(matching, key=lambda number: len(texts[number]))] = name
    sections: list[Section] = []
    for number, (heading, body) in enumerate(zip(headings, bodies)):
        anchor = re.sub(r"[^\w-]", "", texts[number].replace(" ", "-"))  # GitHub's, so that README.md's links work
        if any(section.anchor == anchor for section in sections):
            anchor += f"-{number}"
        sections.append(Section(heading, body, anchor, questions.get(number, "")))
    return sections


def _spaced(mathml: str) -> str:
    """Spacing that TeX gives and browsers do not: after `log`, and none after the minus of a negative number."""
    mathml = re.sub(
        r"<mi>(log|ln|exp|tanh|sin|cos)</mi>(?=<m[is])", r'<mo lspace="0.17em" rspace="0.17em">\1</mo>', mathml
    )
    return re.sub(r">(&#x000(?:28|2C|3D|5B);)</mo><mo>(?=&#x02212;)", r'>\1</mo><mo lspace="0" rspace="0">', mathml)
