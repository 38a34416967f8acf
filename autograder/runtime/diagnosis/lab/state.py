"""What student code can keep from one call to the next: globals, attributes of classes, and default values."""

import copy
import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.arrays import as_array
from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.loading.statements import code_objects

_CONTAINERS = (list, dict, set, np.ndarray)
_MAX_ITEMS = 10_000


@dataclass
class Kept:
    name: str
    value: Any
    contents: Any  # as they were once the submission had loaded
    namespace: dict[str, Any] | None = None  # of a global
    default_of: Definition | None = None

    @property
    def is_changed(self) -> bool:
        if self.namespace is not None and self.namespace.get(self.name) is not self.value:
            return True
        return bool(summary(self.value) != summary(self.contents))

    def restore(self) -> None:
        if self.namespace is not None:
            self.namespace[self.name] = self.value
        if isinstance(self.value, np.ndarray):
            self.value[...] = self.contents
        elif isinstance(self.value, list):
            self.value[:] = self.contents
        elif isinstance(self.value, (dict, set)):
            self.value.clear()
            self.value.update(self.contents)


def summary(value: Any) -> Any:
    """Differs once an array or a container is changed in place."""
    if isinstance(value, dict):
        return [(id(key), id(item)) for key, item in value.items()]
    if isinstance(value, (list, set)):
        return sorted(map(id, value)) if isinstance(value, set) else list(map(id, value))
    array = as_array(value)
    return None if array is None else array.tobytes()


def kept_state(definitions: list[Definition]) -> list[Kept]:
    return list({(kept.name, id(kept.value)): kept for each in definitions for kept in _kept_by(each)}.values())


def _kept_by(definition: Definition) -> Iterator[Kept]:
    namespace = definition.function.__globals__
    names = dict.fromkeys(name for code in code_objects(definition.code) for name in code.co_names)
    for name in names:
        value = namespace.get(name)
        if name in namespace and (value is None or isinstance(value, (int, float)) or _is_container(value)):
            yield Kept(name, value, copy.copy(value), namespace)
    owner = namespace.get(definition.name.partition(".")[0])
    for name, value in vars(owner).items() if isinstance(owner, type) else ():
        if name in names and _is_container(value):
            yield Kept(name, value, copy.copy(value))
    if definition.function.__defaults__ or definition.function.__kwdefaults__:
        for name, parameter in inspect.signature(definition.function, follow_wrapped=False).parameters.items():
            if _is_container(parameter.default):
                yield Kept(name, parameter.default, copy.copy(parameter.default), default_of=definition)


def _is_container(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.flags.writeable and as_array(value) is not None
    return isinstance(value, _CONTAINERS) and len(value) <= _MAX_ITEMS
