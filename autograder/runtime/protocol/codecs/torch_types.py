"""PyTorch's types. Gradients are not part of a value: `tensors.py` makes them flow."""

from typing import Any

import numpy as np
import torch

from autograder.runtime.protocol.codecs.codec import MAX_ITEMS, Array, Codec

_COPIED_BYTES = 2**20  # a smaller tensor gets its own memory, which it can resize; a larger one stays in its frame
_LAYOUTS = {str(layout): layout for layout in (torch.sparse_coo, torch.sparse_csr, torch.sparse_csc)}


def dtype_named(name: str) -> Any:
    dtype = vars(torch)[name.removeprefix("torch.")]
    if not isinstance(dtype, torch.dtype):
        raise ValueError("not a dtype")
    return dtype


def split_tensor(tensor: Any) -> tuple[Any, ...]:
    tensor = tensor.detach().cpu()
    if tensor.layout != torch.strided:
        entries = tensor.to_sparse_coo().coalesce()
        return entries.indices().numpy(), str(tensor.layout), entries.values(), tuple(tensor.shape)
    if tensor.dtype == torch.bfloat16:  # which numpy lacks
        return tensor.float().numpy(), "bfloat16"
    return tensor.numpy(force=True), ""


def build_tensor(array: Array, form: str, values: Any = None, shape: Any = None) -> Any:
    tensor = torch.from_numpy(array)
    if form in _LAYOUTS:
        entries = torch.sparse_coo_tensor(tensor, values, shape, check_invariants=True).coalesce()
        return entries.to_sparse(layout=_LAYOUTS[form])
    if form == "bfloat16":
        return tensor.bfloat16()
    return tensor.clone() if array.nbytes < _COPIED_BYTES else tensor


def set_data(target: Any, new: Any) -> None:
    """Unseen by autograd, as graphs that were made before must stay usable after a finite difference."""
    is_alike = (target.shape, target.dtype, target.layout) == (new.shape, new.dtype, torch.strided)
    if is_alike and 0 not in target.stride():
        target.data.copy_(new.detach())
    else:
        target.data = new.detach()


def _overwrite(target: Any, new: Any) -> None:
    if target is not new:
        set_data(target, new)
        if target.is_leaf and new.is_leaf:
            target.requires_grad_(new.requires_grad).grad = new.grad


def _copy(tensor: Any) -> Any:
    copy = tensor.detach().clone()
    if tensor.is_leaf:
        copy.requires_grad_(tensor.requires_grad).grad = None if tensor.grad is None else tensor.grad.clone()
    return copy


def _to_array(tensor: Any) -> Array:
    if tensor.numel() > MAX_ITEMS:
        raise ValueError("too large to compare")
    return np.asarray(split_tensor(tensor.detach().to_dense())[0])


def _generator(state: Any) -> Any:
    generator = torch.Generator()
    generator.set_state(state)
    return generator


TENSOR = Codec(
    "torch.tensor",
    torch.Tensor,
    split_tensor,
    build_tensor,
    may_be_linked=True,
    overwrite=_overwrite,
    copy=_copy,
    noun="a tensor",
    to_array=_to_array,
)
CODECS = [
    TENSOR,
    Codec("torch.size", torch.Size, tuple, lambda *lengths: torch.Size(lengths)),
    Codec("torch.dtype", torch.dtype, lambda dtype: (str(dtype),), dtype_named),
    Codec("torch.device", torch.device, lambda device: (str(device),), lambda name: torch.device(str(name))),
    Codec(
        "torch.generator",
        torch.Generator,
        split=lambda generator: (generator.get_state(),),
        build=_generator,
        overwrite=lambda target, new: target.set_state(new.get_state()),
        copy=lambda generator: _generator(generator.get_state()),
    ),
]
