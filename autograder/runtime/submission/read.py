"""From what a student handed in to a `Submission`."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from posixpath import basename

from autograder.runtime.loading.cells import Unreadable, as_notebook, read_cells
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Cell
from autograder.runtime.submission import landmarks, one_file, several_files
from autograder.runtime.submission.archive import Archive, Member, on_disk
from autograder.runtime.submission.candidates import importable
from autograder.runtime.submission.files import FileReader
from autograder.runtime.submission.work import Submission as Submission
from autograder.runtime.text import decode, listing

_MAX_NOTES = 5  # about files
_NEVER_CODE = (".csv", ".md", ".rst", ".tex", ".log")


def read_submission(path: Path, bundle: Bundle) -> Submission:
    """From a file, a folder or an archive. Never raises for what was handed in: that becomes its `problem`."""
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
    return submission_in(unpack(archive, members, bundle), bundle)


def unpack(archive: Archive, members: Iterable[Member], bundle: Bundle) -> FileReader:
    """The half of reading that needs the disk. What it returns can be sent to another machine."""
    data_files = [name for name in bundle.public.provided if not name.endswith(".py")]
    # A student's own folder holds much that they will never hand in.
    reader = FileReader(bundle.config.limits.submission_mb, data_files, skips_large=bundle.is_handout)
    try:
        reader.read(archive, members)
    except Unreadable as problem:
        reader.problem = str(problem)
    return reader


def submission_in(reader: FileReader, bundle: Bundle) -> Submission:
    def nothing_to_grade(problem: str) -> Submission:
        return Submission(problem=" ".join(filter(None, [*reader.notes[:_MAX_NOTES], problem])))

    if reader.problem:
        return nothing_to_grade(reader.problem)
    try:
        first, *rivals = _readings(reader, bundle)
    except Unreadable as problem:
        return nothing_to_grade(str(problem))
    return replace(first, rivals=rivals)


def _readings(reader: FileReader, bundle: Bundle) -> list[Submission]:
    """Each way to take the files as the work that is worth trying."""
    own = {name: data for name, data in reader.files.items() if not _is_our_module(name, data, bundle)}
    find = one_file.readings if bundle.public.layout.is_one_file else several_files.readings
    # Mail and browsers add to a file's name, so other files are read too if no script or notebook will do.
    code = _read_code({name: data for name, data in own.items() if _is_named_as_code(name)}, reader.notes)
    if not (found := find(code, bundle)):
        others = {name: data for name, data in own.items() if not _is_named_as_code(name)}
        others = {name: data for name, data in others.items() if len(own) == 1 or not name.endswith(_NEVER_CODE)}
        code |= _read_code(others, reader.notes, quietly=len(own) > 1)
        found = find(code, bundle) or _lone_file(code, own, bundle)
    if not found:
        raise Unreadable(_why_no_work(own, code, reader.notes, bundle))
    notes = reader.notes[:_MAX_NOTES] + _notes_on_handout_files(reader, own, bundle)
    files = _worker_files(reader, code, bundle)
    if outline := bundle.public.outline:
        mains = [reader.files[work.graded_files[0]] for work in found]
        found = [replace(work, landmarks=landmarks.recognise(main, outline)) for work, main in zip(found, mains)]
    return [replace(work, files=files | work.files, notes=notes + work.notes) for work in found]


def _is_named_as_code(name: str) -> bool:
    return importable(name).lower().endswith((".py", ".ipynb", ".ipynb.txt", ".ipynb.json"))


def _is_our_module(name: str, data: bytes, bundle: Bundle) -> bool:
    """An unchanged copy of one that the handout gave."""
    original = bundle.provided_files.get(basename(name))
    return original is not None and name.endswith(".py") and decode(original).split() == decode(data).split()


def _read_code(files: dict[str, bytes], notes: list[str], quietly: bool = False) -> dict[str, list[Cell]]:
    code = {}
    for name, data in files.items():
        try:
            code[name] = read_cells(basename(name), data)
        except Unreadable as problem:
            if not quietly or name.endswith((".html", ".htm")):
                notes.append(str(problem))
    return code


def _lone_file(code: dict[str, list[Cell]], own: dict[str, bytes], bundle: Bundle) -> list[Submission]:
    """The only file with any code is graded whatever it seems to hold: the checks then say what is missing."""
    names = [name for name, cells in code.items() if any(cell.text.strip() for cell in cells)]
    names = [name for name in names if len(own) == 1 or _is_named_as_code(name)]
    if len(names) == 1 and bundle.public.layout.is_one_file:
        return [one_file.reading(names[0], code, bundle)]
    return []


def _why_no_work(own: dict[str, bytes], code: dict[str, list[Cell]], notes: list[str], bundle: Bundle) -> str:
    layout = bundle.public.layout
    files = [file for file in layout.files.values() if not file.endswith("__init__.py")]
    advice = f"Submit {files[0]} or {files[0][:-3]}.ipynb." if layout.is_one_file else f"Submit {listing(files)}."
    blank = [name for name, cells in code.items() if not any(cell.text.strip() for cell in cells)]
    if not own:
        return advice if notes else f"The submission is empty. {advice}"
    if blank and len(blank) == len(code):
        return f"{listing(blank[:8])} {'is' if len(blank) == 1 else 'are'} empty, with no code at all. {advice}"
    if notes and not code:
        return advice
    return f"None of the files ({listing(list(own)[:8])}) holds the assignment's code. {advice}"


def _notes_on_handout_files(reader: FileReader, own: dict[str, bytes], bundle: Bundle) -> list[str]:
    changed = [original for original, size in reader.copies.values() if size != len(bundle.provided_files[original])]
    edited = [name for name in own if name.endswith(".py") and basename(name) in bundle.provided_files]
    return [
        *(f"The handout's {name} was used in place of yours." for name in changed),
        *(f"Your {name} differs from the handout's, and was used in its place." for name in edited),
    ]


def _worker_files(reader: FileReader, code: dict[str, list[Cell]], bundle: Bundle) -> dict[str, bytes]:
    """With notebooks rid of their outputs, the handout's data, and helpers under the names that code imports."""
    renamed = {importable(name): data for name, data in reader.files.items()}
    # Another copy of the work must not take the name that the graded one goes by.
    files = {name: data for name, data in renamed.items() if basename(name) != f"{bundle.config.module}.py"}
    files |= reader.files
    files |= {name: as_notebook(cells) for name, cells in code.items() if name.lower().endswith(".ipynb")}
    return files | {name: bundle.provided_files[original] for name, (original, _) in reader.copies.items()}
