"""Finds what a student wrote for a hand-marked question: in a notebook, in answers.md, or in attached files.

Blank answers are marked all at once, so an answer counts as blank only if nothing else that was handed in could be it.
"""

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import unquote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.work.files import DOCUMENTS, PICTURES, File, digest_of
from autograder.classroom.work.notebook import NotebookCell, joined, read_notebook
from autograder.course import answer_sheet
from autograder.runtime.model.config import Config, Question
from autograder.runtime.text import bare_words, decode

BLANK = "blank"  # the digest of every answer with nothing in it

_OTTER_BEGIN, _OTTER_END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
_OUR_HEADING = re.compile(r"^### Your answer: .* marked by hand\)$", re.M)
# What our handout, Otter's and nbgrader's leave where an answer goes.
_PLACEHOLDERS = (
    answer_sheet.PLACEHOLDER,
    answer_sheet.CELL_ADVICE,
    "_Type your answer here, replacing this text._",
    "YOUR ANSWER HERE",
)
_EMPTY_CODE = re.compile(r"(\s|\.\.\.|# YOUR CODE HERE|raise NotImplementedError\(\))*")
_NOT_AN_ANSWER = re.compile(r"(^|/)(figures/|README\.md$|older_\d+_)")  # the handout's, or an upload since replaced
_MAX_ATTACHED = 20
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]*(.*)")


class Answer(Struct, frozen=True):
    digest: str = BLANK  # the same for answers that read the same
    cells: list[NotebookCell] = []  # a section of answers.md is one Markdown cell
    attached: list[File] = []
    places: list[str] = []  # where it was found, in words that name no student
    is_astray: bool = False  # their notebook has lost its place for the answer, which may be anywhere in it


def find_answers(config: Config, files: list[File], contents: dict[str, bytes], graded: list[str]) -> dict[str, Answer]:
    """By question."""
    if not config.hand_marked:
        return {}
    parsed = {file: read_notebook(contents[file.name]) for file in files if ".ipynb" in file.name.lower()}
    notebooks = {file: cells for file, cells in parsed.items() if cells is not None}
    sheets = [_sections(decode(contents[file.name]), config) for file in files if _is_sheet(file)]
    answers = {}
    for name in config.hand_marked:
        found = {file: _in_notebook(cells, name, config) for file, cells in notebooks.items()}
        written = {file: cells for file, cells in found.items() if cells}
        # A draft beside the graded notebook is not the answer.
        chosen = [cells for file, cells in written.items() if file.name in graded] or list(written.values())
        sections = list(dict.fromkeys(filter(None, (sheet.get(name, sheet.get("")) for sheet in sheets))))
        cells = [cell for cells in chosen for cell in cells] + [NotebookCell("markdown", text) for text in sections]
        text = "\n".join(cell.text for cell in cells)
        attached = _attached(files, name, config, text, is_written=bool(cells))
        lost = [] if cells else [file for file in files if file.suffix == ".ipynb" and found.get(file) is None]
        places = ["the notebook"] * bool(chosen) + [answer_sheet.FILE] * bool(sections)
        digest = _digest(cells, [*attached, *lost, *_pictures_in(text, files)])
        answers[name] = Answer(digest, cells, attached, places, is_astray=bool(lost))
    return answers


def picture_named(link: str, files: list[File]) -> File | None:
    """The picture that a link in Markdown means. Platforms flatten folders, so its own name is enough."""
    path = posixpath.normpath(unquote(link).replace("\\", "/")).lower()
    pictures = [file for file in files if file.suffix in PICTURES]
    exact = [file for file in pictures if f"/{file.name.lower()}".endswith(f"/{path}")]
    alike = [file for file in pictures if posixpath.basename(file.name).lower() == posixpath.basename(path)]
    return next(iter(exact or alike), None)


def _in_notebook(cells: list[NotebookCell], name: str, config: Config) -> list[NotebookCell] | None:
    """None if the notebook has no place for the answer."""
    question = config.questions[name]
    found = {number: cell for number, cell in enumerate(cells) if _is_marked(cell, name, question)}
    for block in _blocks(cells, answer_sheet.begin_comment(name), answer_sheet.END_COMMENT):
        found |= block
    for number in [number for number, cell in found.items() if _nbgrader(cell).get("task")]:
        del found[number]  # it only asks
        if not found:  # in nbgrader's own handout, students add cells below it
            found = dict(takewhile(lambda entry: not _nbgrader(entry[1]), list(enumerate(cells))[number + 1 :]))
    if found and question.given_lines:
        found |= _added_below(cells, max(found), question)
    if not found:
        found = _in_otter_block(cells, name, config)
    if not found:
        return None
    tidied = [_without_placeholders(found[number]) for number in sorted(found)]
    written = [cell for cell in tidied if not _is_empty(cell)]
    return [] if all(_is_given(cell, question) for cell in written) else written


def _added_below(cells: list[NotebookCell], number: int, question: Question) -> dict[int, NotebookCell]:
    """Students also answer in a new cell, and leave the prompt as it was."""

    def is_added(entry: tuple[int, NotebookCell]) -> bool:
        cell = entry[1]
        is_handouts = cell.metadata.get("tags") or _nbgrader(cell) or (cell.text.strip() and _is_given(cell, question))
        return cell.cell_type != "code" and not is_handouts and "<!--" not in cell.text

    return dict(takewhile(is_added, list(enumerate(cells))[number + 1 :]))


