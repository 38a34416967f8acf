"""Turns what a check does to `student` or `reference` into requests, and the replies into values and exceptions."""

import copy
import sys
from typing import Any

import numpy as np

from autograder.runtime.checks.execution import Call, Execution, Transport, current
from autograder.runtime.checks.failure import Failure, Unsupported
from autograder.runtime.checks.proxy.exceptions import builtin_exception, relayed
from autograder.runtime.checks.proxy.handles import CallableHandle, Handle
from autograder.runtime.checks.proxy.imports import ImportedName
from autograder.runtime.checks.rng import StableGenerator
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.calls import Callback, CallbackReply, Reply, Request
from autograder.runtime.protocol.channel import Frame
from autograder.runtime.protocol.operations import ARITHMETIC
from autograder.runtime.protocol.wire import GENERATORS, Decoder, Encoder, Instead, random_state, set_random_state
from autograder.runtime.text import printable
from autograder.runtime.worker.client import Stopped

_SHARED_LIBRARIES = ("builtins", "math", "numpy")  # their functions are passed by name


class Link:
    def __init__(self, execution: Execution, transport: Transport, is_student: bool) -> None:
        self._execution, self._transport, self._is_student = execution, transport, is_student
        self.module = Handle(self, 0, "module")
        self._handles = {0: self.module}
        self._functions: dict[str, CallableHandle] = {}  # saves a round trip on each call
        self._callbacks: list[Any] = []
        self._callback_error: Exception | None = None

    def request(self, operation: str, operands: tuple[Any, ...], keywords: dict[str, Any] | None = None) -> Any:
        __tracebackhide__ = True
        execution, subject = self._execution, operands[0]
        is_lookup = subject is self.module and operation == "getattr"
        if is_lookup and operands[1] in self._functions:
            return self._functions[operands[1]]
        if subject is self.module and not is_lookup:
            self._functions.clear()
        if execution.fatal:
            raise execution.fatal
        call = _describe(operation, operands, keywords or {}, is_lookup)
        if self._is_student:
            self._note(operation, operands, call)
        try:
            # Frozen, so that `layer.W[0, 0] += h` fails instead of changing a copy.
            call.result = self._send(operation, operands, call, read_only=self._reads_object(operation, subject))
        except (Stopped, Unsupported) as error:
            execution.fatal = error
            raise
        if operation == "getattr" and type(call.result) is CallableHandle:
            call.result._label, call.result._is_global = call.name, is_lookup
            if is_lookup:
                self._functions[call.name] = call.result
        elif self._is_student and operation == "getattr":
            execution.last_call = call
        return call.result

    def _note(self, operation: str, operands: tuple[Any, ...], call: Call) -> None:
        execution = self._execution
        execution.requests += 1
        if operation == "getattr":
            execution.names_used.add(operands[1])
        if operation in ARITHMETIC:
            execution.used_operators = True
            if not execution.allows_operators:  # or `abs(answer - expected)` could be made to say zero
                handle = next(operand for operand in operands if isinstance(operand, Handle))
                raise Failure(f"Expected numbers, but got an object of type {handle._type_name}.", got="object")
        if operation == "call" or operation in ARITHMETIC:
            execution.last_call = call

    def _reads_object(self, operation: str, subject: Any) -> bool:
        return not subject._is_global if operation == "call" else operation in ("getattr", "getitem", "next")

    def _send(self, operation: str, operands: tuple[Any, ...], call: Call, read_only: bool) -> Any:
        __tracebackhide__ = True
        encoder = Encoder(self._export, None if self._is_student else self._execution.unspoiled)
        packed, ends = [], []
        for operand in operands:
            packed.append(encoder.pack(operand))
            ends.append(len(encoder.mutables))
        keywords = {name: encoder.pack(value) for name, value in call.keywords.items()}
        request = encoder.frame(Request(operation, packed, keywords))
        frame = self._transport(request, self._answer, call.name.rpartition(".")[2])
        self._execution.largest_reply = max(self._execution.largest_reply, len(frame))
        if len(frame) > self._execution.max_reply:
            raise Failure(f"The result of {call.name} is far too large: {len(frame) >> 20} MB.", got="too large")
        try:
            decoder = Decoder(frame, self._resolve, Reply)
            reply: Reply = decoder.message
            decoder.read_only = read_only
            value = decoder.unpack(reply.value)
            decoder.read_only = False
            for index, change in ((change.index, change.value) for change in reply.changes):
                decoder.known = dict(enumerate(encoder.mutables)) if change[0] != "array" else {}
                self._write_back(encoder.mutables[index], decoder.unpack(change))
                if change[0] != "random":  # drawing is what a generator is for
                    call.changed.append(sum(end <= index for end in ends) - 1)
            raised = reply.raised
            text = reply.printed.decode(errors="replace")
            for action in reply.blocked[:5]:
                self._execution.blocked.add(printable(action, 50))
        except Exception as error:
            raise Stopped(Status.CRASH, "sent the grader a reply that makes no sense") from error
        if text:
            sys.stdout.write(text)
        inner, self._callback_error = self._callback_error, None
        if raised and inner and raised.message == str(inner)[: len(raised.message)]:
            raise inner  # it knows where it came from, which its copy does not
        if raised:
            raise relayed(raised, self._execution.exceptions, self._is_student)
        return value

    def _write_back(self, target: Any, new: Any) -> None:
        """Make a changed argument show in the check's own object, until the check ends."""
        old = copy.deepcopy(target) if isinstance(target, GENERATORS) else copy.copy(target)
        if _overwrite(target, new):
            self._execution.cleanup.callback(_overwrite, target, old)
            if self._is_student:
                self._execution.unspoiled.setdefault(id(target), old)
            else:
                self._execution.unspoiled.pop(id(target), None)

    def _export(self, value: Any) -> Any:
        if type(value) is ImportedName:
            return Instead(value._resolve())
        if isinstance(value, Handle) and value._link is self:
            return ["handle", value._number]
        if isinstance(value, StableGenerator):
            return Instead(value.independent())
        if not callable(value):
            raise Unsupported(
                f"a {type(value).__name__} cannot be passed to the other process; pass plain data or a function"
            )
        for library in () if isinstance(value, Handle) else _SHARED_LIBRARIES:
            if getattr(sys.modules[library], name := str(getattr(value, "__name__", "")), None) is value:
                return ["named", f"{library}:{name}"]
        self._callbacks.append(value)
        return ["callback", len(self._callbacks) - 1]

    def _resolve(self, tag: str, number: int, type_name: str, is_callable: bool) -> Handle:
        if number not in self._handles:
            kind = CallableHandle if is_callable else Handle
            self._handles[number] = kind(self, int(number), printable(type_name, 80))
        return self._handles[number]

    def _answer(self, request: Frame) -> Frame:
        """Run a function that the check passed in. It can be called, and nothing else."""
        outcome: tuple[Any, Any]
        outer_call = self._execution.last_call
        try:
            decoder = Decoder(request, self._resolve, Callback)
            callback: Callback = decoder.message
            args, kwargs = decoder.unpack(callback.arguments), decoder.unpack(callback.keywords)
            outcome = self._callbacks[callback.function](*args, **kwargs), None
        except Exception as error:
            self._callback_error = error
            outcome = str(error), builtin_exception([kind.__name__ for kind in type(error).__mro__])
        self._execution.last_call = outer_call
        encoder = Encoder(self._export)
        return encoder.frame(CallbackReply(*map(encoder.pack, outcome)))


