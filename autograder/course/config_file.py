"""Reads assignment.toml, and finds the line that each slip is on."""

import difflib
import keyword
import re
from collections.abc import Callable

import msgspec

from autograder.runtime.model.config import PYTHONS, Config

_PYTHON_ADVICE = f'python must be a version from "{PYTHONS[0]}" to "{PYTHONS[-1]}", in quotes.'


class Invalid(Exception):
    def __init__(self, line: int | None, message: str) -> None:
        self.line, self.message = line, message


def parse(text: str, is_taken: Callable[[str], bool]) -> Config:
    """`is_taken` tells the names that the students' module cannot have."""
    try:
        config = msgspec.toml.decode(text, type=Config)
    except msgspec.ValidationError as error:
        raise _explained(str(error), text) from None
    except msgspec.DecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        raise Invalid(line and int(line[1]), f"this is not valid TOML: {error}.") from None
    for module in config.modules or [""]:
        if not module.isidentifier() or keyword.iskeyword(module):
            message = 'module must be a name that Python can import, such as "layers", without .py, or a list of them.'
            raise Invalid(line_of("module", text), message)
        if is_taken(module) or config.modules.count(module) > 1:
            raise Invalid(line_of("module", text), f"{module} is the name of another module. Choose a different one.")
    if config.python not in (None, *PYTHONS):
        raise Invalid(line_of("python", text), _PYTHON_ADVICE)
    for question in config.questions:
        if not re.fullmatch(r"[\w-]+", question):
            raise Invalid(line_of(question, text), "a question's id can hold only letters, digits, _ and -.")
    return config


def line_of(word: str, text: str, problem: str = "") -> int:
    """The line that sets or names `word`, and without which `problem` goes away."""
    lines, word = text.split("\n"), re.escape(word)
    for pattern in (rf"^\s*{word}\s*=|^\s*\[.*\b{word}\b", rf"^[^#]*\b{word}\b"):
        for index, line in enumerate(lines):
            if re.search(pattern, line) and not (problem and problem == _problem(lines[:index] + lines[index + 1 :])):
                return index + 1
    return 1


def _explained(problem: str, text: str) -> Invalid:
    if unknown := re.search("unknown field `(.*?)`", problem):
        known = {key for kind in msgspec.json.schema(Config)["$defs"].values() for key in kind["properties"]}
        guess = difflib.get_close_matches(unknown[1].lower(), known - {unknown[1]}, 1)
        advice = f"Did you mean {guess[0]}?" if guess else "Remove it, or move it to the table that it belongs in."
        return Invalid(line_of(unknown[1], text, problem), f"unknown key {unknown[1]}. {advice}")
    if missing := re.search("missing required field `(.*?)`", problem):
        return Invalid(1, f'{missing[1]} is missing. Add {missing[1]} = "..." at the top.')
    key = re.findall(r"\.(\w+)", problem.partition(" - at ")[2])
    if key == ["python"]:
        return Invalid(line_of("python", text, problem), _PYTHON_ADVICE)
    return Invalid(line_of(key[-1] if key else "", text, problem), f"{problem.replace('$.', '')}.")


def _problem(lines: list[str]) -> str:
    try:
        msgspec.toml.decode("\n".join(lines), type=Config)
    except msgspec.DecodeError as error:
        return str(error)
    return ""
