"""Writes master notebooks, and students' notebooks from a handout."""

import copy
import json
import textwrap
import zipfile


def cell(kind, source, output=None, **metadata):
    entry = {"cell_type": kind, "source": textwrap.dedent(source).strip("\n"), "metadata": metadata}
    if kind == "code":
        result = {"output_type": "execute_result", "data": {"text/plain": output}, "metadata": {}, "execution_count": 1}
        entry |= {"outputs": [] if output is None else [result], "execution_count": None}
    return entry


def code(source, output=None, **metadata):
    return cell("code", source, output, **metadata)


def text(source):
    return cell("markdown", source)


def raw(source):
    return cell("raw", source)


def notebook(*cells):
    numbered = [entry | {"id": f"c{number}"} for number, entry in enumerate(cells, 1)]
    return {"cells": numbered, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}


def question(config, solution, *tests):
    """The cells of an Otter question. Its solution is the fourth, and its tests start at the seventh."""
    cells = [raw(f"# BEGIN QUESTION\n{config}"), text(f"Answer this: {config.splitlines()[0]}")]
    cells += [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    cells += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS")] if tests else []
    return [*cells, raw("# END QUESTION")]


def graded(kind, source, name, **flags):
    return cell(kind, source, nbgrader={"grade_id": name, "schema_version": 3, **flags})


def answer(name, source):
    return graded("code", source, name, solution=True)


def autograded(name, points, source):
    return graded("code", source, name, grade=True, locked=True, points=points)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def handout_of(course, name):
    """The handout's files, and its notebook."""
    with zipfile.ZipFile(course / "dist" / name / "handout.zip") as archive:
        files = {member.partition("/")[2]: archive.read(member) for member in archive.namelist()}
    [students] = [json.loads(data) for file, data in files.items() if file.endswith(".ipynb")]
    for entry in students["cells"]:
        entry["source"] = "".join(entry["source"])
    return files, students


def filled(handout, answers, without=lambda entry: False):
    """A student's notebook. `answers` gives the new source of each cell that starts with its key."""
    work = copy.deepcopy(handout)
    for start, source in answers.items():
        next(entry for entry in work["cells"] if entry["source"].startswith(start))["source"] = source
    work["cells"] = [entry for entry in work["cells"] if not without(entry)]
    return work


def scores(result):
    return {name: result.question_score(name)[0] for name in result.questions}


def messages(result):
    return "\n".join(f"{entry.message} {entry.hint}" for entry in result.checks)
