"""Finds the work where the assignment asks for one file."""

from dataclasses import replace
from posixpath import basename, dirname, relpath

from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.source import Cell
from autograder.runtime.submission.candidates import Candidate, candidates
from autograder.runtime.submission.work import Submission
from autograder.runtime.text import listing

MAX_TRIED = 6

Code = dict[str, list[Cell]]  # by the file's name in the submission


def readings(code: Code, bundle: Bundle) -> list[Submission]:
    """The expected name wins if no file has finished more. Otherwise each file with work in it is worth a try."""
    texts = {name: "\n".join(cell.text for cell in cells) for name, cells in code.items()}
    usual = f"{bundle.config.module}.py"
    if texts.keys() == {usual} and texts[usual].strip():  # there is nothing to weigh
        return [reading(usual, code, bundle)]
    files = candidates(texts, bundle.config.module, graded_in("", bundle), set(bundle.public.boilerplate))
    worked = [file for file in files if file.done] or [file for file in files if file.defined][:1]
    # Its text shows no graded definition, yet running it may make them all, as with `exec` or a loop.
    opaque = [
        file for file in files if file.is_expected and not (file.defined or file.done) and texts[file.name].strip()
    ]
    long_shots = [reading(file.name, code, bundle) for file in opaque[:1]]
    if not worked:
        return long_shots
    # A file that the likeliest one builds on is part of that work, and a script that only imports it adds nothing.
    best = worked[0]
    rivals = [file for file in worked[1:] if not _is_same_work(file, best, texts)]
    expected = [file for file in (best, *rivals) if file.is_expected and len(file.done) == len(best.done)]
    tried = (expected or [best, *rivals])[:MAX_TRIED]
    joined = [_joined(file, [other for other in (best, *rivals) if other is not file], code, bundle) for file in tried]
    return joined + long_shots


def reading(name: str, code: Code, bundle: Bundle) -> Submission:
    module = bundle.config.module
    usual = f"{module}.ipynb" if bundle.public.outline else f"{module}.py"
    notes = [] if basename(name) in (f"{module}.py", f"{module}.ipynb") else [f"Graded {name} as {usual}."]
    return Submission(code[name], folder=dirname(name) or ".", notes=notes, graded_files=[name])


def graded_in(module: str, bundle: Bundle) -> set[str]:
    """The definitions that students write in one of the assignment's modules, such as "Linear.forward"."""
    layout = bundle.public.layout
    defined = [name for question in bundle.config.questions.values() for name in question.defines]
    names = {rest for own, rest in map(layout.split, defined) if own == module}
    used = {rest for own, rest in map(layout.split, bundle.graded_names - bundle.public.given.keys()) if own == module}
    return names | (used - {name.partition(".")[0] for name in names})


def _is_same_work(file: Candidate, best: Candidate, texts: dict[str, str]) -> bool:
    is_part = file.name in best.helpers and best.is_expected and not file.is_expected
    only_imports_it = best.name in file.helpers and not file.finished
    return is_part or only_imports_it or texts[file.name].split() == texts[best.name].split()


def _joined(main: Candidate, others: list[Candidate], code: Code, bundle: Bundle) -> Submission:
    """Work that was begun in another file is loaded first. The last definition wins, unless it is the stub's."""
    work, done = reading(main.name, code, bundle), set(main.done)
    sources = []
    for other in others:
        if added := other.finished - done:
            done |= added
            sources.append(f"{listing(sorted(added))} from {other.name}")
            name = relpath(other.name, work.folder) if other.name.startswith(f"{work.folder}/") else other.name
            cells = [Cell(name, cell.text, cell.number) for cell in code[other.name]]
            work = replace(work, cells=cells + work.cells, graded_files=[*work.graded_files, other.name])
    used = {*work.graded_files, *main.helpers}
    unused = [other.name for other in others if other.finished and other.name not in used]
    helpers = [other.name for other in others if other.name in main.helpers and other.finished]
    if not (sources or unused):
        return replace(work, graded_files=[*work.graded_files, *helpers])
    told = f"Graded {main.name}"
    told += f", with {listing(sources)}" if sources else ""
    told += f", which imports {listing(helpers[:3])}" if helpers and not sources else ""
    told += f", rather than {listing(unused[:3])}." if unused else "."
    return replace(work, notes=[told], concerns=[told], graded_files=[*work.graded_files, *helpers])
