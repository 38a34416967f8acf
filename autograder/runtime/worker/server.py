"""Carries out a check's requests on a module. Objects stay here, and the check gets numbered handles to them."""

import operator
import pkgutil
import sys
from functools import partial
from types import ModuleType
from typing import Any

from autograder.runtime.confinement.blocked import blocked_actions
from autograder.runtime.loading.plotting import is_deferred_result, real
from autograder.runtime.loading.printing import Printed
from autograder.runtime.loading.tracebacks import describe
from autograder.runtime.protocol.calls import Callback, CallbackReply, Change, ObjectChange, Reply, Request
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.codecs import codec_of, is_array_like, summary
from autograder.runtime.protocol.lineage import lineage_of
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.protocol.operations import OPERATIONS
from autograder.runtime.protocol.side import TENSOR_TAGS, Side
from autograder.runtime.protocol.torch_modes import CalleeModes
from autograder.runtime.protocol.wire import Decoder, Encoder, Instead, TooLarge
from autograder.runtime.worker import attributes, shared_state
from autograder.runtime.worker.code_reading import find_loop, find_use
from autograder.runtime.worker.figures import drawn_figure
from autograder.runtime.worker.passed_objects import PassedObjects
from autograder.runtime.worker.programs import run_program

_OPERATIONS: dict[str, Any] = {
    **OPERATIONS,
    "find_loop": find_loop,
    "find_use": find_use,
    "run_program": run_program,
    "draw": drawn_figure,
    **shared_state.OPERATIONS,
}
_CONTAINERS = {list, set, dict}
_ONLY_READ = (type, sum, min, max, len, sorted, list, tuple)  # of what `call_in_worker` may be given


class _Arguments:
    """What a request passed in, and how it was before the call."""

    def __init__(self, mutables: list[Any]) -> None:
        self.mutables = mutables
        self._alive: list[Any] = []  # so that their ids stay theirs
        self._before = [_items(each) if type(each) in _CONTAINERS else summary(each, self._alive) for each in mutables]

    def changed(self) -> list[int]:
        """The indexes of the mutables that are no longer as they came. A container's items are among those too."""
        indexes = []
        for index, (value, before) in enumerate(zip(self.mutables, self._before)):
            if type(value) in _CONTAINERS:
                now = _items(value)
                is_same = len(now) == len(before) and all(map(operator.is_, now, before))
            else:
                is_same = summary(value, self._alive) == before
            if not is_same:
                indexes.append(index)
        return indexes


def _items(container: Any) -> list[Any]:
    return [*container, *container.values()] if type(container) is dict else list(container)


