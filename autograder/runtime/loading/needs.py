"""Works out which top-level statements graded code relies on.

An experiment is a statement that calls graded code, or uses what such a statement made. It is needed only if graded
code reads a value that it certainly sets. Other statements are set-up, and needed if they may affect graded code.
"""

import ast
import re

from autograder.runtime.loading.steps import DEFINITIONS, FILES, IMPORTS, Step, bound_by, root_name

_LIBRARY_SETUP = re.compile(r"\b(seed|(set|reset|init|load|build|config|register)\w*|\w*filter\w*|path\.\w+)$")
_MUTATOR = re.compile(r"append|extend|insert|update|add|fill|sort|reverse|pop|remove|clear|setdefault|register")
_WRITES_FILE = re.compile(r"save(z\w*|txt)?|dump|write\w*|tofile|mkdir|makedirs")
_ONLY_LOOKS = {"print", "display", "len", "type", "repr", "help", "check"}
_LOOKS_UP_ANYTHING = {"globals", "eval", "__dict__", "modules"}
_ARGUMENTS = "*"  # among a function's changes: whatever it is passed
Changes = set[tuple[str, bool]]  # a name, and whether its value is certain to change


class Needs:
    """Works out which steps the wanted names rely on."""

    def __init__(self, steps: list[Step], wanted: set[str], graded: set[str]) -> None:
        self._steps, self._wanted, self._graded = steps, wanted, graded
        self._definitions = {name: step for step in steps if step.is_definition for name in step.binds}
        self._imported = {name for step in steps if isinstance(step.node, IMPORTS) for name in step.binds}
        self._modules = {name for step in steps if isinstance(step.node, ast.Import) for name in step.binds}
        self._effects: dict[str, Changes] = {}
        self._set_by_method = {
            method.name: [name for node in method.body if isinstance(node, ast.Global) for name in node.names]
            for step in steps
            if isinstance(step.node, ast.ClassDef)
            for method in step.node.body
            if isinstance(method, ast.FunctionDef)
        }
        self._sets = {step: set(step.binds) for step in steps}
        self._touches = {step: set(step.binds) for step in steps}
        scalars = {name for step in steps if _assigns_scalar(step.node) for name in step.binds}
        scalars -= {name for step in steps if not _assigns_scalar(step.node) for name in step.binds}
        aliases: dict[str, set[str]] = {}
        for step in (step for step in steps if not step.is_free and not step.is_definition):
            aliases |= _aliases(step.nodes)
            changes = self._changes(step.nodes)
            changes |= {(original, False) for name, _ in changes for original in aliases.get(name, ())}
            self._touches[step] |= {name for name, is_certain in changes if is_certain or name not in scalars}
            self._sets[step] |= {name for name, is_certain in changes if is_certain}
        self._variables = set().union(*(self._touches[step] for step in steps if not step.is_free))
        self._experiments = self._find_experiments()

    def steps(self) -> set[Step]:
        # A decorator may file a function where graded code finds it.
        decorated = {name for name, step in self._definitions.items() if getattr(step.node, "decorator_list", None)}
        needed = self._reach(self._wanted | decorated)
        kept = self._essential_experiments() if any(self._sets[step] & needed for step in self._experiments) else set()
        # Backwards, because a statement can only rely on those before it.
        for step in reversed(self._steps):
            if step not in self._experiments and (self._touches[step] & needed or self._is_setup(step, kept)):
                kept.add(step)
            if step in kept and (reads := step.reads(self._variables) | step.calls) - needed:
                needed |= self._reach(reads)
        return kept

    def _find_experiments(self) -> set[Step]:
        """Also settles what each is taken to set."""
        runs_graded = self._graded & self._definitions.keys()
        while callers := {n for n, step in self._definitions.items() if step.mentions & runs_graded} - runs_graded:
            runs_graded |= callers
        runs_graded |= self._graded & self._imported
        experiments: set[Step] = set()
        results: set[str] = set()
        settings: set[str] = set()
        for step in (step for step in self._steps if not step.is_definition):
            uses_results = bool(step.reads(results))
            if not uses_results and not step.calls & runs_graded:
                results -= _overwrites(step)
                settings |= step.binds
                continue
            experiments.add(step)
            self._sets[step] |= self._touches[step] & results  # model.fit()
            imports = {bound_by(node) for node in step.nodes if isinstance(node, ast.alias)}
            self._sets[step] -= (step.targets(ast.For) | imports) & settings  # for rate in rates:
            if uses_results or step.calls & self._graded:  # predict = predict(model, X)
                self._sets[step] -= _overwrites(step) & self._definitions.keys()
            results |= self._sets[step] - self._definitions.keys() - self._imported
        return experiments

    def _essential_experiments(self) -> set[Step]:
        kept, live = set(), self._reach(self._wanted, exactly=True)
        names = self._variables | self._definitions.keys()
        # What graded code itself writes to, such as a log or a cache, only has to exist.
        written = {name for graded in self._graded & self._definitions.keys() for name, _ in self._effects_of(graded)}
        live -= {name for step in self._steps if step not in self._experiments for name in step.binds & written}
        for step in reversed(self._steps):
            is_live = self._sets[step] & live
            live -= _overwrites(step) & self._sets[step] - self._definitions.keys()
            if is_live and step in self._experiments:
                kept.add(step)
                live |= self._reach(step.reads(names) | step.reads_later(names), exactly=True)
            elif is_live and step in self._definitions.values():  # for its default arguments
                kept.add(step)
                live |= self._reach(step.reads(names), exactly=True)
        return kept

    def _reach(self, names: set[str], exactly: bool = False) -> set[str]:
        """`names`, and the globals that the functions behind them read, or unless `exactly` might."""
        among = self._variables | self._definitions.keys() if exactly else self._variables
        found, pending, unseen = set(names), set(names), set(self._steps)
        if exactly:  # a definition that a later one replaces is never called
            unseen -= self._experiments | {s for s in unseen if s.is_definition} - {*self._definitions.values()}
        while sources := {step for step in unseen if self._touches[step] & pending}:
            unseen -= sources
            for step in sources:
                found |= step.reads_later(among) | (set() if exactly else step.mentions & self._definitions.keys())
                found |= self._variables if not exactly and step.mentions & _LOOKS_UP_ANYTHING else set()
                pending |= found | step.reads(among)
        return found

    def _is_setup(self, step: Step, kept: set[Step]) -> bool:
        """What may bind any name, a library setting, or what steers a needed `try`."""
        match step.node:
            case _ if isinstance(step.node, IMPORTS) or step.calls & {"exec", "globals"}:
                return True
            case ast.Expr(ast.Call()) if self._sets_up_library(step.node):
                return True
            case ast.Expr() | ast.Assert() | ast.Raise() if step.guards and isinstance(step.guards[-1], ast.Try):
                return any(step.guards[-1] in other.guards and not isinstance(other.node, IMPORTS) for other in kept)
        return False

    def _sets_up_library(self, statement: ast.AST) -> bool:
        """A call such as `np.random.seed(0)`, or to a helper that makes one and has no loop."""
        match statement:
            case ast.Expr(ast.Call(ast.Name(callee))) if callee in self._definitions:
                nodes = self._definitions[callee].nodes
                calls = [] if any(isinstance(node, (ast.For, ast.While)) for node in nodes) else nodes
            case _:
                calls = [getattr(statement, "value", statement)]
        return any(
            root_name(call.func) in self._imported and _LIBRARY_SETUP.search(ast.unparse(call.func))
            for call in calls
            if isinstance(call, ast.Call)
        )

    def _changes(self, nodes: list[ast.AST]) -> Changes:
        """The objects that `nodes` change in place. A call whose result is thrown away is made for that."""
        changes: Changes = set()
        for node in nodes:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                changes |= {(name, True) for name in self._set_by_method.get(node.func.attr, ())}
                changes |= {(FILES, True)} if _WRITES_FILE.fullmatch(node.func.attr) else set()
            match node:
                case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                    changes.add((root_name(node), True))
                case ast.Call(ast.Name("setattr"), [target, *_]):
                    changes.add((root_name(target), True))
                case ast.Call(ast.Attribute(target, method)) if _MUTATOR.fullmatch(method):
                    if getattr(target, "id", "") not in self._modules:  # np.append changes nothing
                        changes.add((root_name(target), root_name(target) not in self._imported))
                case ast.Call(ast.Name(callee)) if callee in self._definitions and callee not in self._graded:
                    for name, is_certain in self._effects_of(callee):
                        changes |= {(n, is_certain) for n in (_arguments(node) if name == _ARGUMENTS else [name])}
                case ast.Expr(ast.Call(function) as call) if root_name(function) not in _ONLY_LOOKS:
                    if isinstance(function, ast.Attribute) and root_name(function) not in self._imported:
                        changes.add((root_name(function), False))
                    if root_name(function) not in self._definitions:
                        changes |= {(name, False) for name in _arguments(call) - self._definitions.keys()}
        return {change for change in changes if change[0]}

    def _effects_of(self, name: str) -> Changes:
        """What calling a helper changes."""
        if name not in self._effects:
            self._effects[name] = set()  # it may call itself
            nodes = self._definitions[name].nodes
            parameters = {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
            own = {bound_by(node) for node in nodes if isinstance(node, (ast.Name, ast.alias, *DEFINITIONS))}
            self._effects[name] = {
                (_ARGUMENTS if changed in parameters else changed, is_certain)
                for changed, is_certain in self._changes(nodes)
                if changed not in own - parameters | {"self"}
            } | {(declared, True) for declared in self._definitions[name].declared_global}
        return self._effects[name]


def _aliases(nodes: list[ast.AST]) -> dict[str, set[str]]:
    """Names that may come to stand for a part of others: `row = TABLE[0]`, `for row in TABLE`."""
    found: dict[str, set[str]] = {}
    for node in nodes:
        match node:
            case ast.For(target, value) | ast.Assign([target], ast.Name() | ast.Subscript() | ast.Attribute() as value):
                originals = {part.id for part in ast.walk(value) if isinstance(part, ast.Name)}
                found |= {bound_by(part): originals for part in ast.walk(target)}
    return found


def _arguments(call: ast.Call) -> set[str]:
    return {
        root_name(a) for a in (*call.args, *(keyword.value for keyword in call.keywords)) if not isinstance(a, ast.Call)
    }


def _overwrites(step: Step) -> set[str]:
    """Names whose earlier values are gone once it has run."""
    targets = step.node.targets if isinstance(step.node, ast.Assign) and not step.guards else []
    return {name.id for target in targets for name in getattr(target, "elts", [target]) if isinstance(name, ast.Name)}


def _assigns_scalar(node: ast.stmt) -> bool:
    return isinstance(node, (ast.Assign, ast.AnnAssign)) and isinstance(node.value, ast.Constant)
