"""The stub as a notebook: each question's part of the write-up, then its code, then a cell that checks it."""

import ast
import textwrap
from collections.abc import Collection
from typing import Any

from autograder.build.outputs.class_cells import cut_shared_classes
from autograder.course.answer_sheet import NotebookCell, answer_cells
from autograder.course.solution import bound_names
from autograder.runtime.loading.statements import is_main_guard
from autograder.runtime.model.config import Config

_SETUP = """\
# Run this cell first. In Colab it asks for handout.zip, which holds the checks and the data.
import os
import sys

if "google.colab" in sys.modules and not os.path.exists("check.py"):
    import subprocess
    import zipfile

    from google.colab import files

    if not os.path.exists("{name}/check.py"):  # it is still there after a restart
        print("Choose handout.zip:")
        for upload in filter(zipfile.is_zipfile, files.upload()):
            zipfile.ZipFile(upload).extractall()
    if not os.path.exists("{name}/check.py"):
        raise FileNotFoundError("This assignment's handout.zip was not uploaded. Run this cell again to choose it.")
    os.chdir("{name}")
    sys.path.insert(0, os.getcwd())
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "-r", "requirements.txt"], check=True)

sys.path.insert(0, os.path.abspath(".autograder"))
from autograder import check"""


def setup_cell(name: str) -> str:
    return _SETUP.format(name=name)


def own_cells(name: str, config: Config, stub: str) -> list[str]:
    """The source of every code cell."""
    return [cell.source for cell in _cells(name, config, stub, "", ()) if cell.kind == "code"]


def notebook(name: str, config: Config, stub: str, writeup: str, unchecked: Collection[str] = ()) -> str:
    """`unchecked` are the questions that only a person marks."""
    import nbformat

    new: dict[str, Any] = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    cells = [
        new[kind](source, id=f"cell-{number}", metadata={"tags": list(tags)} if tags else {})
        for number, (kind, source, tags) in enumerate(_cells(name, config, stub, writeup, unchecked))
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))


def _cells(name: str, config: Config, stub: str, writeup: str, unchecked: Collection[str]) -> list[NotebookCell]:
    stub, method_cells = cut_shared_classes(stub, config)
    sections, blocks = _sections(writeup), _blocks(stub)
    cells = [NotebookCell("markdown", section) for section in sections[:1]]
    cells.append(NotebookCell("code", setup_cell(name)))
    del sections[:1]
    for question_id, question in config.questions.items():
        headings = [section.partition("\n")[0].lower() for section in sections]
        wanted = (question.title or question_id).lower()
        matches = sorted((len(heading), number) for number, heading in enumerate(headings) if wanted in heading)
        roots = {definition.partition(".")[0] for definition in question.defines}
        # Code keeps the file's order, so each question takes everything up to its last definition.
        takes_all = not roots and question_id not in unchecked
        own = [number for number, (names, _) in enumerate(blocks) if roots & names or (names and takes_all)]
        last = max(own, default=-1)
        count = matches[0][1] + 1 if matches else 0
        cells += [NotebookCell("markdown", section) for section in sections[:count]]
        reminder = f"# Write this question's code in {', '.join(sorted(roots))} above, and run that cell again first.\n"
        sources = [source for _, source in blocks[: last + 1]] + method_cells.get(question_id, [])
        cells += [NotebookCell("code", source) for source in sources]
        if question_id not in unchecked:
            cells.append(NotebookCell("code", f'{reminder if roots and not sources else ""}check("{question_id}")'))
        if question.hand_marked:
            cells += answer_cells(question_id, question)
        del sections[:count], blocks[: last + 1]
    cells += [NotebookCell("markdown", section) for section in sections]
    cells += [NotebookCell("code", source) for _, source in blocks]
    return [cell._replace(source=cell.source.strip("\n")) for cell in cells if cell.source.strip()]


def _sections(writeup: str) -> list[str]:
    sections, is_fenced = [""], False
    for line in writeup.splitlines(keepends=True):
        is_fenced ^= line.startswith("```")
        if line.startswith("## ") and not is_fenced:
            sections.append("")
        sections[-1] += line
    return sections


def _blocks(stub: str) -> list[tuple[set[str], str]]:
    """The stub cut after each function or class, with the names that each piece binds."""
    lines, body = stub.split("\n"), ast.parse(stub).body
    blocks: list[tuple[set[str], str]] = []
    start, names = 0, set()
    for node, following in zip(body, [*body[1:], None]):
        if is_main_guard(node):
            blocks.append((set(), textwrap.dedent("\n".join(lines[node.lineno : node.end_lineno]))))
            start = node.end_lineno or start
            continue
        names.update(bound_names(node))
        if not following or any(
            isinstance(n, (ast.FunctionDef, ast.ClassDef)) or is_main_guard(n) for n in (node, following)
        ):
            blocks.append((names, "\n".join(lines[start : node.end_lineno])))
            start, names = node.end_lineno or start, set()
    return [*blocks, (set(), "\n".join(lines[start:]))]
