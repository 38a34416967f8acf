"""Finds the work where the assignment asks for a package or a list of files, however it was packed."""

import posixpath
from posixpath import basename, dirname

from msgspec.structs import replace

from autograder.runtime.loading.cells import as_notebook
from autograder.runtime.loading.imports import module_name
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.source import Cell
from autograder.runtime.model.status import Status
from autograder.runtime.submission.candidates import candidates, importable
from autograder.runtime.submission.one_file import MAX_TRIED, Code, graded_in
from autograder.runtime.submission.work import Submission
from autograder.runtime.text import listing

Choice = dict[str, str]  # a file of the assignment's -> the submitted file that is taken for it


def readings(code: Code, bundle: Bundle) -> list[Submission]:
    """The likeliest file for each module; then the same from each other folder, and with each other copy."""
    options = {file: _options(module, file, code, bundle) for module, file in bundle.public.layout.files.items()}
    best = {file: names[0] for file, names in options.items() if names}
    if all(file.endswith("__init__.py") for file in best):
        return []
    choices = [best]
    for file, names in options.items():
        for name in names[1:]:
            beside = {own: other for own in options for other in options[own] if dirname(other) == dirname(name)}
            choices += [best | beside | {file: name}, best | {file: name}]
    distinct = list({tuple(choice.values()): choice for choice in choices}.values())[:MAX_TRIED]
    return [_reading(choice, options, code, bundle) for choice in distinct]


def _options(module: str, file: str, code: Code, bundle: Bundle) -> list[str]:
    """The submitted files that could be `file`: those of its name, or else any that hold its definitions."""
    expected = basename(file).removesuffix(".py")
    if expected == "__init__":  # only its folder tells one from another
        return [name for name in code if f"/{name}".endswith(f"/{file}")][:1] or _flattened_init(file, code, bundle)
    others = {module_name(own) for own in bundle.public.layout.files.values()} - {expected}
    texts = {
        name: "\n".join(cell.text for cell in cells)
        for name, cells in code.items()
        if module_name(importable(name)) not in others
    }
    files = candidates(texts, expected, graded_in(module, bundle), set(bundle.public.boilerplate))
    named = [each for each in files if module_name(importable(each.name)).lower() == expected.lower()]
    named.sort(key=lambda each: not f"/{importable(each.name)}".endswith(f"/{file}"))
    worked = [each for each in named if each.done] or [each for each in files if each.finished] or named[:1]
    return list({" ".join(texts[each.name].split()): each.name for each in reversed(worked)}.values())[::-1]


def _flattened_init(file: str, code: Code, bundle: Bundle) -> list[str]:
    is_top = bundle.public.layout.files.get("") == file
    return sorted((name for name in code if basename(name) == "__init__.py" and is_top), key=len)[:1]


def _reading(choice: Choice, options: dict[str, list[str]], code: Code, bundle: Bundle) -> Submission:
    """Each file goes where the handout has it, in the folder that most of them point to. The stub fills any gap."""
    folders = [_folder_for(file, name) for file, name in choice.items()]
    folder = max(folders, key=folders.count)
    files: dict[str, bytes] = {}
    cells: list[Cell] = []
    for file, stub in bundle.public.stub.items():
        own = code[choice[file]] if file in choice else [Cell(file, stub)]
        is_notebook = any(cell.number for cell in own)
        # Whatever its name says, a file is read as a notebook if it holds one.
        files[posixpath.normpath(f"{folder}/{file}")] = as_notebook(own) if is_notebook else _encoded(own)
        cells += [Cell(file, cell.text, cell.number) for cell in own]
    absent = [file for module, file in bundle.public.layout.files.items() if graded_in(module, bundle)]
    absent = [file for file in absent if file not in choice]
    concerns = [f"{listing(absent)} {'was' if len(absent) == 1 else 'were'} not submitted."] if absent else []
    renamed = {file: name for file, name in choice.items() if module_name(name) != module_name(file)}
    notes = [f"Graded {name} as {file}." for file, name in renamed.items() if not file.endswith("__init__.py")]
    concerns += [
        f"Graded {choice[file]}, rather than {listing([name for name in names if name != choice[file]][:3])}."
        for file, names in options.items()
        if len(names) > 1
    ]
    graded = sorted(choice.values(), key=lambda name: name.endswith("__init__.py"))
    return Submission(cells, files, folder, notes + concerns, graded_files=graded, concerns=concerns, absent=absent)


def with_absences(result: Result, absent: list[str], bundle: Bundle) -> Result:
    """The stub that filled a gap says that its part is not written yet, which the student may well have done."""

    def corrected(entry: CheckResult) -> CheckResult:
        reached = entry.frames[-1].location.file if entry.status is Status.UNFINISHED and entry.frames else ""
        file = next((file for file in absent if f"/{reached}".endswith(f"/{file}")), None)
        if not file:
            return entry
        message, hint = f"{file} was not submitted.", "Hand in all of your files together."
        return replace(entry, status=Status.MISSING, subject=file, message=message, hint=hint, frames=[], cases=[])

    modules = [module for module, file in bundle.public.layout.files.items() if file in absent]
    theirs = {name.partition(".")[0] for module in modules for name in graded_in(module, bundle)}
    unwritten = [name for name in result.unwritten if name.partition(".")[0] not in theirs]
    return replace(result, checks=list(map(corrected, result.checks)), unwritten=unwritten)


def _folder_for(file: str, name: str) -> str:
    """The folder that `file` is below, if `name` is in its place. Files that came flattened stay beside the package."""
    folder, inside = f"/{dirname(name)}", f"/{dirname(file)}".rstrip("/")
    return folder.removesuffix(inside).strip("/") or "."


def _encoded(cells: list[Cell]) -> bytes:
    """With a byte-order mark, which outranks a `# coding:` line."""
    return "".join(cell.text for cell in cells).encode("utf-8-sig")
