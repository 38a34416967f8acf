"""Random generators cross as their states, and what a call draws from one is written back."""

import copy
import random
from typing import Any

import numpy as np

from autograder.runtime.protocol.codecs.codec import Codec

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_BIT_GENERATORS = {name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")}


def random_state(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    is_legacy = isinstance(generator, np.random.RandomState)
    return generator.get_state(legacy=False) if is_legacy else generator.bit_generator.state


def set_random_state(generator: Any, state: Any) -> None:
    if isinstance(generator, random.Random):
        return generator.setstate(state)
    # numpy trusts these positions, and would read outside its buffers.
    if not (0 <= state["state"].get("pos", 0) <= 624 and 0 <= state.get("buffer_pos", 0) <= 4):
        raise ValueError("not a generator's state")
    if isinstance(generator, np.random.RandomState):
        generator.set_state(state)
    else:
        generator.bit_generator.state = state


def _build(number: int, state: Any) -> Any:
    kind: Any = GENERATORS[number]
    generator = kind(0 if kind is random.Random else _BIT_GENERATORS[state["bit_generator"]](0))
    set_random_state(generator, state)
    return generator


CODEC = Codec(
    "generator",
    GENERATORS,
    split=lambda generator: (GENERATORS.index(type(generator)), random_state(generator)),
    build=_build,
    overwrite=lambda target, new: set_random_state(target, random_state(new)),
    copy=copy.deepcopy,
)
