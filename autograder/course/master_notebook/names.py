"""Whose each name in a master notebook is: what a question defines, and what a test takes from earlier cells."""

import ast
import builtins
import re

from autograder.course.master_notebook.model import Cell, Master, Question, Refused, Test
from autograder.course.master_notebook.statements import Statement, statements

_CHEAP_IMPORT = re.compile(r"(import|from) (numpy|math|random|collections|itertools)( |$)")
_RANDOM = re.compile(r"rand|rng|time|environ", re.I)


def runs(cell: Cell) -> bool:
    """Whether grading runs the cell. One that is there to show an error does not stop a notebook."""
    tags = cell.metadata.get("tags", ())
    shows_error = "raises-exception" in tags or any(output.get("output_type") == "error" for output in cell.outputs)
    is_given = not cell.is_answer and not cell.is_test
    return cell.kind == "code" and "otter_ignore" not in tags and not (shows_error and is_given)


class Names:
    def __init__(self, master: Master) -> None:
        self._master = master
        self._statements = [found for cell in master.cells if runs(cell) for found in statements(cell, cell.source)]
        self.work = [statement for statement in self._statements if not statement.cell.is_test]
        self._imported = {name for statement in self.work if statement.is_import for name in statement.binds}
        self._functions = {name for statement in self.work if statement.is_definition for name in statement.binds}
        self._set_ups: dict[tuple[int, str], list[str]] = {}
        self._position = {id(cell): position for position, cell in enumerate(master.cells)}

    def is_bound(self, name: str) -> bool:
        return any(name in statement.binds for statement in self._statements)

    def defines(self, question: Question) -> list[str]:
        """What its solutions bind or change, without the helpers that only they know of."""
        own = [s for s in self.work if s.cell.question is question and s.is_solution and not s.is_import]
        known = set().union(*(s.reads for s in self._statements if s not in own))
        known.update(*(re.findall(r"\w+", s.cell.handed_out or "") for s in own))
        known.update(*(self._arguments(test) for test in question.tests))
        names = [name for statement in own for name in sorted(statement.binds | statement.changes)]
        defined = {name for statement in self.work for name in statement.binds} - self._imported
        return [name for name in dict.fromkeys(names) if name in known and name in defined]

    def defined_before(self, test: Test) -> list[str]:
        earlier = self._before(test)
        return sorted({name for s in earlier if not s.cell.is_test and not s.is_import for name in s.binds})

    def shared(self, test: Test) -> list[str]:
        """The notebook's globals that its functions use."""
        definitions = (s for s in self._before(test) if not s.cell.is_test and (s.is_definition or s.holds(ast.Lambda)))
        used = set().union(*(statement.used_by_functions for statement in definitions))
        bound = {name for statement in self._statements if not statement.is_import for name in statement.binds}
        return sorted(used & bound)

    def set_up(self, test: Test) -> list[str]:
        """The statements of earlier cells that run in the grader with the test, where no student can change them.

        They are the imports, the given functions and constants, and what earlier tests did. All else is the student's.
        """
        key = test.cell.number, test.visibility
        if key not in self._set_ups:
            self._set_ups[key] = self._find_set_up(test)
        return self._set_ups[key]

    def _find_set_up(self, test: Test) -> list[str]:
        needed, bound = self._arguments(test), set[str]()
        for statement in statements(test.cell, test.source):
            needed |= statement.reads - bound
            bound |= statement.binds
        earlier, found = self._before(test), []
        local: set[tuple[int, str]] = set()  # what an earlier test needs from its own cell
        for statement in reversed(earlier):
            if statement.cell.is_test:
                is_wanted = self._prepares(statement, test, needed, local)
                local |= {(statement.cell.number, name) for name in statement.reads if is_wanted}
            else:
                is_wanted = bool(statement.binds & (needed | {"*"})) and self._is_trusted(statement, earlier)
            if not statement.cell.is_test or (is_wanted and isinstance(statement.node, ast.Assign)):
                needed -= statement.binds
            if is_wanted:
                found.append(statement.source)
                needed |= statement.reads
        # A function may use what is defined after it.
        late = [s.source for s in earlier if s.binds & needed and not s.cell.is_test and self._is_trusted(s, earlier)]
        return [*reversed(found), *(source for source in late if source not in found)]

    def left_for_later(self, cell: Cell) -> str:
        """What a test cell's visible part defines that later cells may use, with each line where it was."""
        if not self._master.tests_share_names:
            return ""
        visible = [s for s in self._statements if s.cell is cell and self._is_visible(s)]
        later = [s for s in self.work if self._position[id(s.cell)] > self._position[id(cell)]]
        needed, kept = set().union(*(statement.reads for statement in later)) - self._functions, list[str]()
        for statement in reversed(visible):
            # A student may rely on what the solution does not, if it costs nothing to give.
            is_free = statement.reads <= self._imported | set(vars(builtins))
            if statement.is_import:
                is_free = bool(_CHEAP_IMPORT.match(statement.source))
            is_needed = (statement.binds | statement.changes) & needed - (
                set() if statement.is_import else self._imported
            )
            if not statement.holds((ast.Assert, ast.Delete)) and (is_needed or (is_free and statement.binds)):
                kept.insert(0, statement.source)
                needed |= statement.reads - self._functions
        return "\n".join(kept)

    def _before(self, test: Test) -> list[Statement]:
        """Otter runs a question's tests at its end, and nbgrader where they stand."""
        cells = [test.cell]
        if not self._master.tests_share_names:
            cells = [cell for cell in self._master.cells if cell.question is test.cell.question]
        end, own = self._position[id(cells[-1])], self._position[id(test.cell)]
        return [
            statement
            for statement in self._statements
            if self._position[id(statement.cell)] < (own if statement.cell.is_test else end + 1)
        ]

    def _arguments(self, test: Test) -> set[str]:
        if not test.calls_function:
            return set()
        match statements(test.cell, test.source):
            case [Statement(node=ast.FunctionDef(args=arguments)), *rest] if len(rest) < 2:
                return {argument.arg for argument in (*arguments.args, *arguments.kwonlyargs)}
        raise Refused(test.cell.number, "with ok_format: false, a test is one function and at most one call to it.")

    def _prepares(self, statement: Statement, test: Test, needed: set[str], local: set[tuple[int, str]]) -> bool:
        """Whether this part of an earlier test leaves something that `test` needs."""
        cell = statement.cell
        if isinstance(statement.node, ast.Assert) or (test.visibility == "visible" and not self._is_visible(statement)):
            return False
        if self._master.tests_share_names:
            changed = statement.changes - self._imported
            return bool((statement.binds | changed) & (needed | {"*"}) - self._functions)
        if cell.question is not test.cell.question or test.calls_function:
            return False
        own = {name for other in self._statements if other.cell is cell for name in other.binds}
        is_needed_there = any((cell.number, name) in local for name in statement.binds)
        return is_needed_there or bool(statement.changes & needed - own - self._imported)

    def _is_visible(self, statement: Statement) -> bool:
        tests = statement.cell.question.tests if statement.cell.question else []
        visible = (test for test in tests if test.cell is statement.cell and test.visibility == "visible")
        lines = slice(statement.node.lineno - 1, statement.node.end_lineno)
        return any(test.source.split("\n")[lines] == statement.cell.lines[lines] for test in visible)

    def _is_trusted(self, statement: Statement, earlier: list[Statement]) -> bool:
        """Whether it is the author's alone, and means the same in any process."""
        if statement.is_import:
            return True
        if statement.cell.is_answer:
            return False
        others = [other for other in earlier if other is not statement and not other.cell.is_test]
        if any(statement.binds & other.binds for other in others if other.cell.is_answer):
            return False
        if isinstance(statement.node, ast.FunctionDef):
            return not statement.holds(ast.Global) and not _updates_in_loop(statement.node)
        if not isinstance(statement.node, (ast.Assign, ast.AnnAssign)) or _RANDOM.search(statement.source):
            return False
        if self._master.seed and self._master.seed.variable in statement.binds:
            return False
        users = (other for other in others if other.cell.is_answer or not other.is_definition)
        is_untouched = not any(statement.binds & (other.reads | other.binds) for other in users)
        return is_untouched and statement.reads <= self._imported | set(vars(builtins))


def _updates_in_loop(function: ast.FunctionDef) -> bool:
    """As a training loop does with `for w in net.parameters(): w -= ...`, which works only beside those arrays."""
    targets = (loop.target for loop in ast.walk(function) if isinstance(loop, ast.For))
    names = {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    updated = (node.target for node in ast.walk(function) if isinstance(node, ast.AugAssign))
    return any(re.split(r"\W", ast.unparse(target))[0] in names for target in updated)
