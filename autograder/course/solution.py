"""The reference's source: its definitions, its solution regions, and the stub that is left without them."""

import ast
import builtins
import difflib
import re
from dataclasses import dataclass

from autograder.course.assignment import Assignment, parse_file, read_text
from autograder.runtime.loading.statements import DEFINITIONS, bound_by
from autograder.runtime.model.layout import qualified

MARKER = re.compile(r"^(\s*)(?:#|###) ?(BEGIN|END) SOLUTION\s*$")
_MARKER_WORDS = re.compile(r"(^|#)\W*(BEGIN|END) SOLUTION")


@dataclass(frozen=True)
class Region:
    begin: int  # the markers' line numbers
    end: int
    indent: str

    def __contains__(self, line: int) -> bool:
        return self.begin < line < self.end


def bound_names(statement: ast.stmt) -> list[str]:
    if isinstance(statement, DEFINITIONS):
        return [statement.name]
    return [
        name for node in ast.walk(statement) if isinstance(node, (ast.Name, ast.alias)) and (name := bound_by(node))
    ]


class Solution:
    """The whole reference. Its definitions go by their path from `student`, such as "layers.Linear.forward"."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.layout = assignment, assignment.layout
        self.files = {module: SolutionFile(assignment, file) for module, file in self.layout.files.items()}
        self.definitions = {
            qualified(module, name): node
            for module, file in self.files.items()
            for name, node in file.definitions.items()
        }
        if not assignment.notebook and not any(file.regions for file in self.files.values()):
            message = (
                "nothing is marked as the solution. Put # BEGIN SOLUTION and # END SOLUTION around what students write."
            )
            raise assignment.error([*self.files.values()][-1].path, 1, message)

    @property
    def texts(self) -> dict[str, str]:
        return {file.name: file.text for file in self.files.values()}

    @property
    def top_level_names(self) -> list[str]:
        return [name for name in self.definitions if "." not in self.layout.split(name)[1]]

    def advice_on_unknown(self, name: str) -> str:
        """For a name that is none of `definitions`. Often it lacks its file or class, or starts with the package."""
        meant = [own for own in self.definitions if own.endswith(f".{name}") or name.endswith(f".{own}")]
        return f'Write "{meant[0]}".' if meant else "Check its spelling."

    def file_of(self, name: str) -> "SolutionFile":
        """Where a definition is, or would be."""
        return self.files.get(self.layout.split(name)[0]) or next(iter(self.files.values()))

    def is_solution(self, name: str) -> bool:
        """Whether students write any of that definition."""
        return self.file_of(name).is_solution(self.definitions[name])

    def stubs(self) -> dict[str, str]:
        return {file.name: file.stub() for file in self.files.values()}

    def given(self) -> dict[str, str]:
        """The source of the functions and methods that students get finished."""
        functions = {name: node for name, node in self.definitions.items() if isinstance(node, ast.FunctionDef)}
        return {name: ast.unparse(node) for name, node in functions.items() if not self.is_solution(name)}

    def exceptions(self) -> dict[str, list[str]]:
        """Its exception classes, and the names of their bases."""
        found: dict[str, list[str]] = {}
        for node in (node for node in self.definitions.values() if isinstance(node, ast.ClassDef)):
            bases = [ast.unparse(base).rpartition(".")[2] for base in node.bases]
            bases += [ancestor for base in bases for ancestor in found.get(base, ())]
            known = [getattr(builtins, base, None) for base in bases]
            if "LinAlgError" in bases or any(isinstance(k, type) and issubclass(k, BaseException) for k in known):
                found[node.name] = bases
        return found


class SolutionFile:
    """`name` is its path in the handout. A package may do without an `__init__.py`, which is then empty."""

    def __init__(self, assignment: Assignment, name: str) -> None:
        self.assignment, self.name, self.path = assignment, name, assignment.reference_file(name)
        if not self.path.is_file() and self.path.name != "__init__.py":
            raise assignment.error(self.path, None, "the reference solution is missing. Its name comes from `module`.")
        self.text = read_text(self.path) if self.path.is_file() else ""
        self.lines = self.text.split("\n")
        self.tree = parse_file(assignment, self.path) if self.text else ast.Module([], [])
        self._conversion = assignment.notebook and assignment.notebook.conversion
        self.regions = _regions_of(self._conversion.solution_lines) if self._conversion else self._find_regions()
        self.definitions: dict[str, ast.stmt] = {}  # also "Class.method"
        for statement in self.tree.body:
            if not isinstance(statement, (ast.Import, ast.ImportFrom, ast.If)):
                self.definitions.update(dict.fromkeys(bound_names(statement), statement))
            if isinstance(statement, ast.ClassDef):
                self.definitions |= {
                    f"{statement.name}.{name}": part for part in statement.body for name in bound_names(part)
                }

    def is_solution(self, node: ast.stmt) -> bool:
        """Whether students write any of it."""
        return any(region.begin < (node.end_lineno or 0) and node.lineno < region.end for region in self.regions)

    def stub(self) -> str:
        if self._conversion:
            return self._conversion.stub
        if not _parses(stub := self._without(self.regions)):
            culprit = next((region for region in self.regions if not _parses(self._without([region]))), self.regions[0])
            message = "the stub is not valid Python without this solution. Markers must enclose whole statements."
            raise self.assignment.error(self.path, culprit.begin, message)
        return stub

    def _without(self, regions: list[Region]) -> str:
        lines = self.lines[:]
        for region in reversed(regions):
            lines[region.begin - 1 : region.end] = [region.indent + line for line in self._placeholder(region)]
        return "\n".join(lines)

    def _placeholder(self, region: Region) -> list[str]:
        functions = [node for node in ast.walk(self.tree) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))]
        if any(node.lineno < region.begin < (node.end_lineno or 0) for node in functions):
            return ["raise NotImplementedError  # Replace this line with your code."]
        enclosed = {name.rpartition(".")[2]: node for name, node in self.definitions.items() if node.lineno in region}
        answers = [name for name, node in enclosed.items() if isinstance(node, (ast.Assign, ast.AnnAssign))]
        if answers and len(answers) == len(enclosed):
            return [f"{name} = None  # Replace None with your answer." for name in answers]
        return ["pass  # Replace this line with your code." if region.indent else "# Write your code here."]

    def _find_regions(self) -> list[Region]:
        regions: list[Region] = []
        opened: tuple[int, str] | None = None
        for number, line in enumerate(self.lines, 1):
            marker, problem = MARKER.match(line), ""
            if not marker:
                if _MARKER_WORDS.search(line) or _is_misspelt(line.partition("#")[2]):
                    problem = "this marker is misspelt. Write # BEGIN SOLUTION or # END SOLUTION on a line of its own."
            elif marker[2] == "END":
                if opened and not "".join(self.lines[opened[0] : number - 1]).strip():
                    number, problem = opened[0], "these markers enclose nothing. Move the solution between them."
                elif opened:
                    regions.append(Region(opened[0], number, opened[1]))
                else:
                    problem = "this END SOLUTION has no BEGIN SOLUTION before it."
                opened = None
            elif opened:
                break
            else:
                opened = number, marker[1]
            if problem:
                raise self.assignment.error(self.path, number, problem)
        if opened:
            raise self.assignment.error(
                self.path, opened[0], "this BEGIN SOLUTION is never closed. Add # END SOLUTION."
            )
        return regions


def _regions_of(lines: list[int]) -> list[Region]:
    """Each run of consecutive lines."""
    firsts = [line for line in lines if line - 1 not in lines]
    lasts = [line for line in lines if line + 1 not in lines]
    return [Region(first - 1, last + 1, "") for first, last in zip(firsts, lasts)]


def _parses(source: str) -> bool:
    try:
        ast.parse(source)
    except SyntaxError:
        return False
    return True


def _is_misspelt(comment: str) -> bool:
    words = " ".join(re.findall("[a-z]+", comment.lower()))
    forms = ("begin solution", "start solution", "end solution", "solution begin", "solution start", "solution end")
    # In capitals it is surely meant as a marker, whereas "# find solution" is not.
    return bool(difflib.get_close_matches(words, forms, cutoff=0.8 if re.search(r"\bSOL", comment) else 0.9))
