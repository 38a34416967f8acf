"""A PyTorch assignment whose checks are written as instructors write them for one process."""

SOLUTION = """
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


class Net(nn.Module):
    def __init__(self, width=8):
        super().__init__()
        self.first, self.norm, self.last = nn.Linear(3, width), nn.BatchNorm1d(width), nn.Linear(width, 2)

    def forward(self, x):
        # BEGIN SOLUTION
        return self.last(torch.relu(self.first(x)))
        # END SOLUTION


class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x**3

    @staticmethod
    def backward(ctx, grad):
        # BEGIN SOLUTION
        return grad * 3 * ctx.saved_tensors[0] ** 2
        # END SOLUTION


class Descent(torch.optim.Optimizer):
    def __init__(self, parameters, lr):
        super().__init__(parameters, {"lr": lr})

    def step(self):
        for group in self.param_groups:
            for parameter in group["params"]:
                parameter.data -= group["lr"] * parameter.grad


def cell(x, h, c):
    c = 0.5 * c + torch.tanh(x + h)
    return torch.tanh(c), c


def softmax(x):
    # BEGIN SOLUTION
    return torch.softmax(x, 1)
    # END SOLUTION


def train(model, loader, optimizer, loss_of=nn.functional.cross_entropy):
    # BEGIN SOLUTION
    model.train()
    for x, y in loader:
        optimizer.zero_grad()
        loss = loss_of(model(x), y)
        loss.backward()
        optimizer.step()
    return loss.item()
    # END SOLUTION


def batches(X):
    # BEGIN SOLUTION
    return [batch for (batch,) in DataLoader(TensorDataset(X), 4)]
    # END SOLUTION


def slope(function, x):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(function(2 * x), x)[0]


def noise(n):
    return torch.randn(n)


def same(value):
    return value


def freeze(model):
    model.eval().requires_grad_(False)
    return model
"""

