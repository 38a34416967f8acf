"""Tells which of several files is the student's work, from their text alone."""

import posixpath
import re
from dataclasses import dataclass, field

from autograder.runtime.loading.notes import bare_lines
from autograder.runtime.model.bundle import Bundle

_DEFINITION = re.compile(
    r"^[ \t]*(?:def|class)[ \t]+(\w+).*(?:\n(?![ \t]*def )(?:[ \t#)].*)?)*|^(\w+)[ \t]*[:=].*", re.M
)
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run)[ \t]+(?:\./)?([\w.]+?)(?:\.py|\.ipynb)?(?![\w.])", re.M)
_SUPERSEDED = re.compile(r"(?<![a-z])(draft|old|backup|bak)(?![a-z])")


@dataclass
class Candidate:
    name: str
    defined: set[str] = field(default_factory=set)  # of the graded definitions
    finished: set[str] = field(default_factory=set)  # those that hold more than the stub's lines
    helpers: set[str] = field(default_factory=set)  # the other files that it imports
    done: set[str] = field(default_factory=set)  # finished in it or in those


def ranked(texts: dict[str, str], bundle: Bundle) -> list[Candidate]:
    """The files that could be the main one, the likeliest first."""
    if len(texts) == 1:
        return [Candidate(name) for name, text in texts.items() if text.strip()]
    module, boilerplate = bundle.config.module.lower(), set(bundle.public.boilerplate)
    graded = {target for question in bundle.config.questions.values() for target in question.defines}
    graded |= set(bundle.public.entry_points) - {target.partition(".")[0] for target in graded}
    files = {name: _read(name, text, graded, boilerplate) for name, text in sorted(texts.items())}
    for file in files.values():
        # A script that only tries out the main module is not the work.
        file.helpers = {name for name in file.helpers & files.keys() - {file.name} if not _is_exact(name, module)}
        file.done = file.finished.union(*(files[name].finished for name in file.helpers))
    found = sorted((f for f in files.values() if f.done or f.defined), key=lambda f: _merit(f, module), reverse=True)
    return [file for file in found if file.name not in found[0].helpers]


def _read(name: str, text: str, graded: set[str], boilerplate: set[str]) -> Candidate:
    file, owner = Candidate(name), ""
    for block in _DEFINITION.finditer(text):
        names = [block[1] or block[2]]
        if not block[0][0].isspace():
            owner = names[0] if block[0].startswith("class") else ""
        elif owner:  # a method counts by itself, or for its class
            names = [f"{owner}.{names[0]}", owner]
        file.defined |= graded.intersection(names)
        if bare_lines(block[0].split("\n")) - boilerplate:
            file.finished |= graded.intersection(names)
    folder = posixpath.dirname(name)
    file.helpers = {
        posixpath.join(folder, *dotted.split(".")) + suffix
        for dotted in _IMPORT.findall(text)
        for suffix in (".py", ".ipynb")
    }
    return file


def _merit(file: Candidate, module: str) -> tuple[int, ...]:
    stem = _stem(file.name)
    is_exact, is_named = _is_exact(stem, module), re.sub(r"[ -]", "_", stem).startswith(module)
    is_current, copy_number = not _SUPERSEDED.search(file.name.lower()), re.findall(r"\d{1,6}", f"0 {stem}")[-1]
    depth, is_python = file.name.count("/"), stem.endswith(".py")
    return len(file.done), is_current, is_exact, is_named, len(file.finished), -depth, int(copy_number), is_python


def _is_exact(name: str, module: str) -> bool:
    return _stem(name).partition(".")[0] == module


def _stem(name: str) -> str:
    return posixpath.basename(name).lower()
