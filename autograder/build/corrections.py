"""Cuts definitions, with the helpers that they need and nothing else, out of a source file."""

import ast
import copy
import re
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from autograder.course.solution import Solution, SolutionFile
from autograder.runtime.loading.statements import DEFINITIONS, IMPORTS, Statement, is_main_guard, root_name
from autograder.runtime.model.config import Config
from autograder.runtime.model.source import Swap


class Statements:
    """A file's top-level statements, by the names that they bind, assign into or call a method of."""

    def __init__(self, tree: ast.Module) -> None:
        self._binding: dict[str, list[ast.stmt]] = {}
        imported = set().union(*(Statement(node).binds for node in tree.body if isinstance(node, IMPORTS)))
        for statement in tree.body:
            if not is_main_guard(statement) and getattr(statement, "module", "") != "__future__":
                for name in Statement(statement).binds | (_changed_by_methods(statement) - imported):
                    self._binding.setdefault(name, []).append(statement)

    def shaping(self, name: str) -> list[ast.stmt]:
        return self._binding.get(name, [])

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


def _changed_by_methods(statement: ast.stmt) -> set[str]:
    """The `rows` of `rows.sort()`: a call whose result is thrown away is made for its effect."""
    calls = [] if isinstance(statement, DEFINITIONS) else [n.value for n in ast.walk(statement) if type(n) is ast.Expr]
    methods = [call.func for call in calls if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)]
    return {root_name(method) for method in methods}


def corrections(solution: Solution, config: Config) -> dict[str, list[Swap]]:
    """For each question, the reference's definitions, which use the student's for everything else that is graded."""
    graded: dict[str, set[str]] = {module: set() for module in solution.files}
    for module, name in (solution.layout.split(name) for q in config.questions.values() for name in q.defines):
        graded[module].add(name)
    swaps = {}
    for name, question in config.questions.items():
        targets: dict[str, list[str]] = {}
        for module, target in map(solution.layout.split, question.defines):
            targets.setdefault(module, []).append(target)
        own = [_swap(solution.files[module], module, targets[module], graded[module]) for module in targets]
        swaps[name] = own + _helpers_in_other_files(solution, own, graded)
    return swaps


def _swap(file: SolutionFile, module: str, defines: list[str], graded: set[str]) -> Swap:
    statements = Statements(file.tree)
    whole = [target for target in defines if "." not in target]
    variables = [target for target in whole if not isinstance(file.definitions[target], DEFINITIONS)]
    parts = [file.definitions[target] for target in whole]
    parts += [step for target in variables for step in statements.shaping(target)]
    targets = {target: target for target in whole}
    extras: dict[str, str] = {}
    for owner in dict.fromkeys(target.partition(".")[0] for target in defines if "." in target):
        wanted = [target for target in defines if target.startswith(f"{owner}.")]
        methods = _with_helpers(file, wanted, graded)
        parts.append(_class_with_only(file, owner, methods))
        for method in methods:
            (targets if method in wanted else extras)[method] = f"vars(_{owner})[{method.partition('.')[2]!r}]"
    roots = {name.partition(".")[0] for name in graded}
    # A function must share the given variables that it may change. An answer is worked out from unspoiled ones.
    given = {
        name
        for name, node in file.definitions.items()
        if "." not in name and not file.is_solution(node) and (isinstance(node, DEFINITIONS) or variables != defines)
    }
    return Swap(statements.needed_by(parts, roots), targets, extras, sorted((roots | given) - set(whole)), module)


def _class_with_only(file: SolutionFile, name: str, methods: list[str]) -> ast.ClassDef:
    """A copy of the class, named `_name`, to take those methods from."""
    donor = copy.copy(file.definitions[name])
    assert isinstance(donor, ast.ClassDef)
    donor.name, donor.bases, donor.keywords, donor.decorator_list = f"_{name}", [], [], []
    donor.body = sorted({file.definitions[method] for method in methods}, key=lambda node: node.lineno)
    return donor


def _with_helpers(file: SolutionFile, methods: list[str], graded: set[str]) -> list[str]:
    """`methods`, and the ungraded ones of their class that they use."""
    found, owner = methods[:], methods[0].partition(".")[0]
    for method in found:
        for node in ast.walk(file.definitions[method]):
            helper = f"{owner}.{getattr(node, 'attr', '') or getattr(node, 'id', '')}"
            if helper in file.definitions and helper not in graded and helper not in found:
                found.append(helper)
    return found


def _helpers_in_other_files(solution: Solution, swaps: list[Swap], graded: dict[str, set[str]]) -> list[Swap]:
    """The reference's own ungraded helpers that `swaps` import, for a student's file that has none of that name."""
    helpers = [solution.layout.split(name) for name in solution.top_level_names if solution.is_solution(name)]
    helpers = [(module, name) for module, name in helpers if name not in {g.partition(".")[0] for g in graded[module]}]
    found = swaps[:]
    for swap in found:
        words = set(re.findall(r"\w+", "\n".join(swap.statements)))
        for module, name in [(module, name) for module, name in helpers if name in words and module != swap.module]:
            helpers.remove((module, name))
            whole = _swap(solution.files[module], module, [name], graded[module])
            found.append(replace(whole, targets={}, extras=whole.targets))
    return found[len(swaps) :]
