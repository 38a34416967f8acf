"""Makes what a call changed in its arguments show in the check's own objects, until the check ends."""

import copy
import inspect
from functools import partial
from typing import Any

from autograder.runtime.checks.execution import Execution
from autograder.runtime.protocol.codecs import codec_of, libraries_of


class WriteBack:
    def __init__(self, execution: Execution, is_student: bool) -> None:
        self.fitted: dict[int, Any] = {}  # by id: the handles of the estimators that now live in the other process
        self._execution, self._is_student = execution, is_student
        self._restored: set[int] = set()

    def value(self, target: Any, new: Any) -> None:
        codec = codec_of(target)
        if not codec or not codec.overwrite or codec is not codec_of(new):
            raise ValueError("not a change of that argument")
        if new is not target:  # a linked tensor is up to date already
            self.remember(target)
            codec.overwrite(target, new)

    def remember(self, target: Any) -> None:
        """Call before `target` changes. The reference is given it as it was before any student code changed it."""
        unspoiled, codec = self._execution.unspoiled, codec_of(target)
        make_copy = codec.copy if codec else copy.copy
        old = None
        if id(target) not in self._restored:
            self._restored.add(id(target))
            if codec and codec.overwrite:
                old = make_copy(target)
                self._execution.cleanup.callback(codec.overwrite, target, old)
            else:
                self._execution.cleanup.callback(_restore_attributes, target, dict(vars(target)))
        if not self._is_student:
            unspoiled.pop(id(target), None)
        elif id(target) not in unspoiled:
            unspoiled[id(target)] = make_copy(target) if old is None else old

    def attributes(self, target: Any, changed: dict[str, Any], handle: Any) -> None:
        self.remember(target)
        for name, new in changed.items():
            if type(name) is str and not name.startswith("__") and not callable(getattr(type(target), name, None)):
                vars(target)[name] = _in_same_container(vars(target).get(name), new)
        if "sklearn" in libraries_of(type(target)):
            self._forward_methods(target, handle)

    def _forward_methods(self, estimator: Any, handle: Any) -> None:
        """scikit-learn's compiled code trusts a fitted estimator's arrays, so it must not run on a student's here."""
        self.fitted[id(estimator)] = handle
        for name, _ in inspect.getmembers(type(estimator), inspect.isfunction):
            if not name.startswith("_") and hasattr(estimator, name):
                vars(estimator)[name] = partial(_call_method, handle, name)


def _call_method(handle: Any, name: str, /, *args: Any, **kwargs: Any) -> Any:
    return getattr(handle, name)(*args, **kwargs)


def _in_same_container(old: Any, new: Any) -> Any:
    """Every dict crosses as a plain one, but an optimizer's state has to stay a defaultdict."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    container = copy.copy(old)
    container.clear()
    container.update(new)
    return container


def _restore_attributes(target: Any, old: dict[str, Any]) -> None:
    vars(target).clear()
    vars(target).update(old)
