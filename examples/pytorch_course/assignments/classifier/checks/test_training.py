import torch
from gradescope_utils.autograder_utils.decorators import weight
from torch.utils.data import DataLoader, TensorDataset

from autograder import assert_close


@weight(3)
def test_one_epoch(student, reference):
    """train_epoch returns the mean loss of an epoch of gradient descent."""
    loader = DataLoader(TensorDataset(torch.randn(24, 3), torch.randint(2, (24,))), batch_size=6)
    model = torch.nn.Linear(3, 2)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.5)
    # The reference gets the model as it was before the student's code trained it.
    assert_close(student.train_epoch(model, loader, optimizer), reference.train_epoch(model, loader, optimizer))
