"""Tells which of several files is the student's work, from their text alone."""

import posixpath
import re
from dataclasses import dataclass, field

from autograder.grading.bundle import Bundle

_DEFINITION = re.compile(
    r"^[ \t]*(?:def|class)[ \t]+(\w+).*(?:\n(?![ \t]*def )(?:[ \t#)].*)?)*|^(\w+)[ \t]*[:=].*", re.M
)
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run)[ \t]+([\w.]+?)(?:\.py)?(?![\w.])", re.M)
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
    module = bundle.config.module.lower()
    files = {name: _read(name, text, bundle) for name, text in sorted(texts.items())}
    for file in files.values():
        # A script that only tries out the main module is not the work.
        file.helpers = {name for name in file.helpers & files.keys() if _stem(name) != f"{module}.py"} - {file.name}
        file.done = file.finished.union(*(files[name].finished for name in file.helpers))
    found = sorted((f for f in files.values() if f.done or f.defined), key=lambda f: _merit(f, module), reverse=True)
    return [file for file in found if file.name not in found[0].helpers]


def _read(name: str, text: str, bundle: Bundle) -> Candidate:
    graded = {part for q in bundle.config.questions.values() for target in q.defines for part in target.split(".")}
    graded.update(bundle.public.entry_points)
    file, boilerplate = Candidate(name), set(bundle.public.boilerplate)
    for block in _DEFINITION.finditer(text):
        if (definition := block[1] or block[2]) in graded:
            file.defined.add(definition)
            if any(line not in boilerplate and line[:1] not in "#" for line in map(str.strip, block[0].split("\n"))):
                file.finished.add(definition)
    folder = posixpath.dirname(name)
    file.helpers = {posixpath.join(folder, *dotted.split(".")) + ".py" for dotted in _IMPORT.findall(text)}
    return file


def _merit(file: Candidate, module: str) -> tuple[int, ...]:
    stem = _stem(file.name)
    is_exact, is_named = stem.partition(".")[0] == module, re.sub(r"[ -]", "_", stem).startswith(module)
    is_current, copy_number = not _SUPERSEDED.search(file.name.lower()), re.findall(r"\d{1,6}", f"0 {stem}")[-1]
    depth, is_python = file.name.count("/"), stem.endswith(".py")
    return len(file.done), is_current, is_exact, is_named, len(file.finished), -depth, int(copy_number), is_python


def _stem(name: str) -> str:
    return posixpath.basename(name).lower()
