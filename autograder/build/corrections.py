"""Cuts definitions, with the helpers that they need and nothing else, out of a source file."""

import ast
import copy
from collections.abc import Collection, Iterable

from autograder.course.solution import Solution
from autograder.runtime.loading.plan import is_main_guard
from autograder.runtime.loading.steps import Step
from autograder.runtime.model.config import Config
from autograder.runtime.model.source import Swap


class Statements:
    """A file's top-level statements, by the names that they bind or assign into."""

    def __init__(self, tree: ast.Module) -> None:
        self._binding: dict[str, list[ast.stmt]] = {}
        for statement in tree.body:
            if not is_main_guard(statement) and getattr(statement, "module", "") != "__future__":
                for name in Step(statement, "").binds:
                    self._binding.setdefault(name, []).append(statement)

    def needed_by(self, roots: Iterable[ast.stmt], without: Collection[str] = ()) -> list[str]:
        """The source of `roots` and of all that they use, in file order."""
        found: dict[int, ast.stmt] = {}
        pending = list(roots)
        while pending:
            if id(statement := pending.pop()) not in found:
                found[id(statement)] = statement
                names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
                if not isinstance(statement, ast.Expr):
                    names.add("*")  # any name may come from a star import
                pending += [other for name in names if name not in without for other in self._binding.get(name, ())]
        return [ast.unparse(statement) for statement in sorted(found.values(), key=lambda statement: statement.lineno)]


def corrections(solution: Solution, config: Config) -> dict[str, Swap]:
    """For each question, the reference's definitions, which use the student's for everything else that is graded."""
    statements = Statements(solution.tree)
    graded = {name for question in config.questions.values() for name in question.defines}
    roots = {name.partition(".")[0] for name in graded}
    provided = {
        name for name, node in solution.definitions.items() if "." not in name and not solution.is_solution(node)
    }
    swaps = {}
    for name, question in config.questions.items():
        own = [target for target in question.defines if "." not in target]
        parts = [solution.definitions[target] for target in own]
        targets = {target: target for target in own}
        extras: dict[str, str] = {}
        for owner in dict.fromkeys(target.partition(".")[0] for target in question.defines if "." in target):
            wanted = [target for target in question.defines if target.startswith(f"{owner}.")]
            methods = _with_helpers(solution, wanted, graded)
            donor = copy.copy(solution.definitions[owner])
            assert isinstance(donor, ast.ClassDef)
            donor.name, donor.bases, donor.keywords, donor.decorator_list = f"_{owner}", [], [], []
            donor.body = sorted({solution.definitions[method] for method in methods}, key=lambda node: node.lineno)
            parts.append(donor)
            for method in methods:
                (targets if method in wanted else extras)[method] = f"vars(_{owner})[{method.partition('.')[2]!r}]"
        swaps[name] = Swap(statements.needed_by(parts, roots), targets, extras, sorted((roots | provided) - set(own)))
    return swaps


def _with_helpers(solution: Solution, methods: list[str], graded: set[str]) -> list[str]:
    """`methods`, and the ungraded ones of their class that they use."""
    found, owner = methods[:], methods[0].partition(".")[0]
    for method in found:
        for node in ast.walk(solution.definitions[method]):
            helper = f"{owner}.{getattr(node, 'attr', '') or getattr(node, 'id', '')}"
            if helper in solution.definitions and helper not in graded and helper not in found:
                found.append(helper)
    return found
