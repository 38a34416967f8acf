"""Carries out a check's requests on a module. Objects stay here, and the check gets numbered handles to them."""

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
_ONLY_READ = (type, sum, min, max, len, sorted, list, tuple)  # of what `call_in_worker` may be given


class _Arguments:
    """What a request passed in, and how it was before the call."""

    def __init__(self) -> None:
        self.objects = PassedObjects()
        self.mutables: list[Any] = []
        self.before: list[Any] = []
        self.alive: list[Any] = []  # so that their ids stay theirs

    def state(self, value: Any) -> Any:
        """What differs once `value` itself is changed. A container's items are mutables of their own."""
        if type(value) not in (list, set, dict):
            return summary(value, self.alive)
        items = [*value, *value.values()] if type(value) is dict else list(value)
        self.alive.append(items)
        return list(map(id, items))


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
        given, reply = _Arguments(), Reply()
        decoder = Decoder(frame, partial(self._resolve, given.objects), Request)
        request: Request = decoder.message
        operands: list[Any] = []
        outer = sys.stdout
        if self._capture:
            sys.stdout = self._printed
        try:
            self._update_tensors(decoder)
            operands = list(map(decoder.unpack, request.operands))
            keywords = {name: decoder.unpack(value) for name, value in request.keywords.items()}
            given.mutables, given.before = decoder.mutables, list(map(given.state, decoder.mutables))
            if request.operation in ("setattr", "delattr"):
                self.assigned_to.append(operands[0])
            elif request.operation == "same":  # a function that the check is about to call here
                self.may_have_changed_anything |= not any(operands[0] is function for function in _ONLY_READ)
            if request.operation == "setattr":
                reply.unheeded = attributes.unheeded(*operands[:2])
            if "torch" in sys.modules:
                with self._modes.applied(request.modes):
                    value = _OPERATIONS[request.operation](*operands, **keywords)
            else:
                value = _OPERATIONS[request.operation](*operands, **keywords)
            return self._reply(reply, value, given, is_attribute=request.operation == "getattr")
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not self._capture:
                raise
            self.last_error = error
            raised = describe(error)
            if request.operation == "getattr" and isinstance(error, AttributeError) and not raised.frames:
                raised = attributes.absent(raised, *operands)
            cannot_be_sent = isinstance(error, (TooLarge, MemoryError))
            return self._reply(Reply(raised=raised), None, _Arguments() if cannot_be_sent else given)
        finally:
            sys.stdout = outer

    def _reply(self, reply: Reply, value: Any, given: _Arguments, is_attribute: bool = False) -> Frame:
        # A tensor cannot be made read-only, so one that is an attribute gets a twin: changing it then has its effect.
        encoder = Encoder(partial(self._export, given.objects, value if is_attribute else None))
        reply.value, reply.container = encoder.pack(value), shared_state.container_name(value)
        for index, item in enumerate(given.mutables):
            if given.state(item) != given.before[index]:
                if not is_array_like(item):  # the arrays in a changed list remain the check's own
                    encoder.known = {id(other): i for i, other in enumerate(given.mutables) if is_array_like(other)}
                reply.changes.append(Change(index, encoder.pack(item)))
                encoder.known = {}
        for index, changed in given.objects.changes():
            handle = self._handle(given.objects.watched[index])
            reply.object_changes.append(ObjectChange(index, encoder.pack(changed), handle))
        reply.tensors = self._tensor_updates(encoder)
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
            return self._objects[parts[0]]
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
