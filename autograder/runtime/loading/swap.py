"""Puts other definitions into a module while it loads, so that aliases, defaults and subclasses pick them up too."""

import __future__

from functools import cache
from types import CodeType, ModuleType
from typing import Any

from autograder.runtime.model.source import Swap


class Swapper:
    def __init__(self, swap: Swap) -> None:
        self._swap = swap
        self._scope: dict[str, Any] = {}
        self._replacements: dict[str, Any] = {}
        self.error: Exception | None = None

    def apply(self, module: ModuleType, add_missing: bool = False) -> None:
        """Replace the targets that `module` has by now. Safe to repeat after every statement."""
        namespace = vars(module)
        if not add_missing and not any(target.partition(".")[0] in namespace for target in self._swap.targets):
            return
        if not self._replacements and not self._evaluate(namespace):
            return
        self._share(namespace)
        for target, replacement in self._replacements.items():
            class_name, _, name = target.rpartition(".")
            owner = namespace.get(class_name) if class_name else module
            if not isinstance(owner, (type, ModuleType)) or (target in self._swap.extras and hasattr(owner, name)):
                continue
            if class_name or add_missing or name in namespace:
                install(owner, name, replacement)

    def _evaluate(self, namespace: dict[str, Any]) -> bool:
        self._scope = {"__name__": namespace["__name__"]}
        try:
            for statement in self._swap.statements:
                self._share(namespace)
                exec(_compiled(statement), self._scope)
            wanted = {**self._swap.targets, **self._swap.extras}
            self._replacements = {target: eval(expression, self._scope) for target, expression in wanted.items()}
            self.error = None
        except Exception as error:  # perhaps it needs a name that the module has yet to define
            self.error = error
        return self.error is None

    def _share(self, namespace: dict[str, Any]) -> None:
        self._scope.update({name: namespace[name] for name in self._swap.shared if name in namespace})


@cache
def _compiled(statement: str) -> CodeType:
    code: CodeType = compile(statement, "<swapped in>", "exec", __future__.annotations.compiler_flag)
    return code


def install(owner: type | ModuleType, name: str, replacement: Any) -> None:
    old = vars(owner).get(name)
    if old is replacement:
        return
    aliases = []
    if isinstance(owner, type):
        aliases = [alias for alias, value in vars(owner).items() if value is old and callable(old)]
        code = getattr(replacement, "__code__", None)
        if code and "__class__" in code.co_freevars:  # what `super()` starts from
            replacement.__closure__[code.co_freevars.index("__class__")].cell_contents = owner
    for alias in {name, *aliases}:
        setattr(owner, alias, replacement)