def _is_given(cell: NotebookCell, question: Question) -> bool:
    lines = {line.strip() for line in cell.text.split("\n")} - {""}
    return not cell.outputs and not cell.attachments and lines <= set(question.given_lines)


def _is_marked(cell: NotebookCell, name: str, question: Question) -> bool:
    tags = cell.metadata.get("tags")
    is_tagged = isinstance(tags, list) and answer_sheet.tag(name) in tags
    return is_tagged or _nbgrader(cell).get("grade_id") in [name, *question.answer_cells]


def _nbgrader(cell: NotebookCell) -> dict[str, object]:
    metadata = cell.metadata.get("nbgrader")
    return metadata if isinstance(metadata, dict) else {}


def _in_otter_block(cells: list[NotebookCell], name: str, config: Config) -> dict[int, NotebookCell]:
    """Otter's handouts do not name their questions, so they are known by their prompts, or else by their order."""
    blocks = list(_blocks(cells, _OTTER_BEGIN, _OTTER_END))
    prompts = [bare_words(prompt) for prompt in config.questions[name].answer_cells]
    texts = [bare_words(" ".join(cell.text for cell in block.values())) for block in blocks]
    matching = [block for block, text in zip(blocks, texts) if any(prompt in text for prompt in prompts)]
    if len(matching) == 1:
        return matching[0]
    return blocks[list(config.hand_marked).index(name)] if len(blocks) == len(config.hand_marked) else {}


def _blocks(cells: list[NotebookCell], begin: str, end: str) -> Iterator[dict[int, NotebookCell]]:
    """The cells, by number, from each comment `begin` to the next `end`. One cell may end a block and begin another."""
    block: dict[int, NotebookCell] | None = None
    for number, cell in enumerate(cells):
        for piece in re.split(f"({re.escape(begin)}|{re.escape(end)})", cell.text):
            if piece in (begin, end):
                if block is not None:
                    yield block
                block = {} if piece == begin else None
            elif block is not None:
                block[number] = replace(cell, source=piece)
    if block is not None:
        yield block


def _without_placeholders(cell: NotebookCell) -> NotebookCell:
    text = _OUR_HEADING.sub("", cell.text)
    for placeholder in _PLACEHOLDERS:
        text = text.replace(placeholder, "")
    return replace(cell, source=text.strip("\n"), metadata={})


def _is_empty(cell: NotebookCell) -> bool:
    return bool(_EMPTY_CODE.fullmatch(cell.text)) if cell.cell_type == "code" else not cell.text.strip()


def _is_sheet(file: File) -> bool:
    """Browsers and mail turn answers.md into "answers (1).md" or answers.md.txt. Older uploads do not count."""
    name = posixpath.basename(file.name).lower()
    return "answer" in name and file.suffix in (".md", ".txt") and not name.startswith("older_")


def _sections(text: str, config: Config) -> dict[str, str]:
    """By question. Under "" is text that may answer any question whose heading the student removed."""
    headings = {
        bare_words(spelling): name
        for name, question in config.hand_marked.items()
        for spelling in (name, question.title or name, f"{name} {question.title}")
    }
    lines: dict[str, list[str]] = {}
    current, is_fenced = "", False
    for line in text.split("\n"):
        is_fenced ^= line.lstrip().startswith("```")
        heading = _HEADING.match(line)
        title = heading[1] if heading else ""
        name = headings.get(bare_words(title)) or headings.get(bare_words(title.partition(":")[0]))
        # A fence that was never closed must not swallow the handout's next heading.
        if name and name not in lines and (not is_fenced or line.startswith("## ")):
            current, is_fenced = name, False
            lines[name] = []
        else:
            lines.setdefault(current, []).append(line)
    handout = set(answer_sheet.sheet(config).split("\n")) - {""}
    sections = {name: [line for line in own if line not in handout] for name, own in lines.items()}
    texts = {name: "\n".join(own).replace(answer_sheet.PLACEHOLDER, "").strip() for name, own in sections.items()}
    return texts | {"": "\n\n".join(filter(None, texts.values()))}


def _attached(files: list[File], name: str, config: Config, text: str, is_written: bool) -> list[File]:
    def is_named_for(file: File, question: str) -> bool:
        return f" {bare_words(question)} " in f" {bare_words(posixpath.basename(file.name))} "

    def could_be_it(file: File) -> bool:
        if is_named_for(file, name):
            return True
        if any(is_named_for(file, other) for other in config.hand_marked):
            return False
        return file.suffix in DOCUMENTS or not (is_written or _NOT_AN_ANSWER.search(file.name))

    shown = _pictures_in(text, files)
    candidates = [
        file for file in files if file.suffix in (*PICTURES, *DOCUMENTS, ".tex", ".md") and not _is_sheet(file)
    ]
    return [file for file in candidates if file not in shown and could_be_it(file)][:_MAX_ATTACHED]


def _pictures_in(text: str, files: list[File]) -> list[File]:
    links = re.findall(r"\]\(<?([^)>\"\n]{1,300})|src=[\"']([^\"'\n]{1,300})", text)
    return list(filter(None, (picture_named("".join(link).strip(), files) for link in links[:200])))


def _digest(cells: list[NotebookCell], files: list[File]) -> str:
    if not cells and not files:
        return BLANK
    read = [
        (cell.text.split(), cell.attachments or {}, [(joined(out.text), out.data, out.evalue) for out in cell.outputs])
        for cell in cells
    ]
    return digest_of(msgspec.json.encode([read, [file.digest for file in files]]))
