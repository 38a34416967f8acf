import torch
from gradescope_utils.autograder_utils.decorators import weight

from autograder import assert_close


@weight(3)
def test_scores_and_gradients(student, reference):
    """Network gives the right scores, and its first layer gets the right gradient."""
    yours, ours = student.Network(3, 5, 2), reference.Network(3, 5, 2)
    yours.load_state_dict(ours.state_dict())
    x = torch.randn(4, 3)
    expected, scores = ours(x), yours(x)
    assert_close(scores, expected)
    expected.sum().backward()
    scores.sum().backward()
    assert_close(yours.hidden.weight.grad, ours.hidden.weight.grad, name="The gradient of hidden.weight")
