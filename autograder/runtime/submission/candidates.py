"""Lists the files that could be the work, and what each has finished, from their text. Running them decides."""

import posixpath
import re
from dataclasses import dataclass, field

from autograder.runtime.loading.imports import module_name
from autograder.runtime.loading.notes import bare_lines

_DEFINITION = re.compile(
    r"^[ \t]*(?:def|class)[ \t]+(\w+).*(?:\n(?![ \t]*def )(?:[ \t#)].*)?)*|^(\w+)[ \t]*[:=].*", re.M
)
_IMPORT = re.compile(r"^[ \t]*(?:from|import|%run)[ \t].*", re.M)
_SUPERSEDED = re.compile(r"(?<![a-z])(draft|old|backup|bak)(?![a-z])")
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-\d+)?\.py(\.txt|\.py)?$", re.I)  # from a browser, Canvas or an editor


@dataclass
class Candidate:
    name: str
    is_expected: bool  # it has the name that the assignment asks for
    defined: set[str] = field(default_factory=set)  # of the graded definitions
    finished: set[str] = field(default_factory=set)  # those that hold more than the stub's lines
    helpers: set[str] = field(default_factory=set)  # the other files that it imports, directly or not
    done: set[str] = field(default_factory=set)  # finished in it or in those


def candidates(texts: dict[str, str], expected: str, graded: set[str], boilerplate: set[str]) -> list[Candidate]:
    """Every file, the likeliest to be the module named `expected` first. `graded` may hold "Class.method"."""
    files = {name: _read(name, text, expected, graded, boilerplate) for name, text in sorted(texts.items())}
    by_module: dict[str, list[str]] = {}
    for name in files:
        by_module.setdefault(module_name(importable(name)), []).append(name)
    imports = {name: _imported_files(name, texts[name], by_module) for name in files}
    for file in files.values():
        pending = [file.name]
        while pending:
            new = imports[pending.pop()] - file.helpers - {file.name}
            file.helpers |= new
            pending += new
        file.done = file.finished.union(*(files[name].finished for name in file.helpers))
    return sorted(files.values(), key=lambda file: _merit(file, expected), reverse=True)


def importable(name: str) -> str:
    """The name that code imports the file by: `helpers (1).py` was saved as `helpers.py`."""
    return _COPY_SUFFIX.sub(".py", name)


def _read(name: str, text: str, expected: str, graded: set[str], boilerplate: set[str]) -> Candidate:
    file = Candidate(name, is_expected=posixpath.basename(name).lower().partition(".")[0] == expected.lower())
    owner = ""
    for block in _DEFINITION.finditer(text):
        names = [block[1] or block[2]]
        if not block[0][0].isspace():
            owner = names[0] if block[0].startswith("class") else ""
        elif owner:  # a method counts by itself, or for its class
            names = [f"{owner}.{names[0]}", owner]
        file.defined |= graded.intersection(names)
        if bare_lines(block[0].split("\n")) - boilerplate:
            file.finished |= graded.intersection(names)
    return file


def _imported_files(importer: str, text: str, by_module: dict[str, list[str]]) -> set[str]:
    """For each name in its import lines, the nearest file of that name."""

    def nearness(name: str) -> tuple[int, int, bool]:
        shared = posixpath.commonprefix([name.split("/"), importer.split("/")])
        return len(shared), -name.count("/"), name.endswith(".py")

    words = set(re.findall(r"\w+", " ".join(_IMPORT.findall(text))))
    options = ([name for name in by_module[word] if name != importer] for word in words & by_module.keys())
    return {max(names, key=nearness) for names in options if names}


def _merit(file: Candidate, expected: str) -> tuple[int, ...]:
    """The order in which files are tried, which also settles a tie on the public checks."""
    stem = posixpath.basename(file.name).lower()
    is_current = not _SUPERSEDED.search(file.name.lower())
    starts_as_expected = re.sub(r"[ -]", "_", stem).startswith(expected.lower())
    copy_number = int(re.findall(r"\d{1,6}", f"0 {stem}")[-1])
    return (
        len(file.done),
        bool(file.defined or file.done),
        is_current,
        file.is_expected,
        starts_as_expected,
        len(file.finished),
        -file.name.count("/"),
        copy_number,
        stem.endswith(".py"),
    )
