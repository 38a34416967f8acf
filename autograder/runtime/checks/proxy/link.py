"""Turns what a check does to `student` or `reference` into requests, and the replies into values and exceptions."""

import sys
from functools import cached_property
from types import FrameType
from typing import TYPE_CHECKING, Any

from autograder.runtime.checks.execution import Call, Execution, Transport, current
from autograder.runtime.checks.failure import Failure, Unsupported
from autograder.runtime.checks.proxy.exceptions import builtin_exception, relayed
from autograder.runtime.checks.proxy.handles import CallableHandle, Handle
from autograder.runtime.checks.proxy.message import Message
from autograder.runtime.checks.proxy.method_calls import Method, NoMethod, is_about_to_call
from autograder.runtime.checks.proxy.write_back import WriteBack
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.calls import Callback, CallbackReply, Reply, Request
from autograder.runtime.protocol.channel import Frame
from autograder.runtime.protocol.codecs import codec_of, is_array_like
from autograder.runtime.protocol.operations import ARITHMETIC
from autograder.runtime.protocol.side import BACKWARD, Side
from autograder.runtime.protocol.torch_modes import CheckModes
from autograder.runtime.protocol.wire import Decoder
from autograder.runtime.text import printable
from autograder.runtime.worker.client import Stopped

if TYPE_CHECKING:
    from autograder.runtime.protocol.tensors import LinkedTensors

_CALLS = ("call", "draw")


