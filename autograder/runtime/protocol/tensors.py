"""Makes gradients flow between a check and student code. Each side has one `LinkedTensors`, and they work alike.

A *leaf* that needs gradients, such as a parameter, has a twin on the other side. Every message carries what has
changed in a twin's data or `grad`, so an optimizer on either side trains a model on the other.

A *derived* tensor arrives as the output of one autograd function, whose inputs are the twins of the leaves that it was
computed from and any of the receiver's own tensors that went into it. That function's backward is a call to the sender.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from autograder.runtime.protocol.calls import TensorUpdate
from autograder.runtime.protocol.codecs import summary
from autograder.runtime.protocol.codecs.torch_types import build_tensor, dtype_named, set_data, split_tensor
from autograder.runtime.protocol.wire import Decoder, Encoder

_UNSENT = object()


@dataclass
class _Twin:
    tensor: Any
    is_own: bool
    # A leaf that is only known to lie behind some result crosses without its data: a model's weights are many, and the
    # reference's must not reach a handout.
    has_data: bool = False
    # Summaries of what the other side has.
    data: Any = _UNSENT
    grad: Any = None
    requires_grad: bool | None = None


class _FromOtherSide(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, origin: tuple[Any, ...], *inputs: Any) -> Any:
        ctx.side, ctx.number, ctx.differentiate, data = origin
        ctx.input_count = len(inputs)
        ctx.set_materialize_grads(False)
        return data

    @staticmethod
    def backward(ctx: Any, upstream: Any) -> Any:
        # When the other side asked, it goes on from here by itself.
        if upstream is None or ctx.side.is_answering:
            return (None,) * (1 + ctx.input_count)
        return None, *ctx.differentiate(upstream, torch.is_grad_enabled())


class _Differentiation:
    """Gives the other side the gradients of one derived tensor with respect to its inputs."""

    def __init__(self, side: "LinkedTensors", output: Any, inputs: list[Any]) -> None:
        self._side, self._output, self._inputs = side, output, inputs

    def __call__(self, upstream: Any, create_graph: bool) -> Any:
        outer, self._side.is_answering = self._side.is_answering, True
        try:
            return torch.autograd.grad(
                self._output, self._inputs, upstream, retain_graph=True, create_graph=create_graph, allow_unused=True
            )
        finally:
            self._side.is_answering = outer


class LinkedTensors:
    """`before_change` hears of each of this side's own tensors that the other is about to change."""

    def __init__(self, is_check: bool, before_change: Callable[[Any], object] = id) -> None:
        self.is_answering = False
        self._before_change = before_change
        self._new_numbers = itertools.count(1) if is_check else itertools.count(-1, -1)
        self._twins: dict[int, _Twin] = {}
        self._numbers: dict[int, int] = {}  # of the twins, by id
        self._derived: dict[int, Any] = {}  # those that this side has sent

    def export(self, tensor: Any, always: bool = False) -> tuple[Any, ...] | None:
        """A tag and parts for `resolve`, or None for a tensor that is only a value. `always` makes a twin even so."""
        if tensor.grad_fn is not None:
            return self._export_derived(tensor)
        if always or tensor.requires_grad or isinstance(tensor, torch.nn.Parameter) or id(tensor) in self._numbers:
            number = self._number_of(tensor)
            self._twins[number].has_data = True
            return "twin", number
        return None

    def resolve(self, tag: str, number: int, *parts: Any) -> Any:
        if tag == "twin":
            return self._twins[number].tensor
        data, leaves, received, differentiate = parts
        inputs = [*(self._twins[leaf].tensor for leaf in leaves), *(self._derived[sent] for sent in received)]
        with torch.enable_grad():
            return _FromOtherSide.apply((self, number, differentiate, data), *inputs)

    def updates(self, encoder: Encoder) -> list[TensorUpdate]:
        """What the other side does not yet know. Call it after the message's values are packed."""
        updates = []
        for number, twin in self._twins.items():
            tensor = encoder.stand_ins.get(id(twin.tensor), twin.tensor)
            data, grad = _summaries(tensor, twin.has_data)
            if (data, grad, tensor.requires_grad) == (twin.data, twin.grad, twin.requires_grad):
                continue
            new_data = encoder.pack_parts(split_tensor(tensor)) if twin.has_data and data != twin.data else None
            new_grad = encoder.pack_parts(split_tensor(tensor.grad) if grad else ()) if grad != twin.grad else None
            kind = str(tensor.dtype), list(tensor.shape), isinstance(twin.tensor, torch.nn.Parameter)
            updates.append(TensorUpdate(number, *kind, tensor.requires_grad, new_data, new_grad))
            twin.data, twin.grad, twin.requires_grad = data, grad, tensor.requires_grad
        return updates

    def apply(self, updates: list[TensorUpdate], decoder: Decoder) -> None:
        """Call it before the message's values are unpacked."""
        for update in updates:
            twin = self._twins.get(update.number) or self._add_twin(update)
            tensor = twin.tensor
            if twin.is_own:
                self._before_change(tensor)
            if update.data is not None and (twin.has_data or not twin.is_own):
                data = build_tensor(*decoder.unpack_parts(update.data))
                if twin.has_data:
                    set_data(tensor, data)
                else:
                    tensor.data, twin.has_data = data, True
            if tensor.is_leaf:
                tensor.requires_grad_(update.requires_grad)
                if update.grad is not None and (twin.has_data or update.shape == list(tensor.shape)):
                    tensor.grad = build_tensor(*decoder.unpack_parts(update.grad)) if update.grad else None
            twin.data, twin.grad = _summaries(tensor, twin.has_data)
            twin.requires_grad = tensor.requires_grad

    def clear(self) -> None:
        """The graphs refer back to this object, in a cycle that Python's collector cannot see into."""
        for table in (self._twins, self._numbers, self._derived):
            table.clear()

    def _add_twin(self, update: TensorUpdate) -> _Twin:
        tensor = torch.zeros((), dtype=dtype_named(update.dtype)).expand(update.shape).detach()
        if update.is_parameter:
            tensor = torch.nn.Parameter(tensor, requires_grad=False)
        self._numbers[id(tensor)] = update.number
        twin = self._twins[update.number] = _Twin(tensor, is_own=False)
        return twin

    def _number_of(self, leaf: Any) -> int:
        if id(leaf) not in self._numbers:
            number = self._numbers[id(leaf)] = next(self._new_numbers)
            self._twins[number] = _Twin(leaf, is_own=True)
        return self._numbers[id(leaf)]

    def _export_derived(self, tensor: Any) -> tuple[Any, ...]:
        leaves, received = self._inputs_of(tensor)
        number = next(self._new_numbers)
        with torch.enable_grad():
            output = self._derived[number] = tensor.clone()  # the original may yet be changed in place
        inputs = [*leaves, *(torch.autograd.graph.GradientEdge(node, 0) for node in received)]
        leaf_numbers, received_numbers = [self._number_of(leaf) for leaf in leaves], [node.number for node in received]
        return (
            "derived",
            number,
            output.detach(),
            leaf_numbers,
            received_numbers,
            _Differentiation(self, output, inputs),
        )

    def _inputs_of(self, tensor: Any) -> tuple[list[Any], list[Any]]:
        """The leaves that it was computed from, and the graph's nodes for the derived tensors that were received."""
        leaves, received = [], []
        pending, seen = [tensor.grad_fn], {tensor.grad_fn, None}
        while pending:
            node = pending.pop()
            if getattr(node, "side", None) is self:
                received.append(node)
            elif type(node).__name__ == "AccumulateGrad":
                leaves += [node.variable] if node.variable.requires_grad else []
            else:
                for earlier, _ in node.next_functions:
                    if earlier not in seen:
                        seen.add(earlier)
                        pending.append(earlier)
        return leaves, received


def _summaries(tensor: Any, with_data: bool) -> tuple[Any, Any]:
    data = summary(tensor, []) if with_data else (tensor.shape, tensor.dtype)
    return data, summary(tensor.grad, []) if tensor.is_leaf else None