class Server(Side):
    def __init__(self, module: ModuleType, capture: bool = True) -> None:
        super().__init__(is_check=False)
        self.last_error: BaseException | None = None
        self.assigned_to: list[Any] = []  # the objects whose attributes the check set or deleted
        self.may_have_changed_anything = False
        self._objects: list[Any] = [module]
        self._numbers = {id(module): 0}
        self._capture = capture
        self._printed = Printed()
        self._modes = CalleeModes()
        self._ask: Answer

    def exchange(self, frame: Frame, ask: Answer) -> Frame:
        """The reply to a request. `ask` reaches the functions that the check passed in."""
        self._ask = ask
        given, passed, reply = None, PassedObjects(), Reply()
        decoder = Decoder(frame, partial(self._resolve, passed), Request)
        request: Request = decoder.message
        operation, operands = request.operation, []
        outer = sys.stdout
        if self._capture:
            sys.stdout = self._printed
        try:
            if request.tensors:
                self._update_tensors(decoder)
            operands = list(map(decoder.unpack, request.operands))
            keywords = request.keywords and {name: decoder.unpack(value) for name, value in request.keywords.items()}
            given = _Arguments(decoder.mutables)
            if operation != "call":
                reply.unheeded = self._note(operation, operands)
            if "torch" in sys.modules:
                with self._modes.applied(request.modes):
                    value = _OPERATIONS[operation](*operands, **keywords)
            else:
                value = _OPERATIONS[operation](*operands, **keywords)
            return self._reply(reply, value, given, passed, is_attribute=operation == "getattr")
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not self._capture:
                raise
            self.last_error = error
            raised = describe(error)
            if operation == "getattr" and isinstance(error, AttributeError) and not raised.frames:
                raised = attributes.absent(raised, *operands)
            if isinstance(error, (TooLarge, MemoryError)):  # the changes cannot be sent either
                given, passed = None, PassedObjects()
            return self._reply(Reply(raised=raised, has_no_method=type(error) is _NoMethod), None, given, passed)
        finally:
            sys.stdout = outer

    def _note(self, operation: str, operands: list[Any]) -> Raised | None:
        """Keep track of what the check itself changes. Returns why that will have no effect, if so."""
        if operation in ("setattr", "delattr"):
            self.assigned_to.append(operands[0])
        elif operation == "same":  # a function that the check is about to call here
            self.may_have_changed_anything |= not any(operands[0] is function for function in _ONLY_READ)
        return attributes.unheeded(*operands[:2]) if operation == "setattr" else None

    def _reply(
        self, reply: Reply, value: Any, given: _Arguments | None, passed: PassedObjects, is_attribute: bool = False
    ) -> Frame:
        # A tensor cannot be made read-only, so one that is an attribute gets a twin: changing it then has its effect.
        encoder = Encoder(partial(self._export, passed, value if is_attribute else None))
        reply.value, reply.container = encoder.pack(value), shared_state.container_name(value)
        if given and (changed := given.changed()):
            reply.changes = _changes(given.mutables, changed, encoder)
        for index, attributes_set in passed.changes() if passed.watched else ():
            handle = self._handle(passed.watched[index])
            reply.object_changes.append(ObjectChange(index, encoder.pack(attributes_set), handle))
        reply.tensors = self._tensor_updates(encoder)
        if self._printed.tell():
            reply.printed = self._printed.take().encode(errors="replace")
        reply.blocked = list(blocked_actions)
        return encoder.frame(reply)

    def _export(self, passed: PassedObjects, attribute: Any, value: Any) -> Any:
        if codec_of(value):
            return self._tensors.export(value, always=value is attribute)
        if is_deferred_result(value):
            return Instead(real(value))
        if passed.watched and (index := passed.index_of(value)) is not None:
            return "passed", index
        return self._handle(value)

    def _handle(self, value: Any) -> list[Any]:
        number = self._numbers.setdefault(id(value), len(self._objects))
        if number == len(self._objects):
            self._objects.append(value)
        return ["handle", number, type(value).__name__, lineage_of(value)]

    def _resolve(self, passed: PassedObjects, tag: str, *parts: Any) -> Any:
        if tag == "handle":
            return self._objects[parts[0]] if len(parts) == 1 else _method(self._objects[parts[0]], parts[1])
        if tag in TENSOR_TAGS:
            return self._tensors.resolve(tag, *parts)
        exported: Any = tag, *parts
        match exported:
            case "named", name:
                return pkgutil.resolve_name(name)
            case "iterator", items:
                return iter(items)
            case "pickled", _, arrays, data:
                return passed.load(arrays, data)
        return self._callback(*parts)

    def _callback(self, number: int) -> Any:
        def callback(*args: Any, **kwargs: Any) -> Any:
            encoder = Encoder(partial(self._export, PassedObjects(), None))
            request = Callback(number, encoder.pack(args), encoder.pack(kwargs), self._tensor_updates(encoder))
            decoder = Decoder(self._ask(encoder.frame(request)), partial(self._resolve, PassedObjects()), CallbackReply)
            reply: CallbackReply = decoder.message
            self._update_tensors(decoder)
            if reply.error_type:
                raise decoder.unpack(reply.error_type)(decoder.unpack(reply.value))
            return decoder.unpack(reply.value)

        return callback


class _NoMethod(Exception):
    """The check will look the name up on its own, and so learn what is wrong with it."""


def _method(owner: Any, name: str) -> Any:
    try:
        method = getattr(owner, name)
    except Exception:
        raise _NoMethod from None
    if not callable(method):
        raise _NoMethod
    return method


def _changes(mutables: list[Any], changed: list[int], encoder: Encoder) -> list[Change]:
    changes = []
    for index in changed:
        if not is_array_like(mutables[index]):  # the arrays in a changed list remain the check's own
            encoder.known = {id(other): i for i, other in enumerate(mutables) if is_array_like(other)}
        changes.append(Change(index, encoder.pack(mutables[index])))
        encoder.known = {}
    return changes