CHECKS = """
import copy
from unittest import mock

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

close = torch.testing.assert_close
SHARED = nn.Linear(3, 2)
START = SHARED.weight.detach().clone()


class Small(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(3, 4, bias=False), nn.BatchNorm1d(4), nn.Linear(4, 2))

    def forward(self, x):
        return self.layers(x)


def loader():
    X = torch.randn(32, 3)
    return DataLoader(TensorDataset(X, (X[:, 0] > 0).long()), 8)


@weight(1)
def test_values_keep_their_types(student):
    for dtype in (torch.float16, torch.bfloat16, torch.float64, torch.int8, torch.bool, torch.complex64):
        for tensor in (torch.ones(2, 3).to(dtype).T, torch.ones(()).to(dtype), torch.ones(0, 2).to(dtype)):
            close(student.same(tensor), tensor)
    for tensor in (torch.eye(3).to_sparse(), torch.eye(3).to_sparse_csr()):
        close(student.same(tensor), tensor)
    for value in (torch.Size([2, 3]), torch.float16, torch.device("cpu")):
        assert student.same(value) == value and type(student.same(value)) is type(value)
    assert student.same(torch.eye(2).max(0)).indices.tolist() == [0, 1]


@weight(1)
def test_softmax(student, reference):
    x = torch.randn(5, 7)
    assert_close(assert_unchanged(student.softmax, x), reference.softmax(x))
    assert_close(student.softmax(torch.zeros(1, 3)), [[1 / 3] * 3])
    assert_gradient(student.softmax, {"x": x})


@weight(1)
def test_backward_agrees_with_the_reference(student, reference):
    gradients = []
    x, upstream = torch.randn(4, 3, requires_grad=True), torch.randn(4, 3)
    for module in (student, reference):
        x.grad = None
        (module.softmax(2 * x) * upstream).sum().backward()
        gradients.append(x.grad)
    assert_close(*gradients)


@weight(1)
def test_gradcheck(student):
    x = torch.randn(3, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(student.Cube.apply, x)
    assert torch.autograd.gradgradcheck(student.Cube.apply, x)


@weight(1)
def test_module(student, reference):
    mine, theirs, x = student.Net(), reference.Net(), torch.randn(6, 3)
    assert isinstance(mine, nn.Module) and isinstance(mine.first, nn.Linear) and not isinstance(mine, nn.Linear)
    assert issubclass(student.Net, nn.Module) and isinstance(mine.first.weight, nn.Parameter)
    mine.load_state_dict(theirs.state_dict())
    for net in (mine, theirs):
        net(x).square().mean().backward()
    assert_close(mine.first.weight.grad, theirs.first.weight.grad)
    assert_gradient(mine, {"x": x})
    with torch.no_grad():
        assert not mine(x).requires_grad


@weight(1)
def test_parameters_can_be_written(student):
    net = student.Net()
    before = copy.deepcopy(net)
    nn.init.zeros_(net.last.weight)
    net.last.bias.data = torch.tensor([1.0, 2.0])
    net.norm.running_mean.fill_(5)
    assert_close(net(torch.ones(1, 3)), [[1, 2]])
    assert net.state_dict()["norm.running_mean"][0] == 5 and before.last.weight.any()


@weight(1)
def test_the_check_trains_a_students_model(student):
    net, x = student.Net(), torch.randn(16, 3)
    optimizer, losses = torch.optim.Adam([*net.first.parameters(), *net.last.parameters()], 0.05), []
    for _ in range(10):
        optimizer.zero_grad()
        losses.append(net(x).square().mean())
        losses[-1].backward()
        optimizer.step()
    assert_learns(losses, below=losses[0].item() / 2)


@weight(1)
def test_training_changes_the_checks_model(student):
    model, data = Small().eval(), loader()
    twin = copy.deepcopy(model).train()
    optimizer, other = (torch.optim.Adam(m.parameters(), 0.1) for m in (model, twin))
    for _ in range(2):  # Adam's state must last from one call to the next
        student.train(model, data, optimizer, nn.CrossEntropyLoss())
        for x, y in data:
            other.zero_grad()
            nn.functional.cross_entropy(twin(x), y).backward()
            other.step()
    assert model.training
    assert_close(model.state_dict(), twin.state_dict())


@weight(1)
def test_the_reference_gets_the_untrained_model(student, reference):
    close(SHARED.weight.detach(), START)
    arguments = SHARED, loader(), torch.optim.SGD(SHARED.parameters(), 0.1, momentum=0.9)
    assert_close(student.train(*arguments), reference.train(*arguments))


@weight(1)
def test_a_students_model_with_the_checks_optimizer_and_loss(student):
    net = student.Net()
    before = net.first.weight.clone()
    optimizer = torch.optim.SGD(net.parameters(), 0.1)
    student.train(net, loader(), optimizer, lambda scores, y: (scores[:, 0] - y).square().mean())
    assert not torch.equal(net.first.weight, before)


@weight(1)
def test_a_students_optimizer(student):
    model = nn.Linear(1, 1)
    before, optimizer = model.bias.item(), student.Descent(model.parameters(), 0.5)
    for _ in range(2):
        optimizer.zero_grad()
        model(torch.ones(1)).backward()
        optimizer.step()
    assert_close(model.bias, [before - 1])


@weight(1)
def test_a_long_chain_of_calls(student, reference):
    def gradient(cell):
        x = torch.linspace(-1, 1, 3, requires_grad=True)
        h = c = torch.zeros(3)
        for _ in range(30):
            h, c = cell(x, h * x, c)
        return torch.autograd.grad(h.sum(), x)[0]

    def plain(x, h, c):
        c = 0.5 * c + torch.tanh(x + h)
        return torch.tanh(c), c

    assert_close(gradient(student.cell), gradient(plain))


@weight(1)
def test_gradients_flow_through_the_checks_function(student):
    assert_close(student.slope(lambda x: (x**2).sum(), torch.ones(2)), [8, 8])


@weight(1)
def test_seeds(student, reference):
    draws = []
    for draw in (student.noise, student.noise, reference.noise, torch.randn):
        torch.manual_seed(7)
        draws.append(draw(3))
    assert_close(draws, [draws[-1]] * 4)
    assert not torch.equal(student.noise(3), student.noise(3))


@weight(1)
def test_a_model_that_is_returned_is_the_same_one(student):
    model = Small()
    assert student.freeze(model) is model
    assert not model.layers[1].training and not model.layers[0].weight.requires_grad


@weight(1)
def test_hooks_and_mocks_see_the_calls(student):
    model, seen = Small(), []
    model.register_forward_hook(lambda module, inputs, output: seen.append(output.shape))
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    model.train = mock.Mock()
    student.train(model, loader(), optimizer)
    assert seen == [(8, 2)] * 4 and model.train.call_count == 1


@weight(1)
def test_batches(student):
    X = torch.randn(8, 2)
    assert_close(student.batches(X), [X[:4], X[4:]])


@weight(0)
@leaderboard("draws")
def test_draws(student, set_leaderboard_value):
    set_leaderboard_value((student.noise(1) + torch.randn(1)).item())
"""
