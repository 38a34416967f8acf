"""The built-ins and settings that student code sees: the same on every machine, and never waiting for a person."""

import builtins
import os
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.loading.inert import Inert
from autograder.runtime.loading.lookups import NOTING_BUILTINS
from autograder.runtime.loading.printing import print_until_full


def fix_randomness(seed: int) -> None:
    """So that a regrade gives the same score even where code draws without a seed."""
    random.seed(seed)
    np.random.seed(seed % 2**32)
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed % 2**63)


def is_strict() -> bool:
    """Whether some warning would be raised as an error."""
    return "raise" in np.geterr().values() or any(rule[0] == "error" for rule in warnings.filters)


def relax() -> None:
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")


def student_builtins(importer: Callable[..., Any], interactive: bool) -> dict[str, Any]:
    names = {**vars(builtins), **NOTING_BUILTINS, "__import__": importer}
    names.update(display=Inert(), get_ipython=Inert(), exit=sys.exit, quit=sys.exit)
    if not interactive:
        names.update(breakpoint=Inert(), print=print_until_full, input=_input)
    return names


def is_inside(path: str, *roots: str) -> bool:
    return (os.path.abspath(path) + os.sep).startswith(tuple(root + os.sep for root in roots))


def _input(prompt: object = "") -> str:
    raise EOFError("nobody is there to answer input() during grading")
