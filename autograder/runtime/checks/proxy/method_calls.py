"""Lets `layer.forward(X)` take one round trip instead of two, by sending the lookup along with the call."""

import dis
import sys
from types import FrameType
from typing import Any, Protocol

from msgspec import Struct

# The instruction that Python uses for an attribute which is called at once and can go nowhere else.
_HAS_OWN_INSTRUCTION = sys.version_info < (3, 12)
_LOAD = dis.opmap["LOAD_METHOD" if _HAS_OWN_INSTRUCTION else "LOAD_ATTR"]


def is_about_to_call(frame: FrameType, name: str) -> bool:
    """Whether `frame` is at the dot of `owner.name(...)`. A wrong no costs only time."""
    code = frame.f_code
    instruction, argument = code.co_code[frame.f_lasti : frame.f_lasti + 2]
    if _HAS_OWN_INSTRUCTION:
        return instruction == _LOAD and code.co_names[argument] == name
    return instruction == _LOAD and argument % 2 == 1 and code.co_names[argument // 2] == name


class Requester(Protocol):
    def request(self, operation: str, operands: tuple[Any, ...], keywords: dict[str, Any] | None = None) -> Any: ...
    def call_method(self, method: "Method", arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any: ...
    def look_up(self, owner: Any, name: str, caller: FrameType) -> Any: ...


class Method(Struct):
    """An attribute that has not been looked up yet. In a request, it stands where a callable's handle would."""

    link: Requester
    owner: Any
    name: str
    label: str  # for reports
    is_global: bool
    found: Any = None  # once it has been looked up after all

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return self.link.call_method(self, args, kwargs)


class NoMethod(Exception):
    """The attribute is missing or cannot be called."""
