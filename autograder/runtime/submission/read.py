"""Finds the student's work among the files that they submitted."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from posixpath import basename, dirname, join, splitext

from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Cell, Swap
from autograder.runtime.submission.archive import Archive, Member, on_disk
from autograder.runtime.submission.candidates import ranked
from autograder.runtime.submission.cells import read_cells
from autograder.runtime.submission.files import FileReader, Unreadable
from autograder.runtime.text import listing

_CODE_SUFFIXES = (".py", ".ipynb", ".txt", ".json")  # mail and browsers add the last two
_WRITTEN = re.compile(r"\s*%%(?:write)?file[ \t]+(\w+\.py)[ \t]*\n(.*)", re.S)
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-\d+)?\.py(\.txt)?$", re.I)  # from a browser or Canvas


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
        if (len(files) == 1 or name.lower().endswith(_CODE_SUFFIXES)) and basename(name) not in bundle.public.provided:
            try:
                code[name] = read_cells(name, data)
            except Unreadable as problem:
                if len(files) == 1 or name.lower().endswith((".py", ".ipynb")):
                    notes.append(str(problem))
    texts = {name: "\n".join(cell.text for cell in cells) for name, cells in code.items()}
    if not (found := ranked(texts, bundle)):
        some = list(files)[:8]
        lack = f"None of the files ({listing(some)}) holds" if files else "The submission is empty: it has none of"
        raise Unreadable(f"{lack} the assignment's code. Submit {module}.py or {module}.ipynb.")
    main, rivals = found[0].name, [file for file in found[1:] if file.finished]
    cells = code[main]
    if other := next((file for file in rivals if file.finished - found[0].done), None):
        # Begun in one file and carried on in another. The last definition wins, unless it is still the stub's.
        cells = [
            Cell(join(dirname(other.name), cell.file), cell.text, cell.number) for cell in code[other.name]
        ] + cells
        notes.append(f"Graded {main}, with {listing(sorted(other.finished - found[0].done))} from {other.name}.")
    elif rivals:
        why = "the most complete of your files" if len(found[0].done) > len(rivals[0].done) else "chosen by its name"
        notes.append(f"Graded {main}, {why}, rather than {listing([file.name for file in rivals[:3]])}.")
    elif basename(main) not in (f"{module}.py", f"{module}.ipynb"):
        notes.append(f"Graded {main} as {module}.py.")
    others = {name: data for name, data in files.items() if name != main and not name.lower().endswith(".ipynb")}
    folder = PurePosixPath(main).parent
    # Helper modules go by the names that code imports them by.
    written = {str(folder / magic[1]): magic[2].encode() for cell in cells if (magic := _WRITTEN.match(cell.text))}
    written |= {f"{splitext(name)[0]}.py": texts[name].encode() for name in found[0].helpers - others.keys()}
    renamed = {_COPY_SUFFIX.sub(".py", name): data for name, data in others.items()}
    return Submission(cells, renamed | written | others, str(folder), notes)
