"""Hands the rest of a check to a server whose code comes with the request.

A confined worker cannot import this package, and importing the lab beforehand would slow down every passing submission.
"""

import importlib.util
import marshal
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from autograder.runtime.protocol.channel import Frame

MARK = bytes(4)  # no other frame starts so, since its first four bytes are the length of a message


def code_frame(modules: Sequence[str]) -> Frame:
    """`modules` are in the order in which they can be imported. The last one has the function `new_server`."""
    specs: list[Any] = [importlib.util.find_spec(name) for name in modules]
    return bytearray(MARK + marshal.dumps([(spec.name, spec.loader.get_code(spec.name)) for spec in specs]))


def take_over(frame: Frame, submission: ModuleType) -> Any:
    for name, code in marshal.loads(frame[len(MARK) :]):
        sys.modules[name] = module = ModuleType(name)
        exec(code, vars(module))
    return module.new_server(submission)