def _describe(operation: str, operands: tuple[Any, ...], keywords: dict[str, Any], is_lookup: bool) -> Call:
    subject = operands[0]
    if operation != "getattr":
        return Call(subject._label if operation == "call" else f"__{operation}__", operands[1:], keywords)
    owner = subject._label if subject._is_global else subject._type_name
    return Call(operands[1] if is_lookup else f"{owner}.{operands[1]}", is_read=True)


def _overwrite(target: Any, new: Any) -> bool:
    if isinstance(target, np.ndarray):
        if not target.flags.writeable or (target.shape, target.dtype) != (new.shape, new.dtype):
            return False
        target[...] = new
    elif isinstance(target, GENERATORS):
        set_random_state(target, random_state(new))
    elif type(target) is list:
        target[:] = new
    elif type(target) in (dict, set):
        target.clear()
        target.update(new)
    else:
        return False
    return True


def call_in_worker(function: Any, *args: Any) -> Any:
    """Apply a built-in or a numpy function to student objects where they live, in one round trip."""
    __tracebackhide__ = True
    link = current().student._link
    return link.request("call", (link.request("same", (function,)), *args))


def connect(execution: Execution, student: Transport, reference: Transport) -> Execution:
    execution.student, execution.reference = (
        Link(execution, student, True).module,
        Link(execution, reference, False).module,
    )
    return execution
