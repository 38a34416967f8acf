"""Finds the student's work among the files that they submitted."""

import codecs
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import msgspec

from autograder.grading.archive import Archive, Member, on_disk
from autograder.grading.bundle import Bundle
from autograder.grading.files import FileReader, Unreadable
from autograder.protocol.messages import Cell, Swap
from autograder.text import decode, listing

MAX_CODE_MB = 2
_MAX_TEXT = 5 * MAX_CODE_MB * 2**20  # bytes: over that limit in any encoding
_CODE_SUFFIXES = (".py", ".ipynb", ".txt", ".json")  # mail and browsers add the last two
_DEFINITION = re.compile(
    r"^[ \t]*(?:def|class)[ \t]+(\w+).*(?:\n(?![ \t]*def )(?:[ \t#)].*)?)*|^(\w+)[ \t]*[:=].*", re.M
)
_WRITTEN = re.compile(r"\s*%%(?:write)?file[ \t]+(\w+\.py)[ \t]*\n(.*)", re.S)
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-\d+)?\.py(\.txt)?$", re.I)  # from a browser or Canvas
_OWN_WORK = 3  # where a rank counts the definitions that the file itself finishes
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run)[ \t]+([\w.]+?)(?:\.py)?(?![\w.])", re.M)


@dataclass(frozen=True)
class Submission:
    cells: list[Cell] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # the others: helper modules and data
    folder: str = "."  # where the main file is among them
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # why there is nothing to grade
    swaps: list[Swap] = field(default_factory=list)

    @classmethod
    def of_source(cls, source: str, bundle: Bundle) -> "Submission":
        return cls([Cell(f"{bundle.config.module}.py", source)])


class _NotebookCell(msgspec.Struct):
    cell_type: str = "code"
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):  # outputs and metadata are skipped unread
    cells: list[_NotebookCell]


def read_submission(path: Path, bundle: Bundle) -> Submission:
    """From a file, a folder or a zip. Never raises for what was handed in: that becomes the submission's `problem`."""
    archive = Archive(path)
    try:
        if not path.is_dir():
            return read_members(archive, [on_disk(path.name.lstrip("."), str(path))], bundle)
        # A sub-folder that cannot be listed is not the work.
        return read_members(archive, (m for m in archive.members() if not os.path.isdir(m.source)), bundle)
    except OSError as error:
        return Submission(problem=f"{path.name} cannot be read: {error.strerror}.")


def read_members(archive: Archive, members: Iterable[Member], bundle: Bundle) -> Submission:
    """From those of the archive's files that are one student's."""
    data_files = [name for name in bundle.public.provided if not name.endswith(".py")]
    reader = FileReader(bundle.config.limits.submission_mb, data_files)
    try:
        reader.read(archive, members)
        del reader.notes[5:]
        submission = _choose(reader.files, reader.notes, bundle)
    except Unreadable as problem:
        return Submission(problem=" ".join([*reader.notes[:5], str(problem)]))
    for name, (original, size) in reader.copies.items():
        submission.files[name] = bundle.provided_files[original]
        if size != len(submission.files[name]):
            submission.notes.append(f"The handout's {original} was used in place of yours.")
    return submission


