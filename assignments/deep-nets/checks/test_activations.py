import numpy as np
import pytest
from gradescope_utils.autograder_utils.decorators import weight
from layer_helpers import ACTIVATIONS

from autograder import assert_close, assert_gradient, assert_unchanged


def make(code, name):
    # With the default alpha of 1, a forgotten alpha would not show.
    return code.ELU(0.7) if name == "ELU" else getattr(code, name)()


@weight(4)
@pytest.mark.parametrize("name", ACTIVATIONS)
def test_forward_and_backward(student, reference, rng, name):
    """Each activation gives the right values and gradients"""
    yours, ours = make(student, name), make(reference, name)
    a, grad_z = rng.normal(scale=2, size=(2, 4, 5))
    a[0, 0] = 0
    assert_close(assert_unchanged(yours.forward, a), ours.forward(a), name=f"z from {name}.forward")
    assert_close(assert_unchanged(yours.backward, grad_z), ours.backward(grad_z), name=f"grad_a from {name}.backward")
    yours.step(0.1)
    single = make(student, name)
    assert_gradient(single.forward, {"a": np.array([[-2.1, 0.4, -0.3, 1.7]])}, single.backward)


@weight(1)
def test_extreme_inputs(student, reference):
    """The activations on entries up to ±1000"""
    a = np.array([[-1000.0, -750.0, -40.0, -12.0], [12.0, 40.0, 750.0, 1000.0]])
    grad_z = np.full(a.shape, -0.5)
    for name in ACTIVATIONS:
        yours, ours = make(student, name), make(reference, name)
        # The tolerance lets a harmless clip at ±20 pass.
        assert_close(yours.forward(a.copy()), ours.forward(a), atol=1e-8, name=f"z from {name}.forward")
        assert_close(
            yours.backward(grad_z.copy()), ours.backward(grad_z), atol=1e-8, name=f"grad_a from {name}.backward"
        )


@weight(1)
def test_memory(student, reference, rng):
    """Each activation object remembers its own latest input"""
    earlier, a, elsewhere, grad_z = rng.normal(size=(4, 4, 5))
    for name in ACTIVATIONS:
        fresh, used, other = (make(student, name) for _ in range(3))
        fresh.forward(a.copy())
        expected = fresh.backward(grad_z.copy())
        used.forward(earlier.copy())
        used.forward(a.copy())
        other.forward(elsewhere.copy())
        assert_close(
            used.backward(grad_z.copy()),
            expected,
            name=f"grad_a from a {name} that was used before",
            hint="A new object gives another answer. Keep what backward needs on self, and renew it in every forward.",
        )
        ours = make(reference, name)
        ours.forward(a)
        assert_close(expected, ours.backward(grad_z), name=f"grad_a from {name}.backward")
