"""Puts other definitions into a module while it loads, so that aliases, defaults and subclasses pick them up too."""

import __future__

from collections.abc import Collection
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from autograder.runtime.model.source import Swap

_IDENTITY = ("__name__", "__package__", "__file__", "__builtins__")  # so that imports and paths mean the same


class Swapper:
    def __init__(self, swap: Swap) -> None:
        self.swap = swap
        self.home: ModuleType | None = None  # the module that checks look for the targets in
        self.error: Exception | None = None
        self._roots = {target.partition(".")[0] for target in swap.targets}
        self._scope: dict[str, Any] = {}
        self._replacements: dict[str, Any] = {}

    def apply(self, module: ModuleType, assigned: Collection[str] = ()) -> None:
        """Replace the targets that `module` has by now, or has just tried to assign. Safe after every statement."""
        present = {root for root in self._roots if root in vars(module) or root in assigned}
        if present:
            self._install(module, {target for target in self.swap.targets if target.partition(".")[0] in present})

    def follow(self, module: ModuleType) -> None:
        """Let the replacements see the module's names as they are now, without putting any in again."""
        self._share(vars(module))

    def complete(self, module: ModuleType) -> None:
        """Once the module has loaded, add the targets that it never defined."""
        if module is self.home:
            self._install(module, {*self.swap.targets, *self.swap.extras})

    def _install(self, module: ModuleType, targets: set[str]) -> None:
        namespace = vars(module)
        if not self._replacements and not self._evaluate(namespace):
            return
        self._share(namespace)
        for target, replacement in self._replacements.items():
            class_name, _, name = target.rpartition(".")
            owner = namespace.get(class_name) if class_name else module
            if not isinstance(owner, (type, ModuleType)):
                continue
            if target in self.swap.extras:
                if not hasattr(owner, name) and (class_name or target in targets):
                    install(owner, name, replacement)
            elif target in targets:
                install(owner, name, replacement)

    def _evaluate(self, namespace: dict[str, Any]) -> bool:
        home = vars(self.home) if self.home else namespace
        self._scope = {name: home[name] for name in _IDENTITY if name in home}
        try:
            for statement in self.swap.statements:
                self._share(namespace)
                exec(_compiled(statement), self._scope)
            wanted = {**self.swap.targets, **self.swap.extras}
            self._replacements = {target: eval(expression, self._scope) for target, expression in wanted.items()}
            self.error = None
        except Exception as error:  # perhaps it needs a name that the module has yet to define
            self.error = error
        return self.error is None

    def _share(self, namespace: dict[str, Any]) -> None:
        self._scope.update({name: namespace[name] for name in self.swap.shared if name in namespace})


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
