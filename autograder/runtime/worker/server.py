"""Carries out a check's requests on a module. Objects stay here, and the check gets numbered handles to them."""

import pkgutil
import sys
import zlib
from types import ModuleType
from typing import Any

import msgspec
import numpy as np

from autograder.runtime.confinement.blocked import blocked_actions
from autograder.runtime.loading.printing import Printed
from autograder.runtime.loading.tracebacks import describe
from autograder.runtime.protocol.calls import Callback, CallbackReply, Change, Reply, Request
from autograder.runtime.protocol.channel import Answer, Frame
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.protocol.operations import OPERATIONS
from autograder.runtime.protocol.wire import Decoder, Encoder, TooLarge, random_state
from autograder.runtime.worker.code_reading import find_loop, find_use

_OPERATIONS: dict[str, Any] = {**OPERATIONS, "find_loop": find_loop, "find_use": find_use}


class Server:
    def __init__(self, module: ModuleType, capture: bool = True) -> None:
        self.last_error: BaseException | None = None
        self.has_assigned = False
        self._objects: list[Any] = [module]
        self._numbers = {id(module): 0}
        self._capture = capture
        self._ask: Answer

    def exchange(self, request: Frame, ask: Answer) -> Frame:
        """The reply to `request`. `ask` reaches the functions that the check passed in."""
        self._ask = ask
        decoder = Decoder(request, self._resolve, Request)
        operation = decoder.message.operation
        self.has_assigned |= operation in ("setattr", "delattr", "same")
        operands = [decoder.unpack(operand) for operand in decoder.message.operands]
        keywords = {name: decoder.unpack(value) for name, value in decoder.message.keywords.items()}
        before = [_state(value) for value in decoder.mutables]
        printed, outer = Printed(), sys.stdout
        if self._capture:
            sys.stdout = printed
        try:
            value = _OPERATIONS[operation](*operands, **keywords)
            return self._reply(None, value, decoder.mutables, before, printed)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not self._capture:
                raise
            self.last_error = error
            raised = describe(error)
            if operation == "getattr" and isinstance(error, AttributeError) and not raised.frames:
                raised = _absent(raised, *operands)
            changeable = [] if isinstance(error, (TooLarge, MemoryError)) else decoder.mutables
            return self._reply(raised, None, changeable, before, printed)
        finally:
            sys.stdout = outer

    def _reply(self, raised: Raised | None, value: Any, given: list[Any], before: list[Any], printed: Printed) -> Frame:
        encoder = Encoder(self._export)
        packed = encoder.pack(value)
        changed = [index for index, item in enumerate(given) if _state(item)[0] != before[index][0]]
        changes = []
        for index in changed:
            if not isinstance(given[index], np.ndarray):
                encoder.known = {id(item): i for i, item in enumerate(given) if isinstance(item, np.ndarray)}
            changes.append(Change(index, encoder.pack(given[index])))
            encoder.known = {}
        text = printed.getvalue().encode(errors="replace")
        return encoder.frame(Reply(packed, raised, changes, text, list(blocked_actions)))

    def _export(self, value: Any) -> Any:
        number = self._numbers.setdefault(id(value), len(self._objects))
        if number == len(self._objects):
            self._objects.append(value)
        return ["handle", number, type(value).__name__, callable(value)]

    def _resolve(self, tag: str, key: Any) -> Any:
        if tag == "handle":
            return self._objects[key]
        if tag == "named":
            return pkgutil.resolve_name(key)

        def callback(*args: Any, **kwargs: Any) -> Any:
            encoder = Encoder(self._export)
            request = encoder.frame(Callback(key, encoder.pack(args), encoder.pack(kwargs)))
            decoder = Decoder(self._ask(request), self._resolve, CallbackReply)
            value, error_type = decoder.unpack(decoder.message.value), decoder.unpack(decoder.message.error_type)
            if error_type:
                raise error_type(value)
            return value

        return callback


def _state(value: Any) -> tuple[Any, Any]:
    """What differs once `value` itself is changed, and the items to keep alive so that their ids stay theirs."""
    if isinstance(value, np.ndarray):
        is_numeric = value.flags.c_contiguous and value.dtype.kind in "biufc"
        return (value.shape, zlib.crc32(value.data) if is_numeric else 0), None
    if isinstance(value, (list, set, dict)):
        items = [*value, *value.values()] if isinstance(value, dict) else list(value)
        return list(map(id, items)), items
    return repr(random_state(value)), None


def _absent(raised: Raised, owner: Any, name: str) -> Raised:
    import difflib

    names = {other.lower(): other for other in dir(owner)[:2000]}
    similar = [names[match] for match in difflib.get_close_matches(name.lower(), names, 1, 0.8)]
    title = name if isinstance(owner, ModuleType) else f"{getattr(owner, '__name__', type(owner).__name__)}.{name}"
    return msgspec.structs.replace(raised, missing=title, similar="".join(similar))