class Link(Side):
    """`joins_lookups` is for requests that nobody records, as it makes them depend on the version of Python."""

    def __init__(self, execution: Execution, transport: Transport, is_student: bool, joins_lookups: bool = False):
        super().__init__(is_check=True)
        self.module = Handle(self, 0, "module")
        self.container = ""  # of the latest reply
        self._execution, self._transport, self._is_student = execution, transport, is_student
        self._handles = {0: self.module}
        self._functions: dict[str, CallableHandle] = {}  # saves a round trip on each call
        self._joins_lookups = joins_lookups
        self._deferred: Method | None = None  # whose arguments the check is working out
        self._callbacks: list[Any] = []
        self._callback_error: Exception | None = None

    # Most checks need none of the next three.
    @cached_property
    def _write_back(self) -> WriteBack:
        return WriteBack(self._execution, self._is_student)

    @cached_property
    def _modes(self) -> CheckModes:
        return CheckModes(self._execution.seed)

    def _link_tensors(self) -> "LinkedTensors":
        self._execution.cleanup.callback(self.release_tensors)
        return super()._link_tensors()

    def look_up(self, owner: Handle, name: str, caller: FrameType) -> Any:
        __tracebackhide__ = True
        if not (self._joins_lookups and is_about_to_call(caller, name)):
            return self.request("getattr", (owner, name))
        if self._deferred:
            self._catch_up()
        self._deferred = Method(self, owner, name, *_label_of(owner, name))
        return self._deferred

    def call_method(self, method: Method, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        __tracebackhide__ = True
        if method is self._deferred:
            execution, self._deferred = self._execution, None
            if execution.fatal:
                raise execution.fatal
            before = execution.requests, execution.last_call
            call = execution.last_call = Call(method.label, arguments, keywords)
            execution.requests += 2  # as many as the two are apart
            execution.names_used.add(method.name)
            try:
                return self._carry_out("call", (method, *arguments), call, read_only=not method.is_global)
            except NoMethod:
                execution.requests, execution.last_call = before
            method.found = self.request("getattr", (method.owner, method.name))
        return method.found(*arguments, **keywords)

    def _catch_up(self) -> None:
        """The arguments need student code too, as in `f(g(x))`, and `f` must be looked up before that runs."""
        __tracebackhide__ = True
        method, self._deferred = self._deferred, None
        assert method
        method.found = self.request("getattr", (method.owner, method.name))

    def request(self, operation: str, operands: tuple[Any, ...], keywords: dict[str, Any] | None = None) -> Any:
        __tracebackhide__ = True
        if self._deferred:
            self._catch_up()
        if self._is_student:
            self._execution.requests += 1
        if operation == "getattr":
            return self._get_attribute(*operands)
        subject = operands[0]
        if subject is self.module:
            self._functions.clear()
        call = Call(subject._label if operation in _CALLS else f"__{operation}__", operands[1:], keywords or {})
        if self._is_student and not self._execution.fatal:
            self._note(operation, operands, call)
        return self._carry_out(operation, operands, call, self._reads_object(operation, subject))

    def _get_attribute(self, owner: Handle, name: str) -> Any:
        __tracebackhide__ = True
        if owner is self.module and name in self._functions:
            return self._functions[name]
        if self._is_student:
            self._execution.names_used.add(name)
        label, is_global = _label_of(owner, name)
        call = Call(label, is_read=True)
        value = self._carry_out("getattr", (owner, name), call, self._reads_object("getattr", owner))
        if issubclass(type(value), CallableHandle):
            value._label, value._is_global = label, is_global
            if owner is self.module:
                self._functions[name] = value
        elif self._is_student:
            self._execution.last_call = call
        return value

    def _carry_out(self, operation: str, operands: tuple[Any, ...], call: Call, read_only: bool) -> Any:
        __tracebackhide__ = True
        if self._execution.fatal:
            raise self._execution.fatal
        sent = Message(self)
        try:
            call.result = self._send(sent, operation, operands, call, read_only)
        except (Stopped, Unsupported) as error:
            self._execution.fatal = error
            raise
        finally:
            sent.close()
        return call.result

    def _note(self, operation: str, operands: tuple[Any, ...], call: Call) -> None:
        execution = self._execution
        if operation in _CALLS:
            if call.name != BACKWARD:  # a report names the forward call
                execution.last_call = call
        elif operation in ARITHMETIC:
            execution.used_operators = True
            if not execution.allows_operators:  # or `abs(answer - expected)` could be made to say zero
                handle = next(operand for operand in operands if isinstance(operand, Handle))
                raise Failure(f"Expected numbers, but got an object of type {handle._type_name}.", got="object")
            execution.last_call = call

    def _reads_object(self, operation: str, subject: Any) -> bool:
        """If so the result is frozen, so that `layer.W[0, 0] += h` fails instead of changing a copy."""
        return not subject._is_global if operation == "call" else operation in ("getattr", "getitem", "next")

    def _send(self, sent: Message, operation: str, operands: tuple[Any, ...], call: Call, read_only: bool) -> Any:
        __tracebackhide__ = True
        execution, packed = self._execution, sent.pack_arguments(operands)
        keywords = dict(zip(call.keywords, sent.pack_arguments(call.keywords.values()))) if call.keywords else {}
        request = Request(operation, packed, keywords)
        if "torch" in sys.modules:
            request.modes = self._modes.read(may_draw=operation == "call")
            request.tensors = self._tensor_updates(sent.encoder)
        frame = self._transport(sent.encoder.frame(request), self._answer, call.name.rpartition(".")[2])
        if (size := len(frame)) > execution.largest_reply:
            execution.largest_reply = size
        if size > execution.max_reply and not self._linked:  # a model may be far larger than the reference's
            raise Failure(f"The result of {call.name} is far too large: {size >> 20} MB.", got="too large")
        try:
            decoder = Decoder(frame, sent.resolve, Reply)
            reply: Reply = decoder.message
            if reply.tensors:
                self._update_tensors(decoder)
            decoder.read_only = read_only
            value = decoder.unpack(reply.value)
            if reply.changes or reply.object_changes:
                decoder.read_only = False
                call.changed = self._apply_changes(reply, decoder, sent)
        except Exception as error:
            raise Stopped(Status.CRASH, "sent the grader a reply that makes no sense") from error
        if reply.blocked:
            execution.blocked.update(printable(action, 50) for action in reply.blocked[:5])
        if reply.unheeded and self._is_student:
            execution.root_cause = execution.root_cause or reply.unheeded
        self.container = reply.container
        if reply.printed:
            sys.stdout.write(reply.printed.decode(errors="replace"))
        inner, self._callback_error = self._callback_error, None
        if not reply.raised:
            return value
        if reply.has_no_method and type(operands[0]) is Method:
            raise NoMethod
        if inner and reply.raised.message == str(inner)[: len(reply.raised.message)]:
            call.ended_in_callback = True
            raise inner  # it knows where it came from, which its copy does not
        raise relayed(reply.raised, execution.exceptions, self._is_student)

    def _apply_changes(self, reply: Reply, decoder: Decoder, sent: Message) -> list[int]:
        """Returns the positions of the arguments that changed."""
        positions = []
        for change in reply.changes:
            target = sent.encoder.mutables[change.index]
            decoder.known = {} if is_array_like(target) else dict(enumerate(sent.encoder.mutables))
            self._write_back.value(target, decoder.unpack(change.value))
            codec = codec_of(target)
            if codec and not codec.tag.endswith("generator"):  # drawing is what a generator is for
                positions.append(sent.position_of_mutable(change.index))
        for changed in reply.object_changes:
            attributes, handle = decoder.unpack(changed.attributes), decoder.unpack(changed.handle)
            self._write_back.attributes(sent.pickler.watched[changed.index], attributes, handle)
            positions.append(sent.position_of_object(changed.index))
        return positions

    def _before_change(self, value: Any) -> None:
        self._write_back.remember(value)

    def _answer(self, request: Frame) -> Frame:
        """Run a function that the check passed in. It can be called, and nothing else."""
        outer_call, sent, error_type = self._execution.last_call, Message(self), None
        try:
            decoder = Decoder(request, sent.resolve, Callback)
            callback: Callback = decoder.message
            self._update_tensors(decoder)
            args, kwargs = decoder.unpack(callback.arguments), decoder.unpack(callback.keywords)
            value = self._callbacks[callback.function](*args, **kwargs)
        except Exception as error:
            self._callback_error = error
            value, error_type = str(error), builtin_exception([kind.__name__ for kind in type(error).__mro__])
        self._execution.last_call = outer_call
        encoder = sent.encoder
        reply = CallbackReply(encoder.pack(value), encoder.pack(error_type), self._tensor_updates(encoder))
        sent.close()
        return encoder.frame(reply)


def _label_of(owner: Handle, name: str) -> tuple[str, bool]:
    """What a report calls an attribute, and whether it is global, as is what any of a package's files defines."""
    if owner._type_name == "module":
        return name, True
    return f"{owner._label if owner._is_global else owner._type_name}.{name}", False


def call_in_worker(function: Any, *args: Any) -> Any:
    """Apply a built-in or a numpy function to student objects where they live, in one round trip."""
    __tracebackhide__ = True
    link = current().student._link
    return link.request("call", (link.request("same", (function,)), *args))


def connect(execution: Execution, student: Transport, reference: Transport, joins_lookups: bool = False) -> Execution:
    execution.student, execution.reference = (
        Link(execution, student, True, joins_lookups).module,
        Link(execution, reference, False).module,
    )
    return execution
