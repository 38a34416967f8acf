"""A lookup that goes along with its call behaves as the two do apart."""

from types import ModuleType

import numpy as np
import pytest

from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.outcome import judge
from autograder.runtime.checks.proxy.link import connect
from autograder.runtime.worker.server import Server

SOURCE = """
class Layer:
    def __init__(self): self.step, self.W = 0.1, [1.0]
    def step(self): return 'hidden by the attribute'
    def forward(self, x): return x + 1
    def weights(self): return self.W
    def switch(self, x):
        self.forward = lambda x: x + 100
        return x
    @property
    def broken(self): raise ValueError('no')
def halve(a): a /= 2
def fail(): return {}.missing
answer = None
"""


def halves_in_place(student):
    student.halve(a := np.ones(2))
    assert a[0] == 0.5


def switches_while_working_out_the_argument(student):
    layer = student.Layer()
    first, second = layer.forward(layer.switch(1)), layer.forward(1)
    assert (first, second) == (2, 101)


def carries_on_without_a_method(student):
    try:
        student.Layer().zero_grad()
    except AttributeError:
        student.fail()


CHECKS = {
    halves_in_place: "",
    switches_while_working_out_the_argument: "",
    carries_on_without_a_method: "raised AttributeError: 'dict' object has no attribute 'missing'",
    lambda student: student.Layer().forwards(1): "Layer.forwards is not defined",
    lambda student: student.absent(student.fail()): "absent is not defined",
    lambda student: student.Layer().step(): "could not use what Layer.step gave it, which is 0.1",
    lambda student: student.answer(): "could not use what answer gave it, which is None",
    lambda student: student.Layer().broken(): "raised ValueError: no",
    lambda student: student.Layer().weights().append(1): "read-only copy",
}


def run(check, joins_lookups):
    """What the check comes to, and how many round trips it takes."""
    exec(SOURCE, vars(module := ModuleType("hw")))
    server, trips = Server(module), []

    def transport(request, answer, name):
        trips.append(name)
        return server.exchange(request, answer)

    execution, error = connect(Execution(0, []), transport, transport, joins_lookups), None
    with execution.running():
        try:
            check(execution.student)
        except Exception as raised:
            error = raised
    outcome = judge(check, execution, error)
    seen = outcome.status, outcome.message, outcome.fingerprint, execution.names_used, execution.requests
    return seen, len(trips)


@pytest.mark.parametrize("check", CHECKS, ids=range(len(CHECKS)))
def test_the_outcome_is_the_same(check):
    joined, apart = run(check, True)[0], run(check, False)[0]
    assert joined == apart
    assert CHECKS[check] in joined[1] and bool(CHECKS[check]) == bool(joined[1])


def test_a_method_call_takes_one_round_trip():
    def check(student):
        student.Layer().forward(1)

    assert (run(check, True)[1], run(check, False)[1]) == (2, 4)