def _choose(files: dict[str, bytes], notes: list[str], bundle: Bundle) -> Submission:
    module, code = bundle.config.module, {}
    for name, data in files.items():
        if (len(files) == 1 or name.lower().endswith(_CODE_SUFFIXES)) and _base(name) not in bundle.public.provided:
            try:
                code[name] = _cells(name, data)
            except Unreadable as problem:
                if len(files) == 1 or name.lower().endswith((".py", ".ipynb")):
                    notes.append(str(problem))
    texts = {name: "\n".join(cell.text for cell in cells) for name, cells in code.items()}
    ranks = _rank(texts, bundle) if len(texts) > 1 else {name: (1,) for name in texts if texts[name].strip()}
    if not ranks:
        seen = (
            f"None of the files ({listing(list(files)[:8])}) holds"
            if files
            else "The submission is empty: it has none of"
        )
        raise Unreadable(f"{seen} the assignment's code. Submit {module}.py or {module}.ipynb.")
    main = max(sorted(ranks), key=lambda name: ranks[name])
    rivals = [name for name in ranks if name != main and ranks[name][_OWN_WORK]]
    if rivals:
        notes.append(f"Graded {main}, the most complete of your files, rather than {listing(rivals[:3])}.")
    elif _base(main) not in (f"{module}.py", f"{module}.ipynb"):
        notes.append(f"Graded {main} as {module}.py.")
    others = {name: data for name, data in files.items() if name != main and not name.lower().endswith(".ipynb")}
    folder = PurePosixPath(main).parent
    # Helper modules go by the names that code imports them by.
    written = {str(folder / found[1]): found[2].encode() for cell in code[main] if (found := _WRITTEN.match(cell.text))}
    renamed = {_COPY_SUFFIX.sub(".py", name): data for name, data in others.items()}
    return Submission(code[main], renamed | written | others, str(folder), notes)


def _rank(texts: dict[str, str], bundle: Bundle) -> dict[str, tuple[int, ...]]:
    """Files that could be the main one, by how many definitions they and their helpers finish, and then by name."""
    module, boilerplate = bundle.config.module.lower(), set(bundle.public.boilerplate)
    wanted = {part for q in bundle.config.questions.values() for name in q.defines for part in name.split(".")}
    wanted.update(bundle.public.entry_points)
    defined: dict[str, set[str]] = {}
    finished: dict[str, set[str]] = {}
    for name, text in texts.items():
        blocks = [
            (found[1] or found[2], found[0]) for found in _DEFINITION.finditer(text) if (found[1] or found[2]) in wanted
        ]
        defined[name] = {definition for definition, _ in blocks}
        finished[name] = {
            definition
            for definition, block in blocks
            if any(line not in boilerplate and line[:1] not in "#" for line in map(str.strip, block.split("\n")))
        }
    helpers = {}
    for name, text in texts.items():
        paths = {str(PurePosixPath(name).parent / f"{dotted.replace('.', '/')}.py") for dotted in _IMPORT.findall(text)}
        # A script that only tries out the main module is not the work.
        helpers[name] = {
            path for path in paths & texts.keys() if path != name and _base(path).lower() != f"{module}.py"
        }
    ranks: dict[str, tuple[int, ...]] = {}
    for name in texts:
        stem = _base(name).lower()
        is_named = re.sub(r"[ -]", "_", stem).startswith(module)
        done = finished[name].union(*(finished[helper] for helper in helpers[name]))
        if done or defined[name]:
            copy_number = int((re.findall(r"\d{1,6}", stem) or [0])[-1])
            is_exact = stem.partition(".")[0] == module
            ranks[name] = (
                len(done),
                is_exact,
                is_named,
                len(finished[name]),
                -name.count("/"),
                copy_number,
                stem.endswith(".py"),
            )
    for helper in helpers[max(sorted(ranks), key=lambda name: ranks[name])] if ranks else ():
        ranks.pop(helper, None)
    return ranks


def _cells(name: str, data: bytes) -> list[Cell]:
    # As text, a notebook's large outputs could take four times the memory.
    text, place = decode(data[:_MAX_TEXT]), _base(name)
    if name.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"', text):
        try:
            whole = data.removeprefix(codecs.BOM_UTF8) if len(data) > _MAX_TEXT else text
            notebook = msgspec.json.decode(whole, type=_Notebook)
        except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            raise Unreadable(
                f"{name} is not a notebook that can be read ({error}). Save it again from Jupyter."
            ) from None
        cells = [
            Cell(f"{place}, cell {number}", "".join(cell.source).replace("\r\n", "\n"))
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        ]
    elif ("\0" in text and "def " not in text) or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable(f"{name} is not a text file of Python code.")
    else:
        cells = [Cell(place, text)]
    if sum(len(cell.text) for cell in cells) > MAX_CODE_MB * 2**20:
        raise Unreadable(f"{name} holds more than the limit of {MAX_CODE_MB} MB of code.")
    return cells


def _base(name: str) -> str:
    return name.rpartition("/")[2]
