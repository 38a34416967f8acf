"""What the two ends of a check's connection do alike: keep linked tensors in step with every message."""

from typing import TYPE_CHECKING, Any

from autograder.runtime.protocol.calls import TensorUpdate
from autograder.runtime.protocol.wire import Decoder, Encoder

if TYPE_CHECKING:
    from autograder.runtime.protocol.tensors import LinkedTensors

TENSOR_TAGS = ("twin", "derived")
BACKWARD = "_Differentiation"  # the type of what a derived tensor's backward pass calls


class Side:
    def __init__(self, is_check: bool) -> None:
        self._is_check = is_check
        self._linked: LinkedTensors | None = None

    @property
    def _tensors(self) -> "LinkedTensors":
        self._linked = self._linked or self._link_tensors()
        return self._linked

    def _link_tensors(self) -> "LinkedTensors":
        from autograder.runtime.protocol.tensors import LinkedTensors  # which imports torch

        return LinkedTensors(self._is_check, self._before_change)

    def release_tensors(self) -> None:
        """At the end of a check."""
        if self._linked:
            self._linked.clear()

    def _before_change(self, value: Any) -> None:
        """The other side is about to change one of this side's values."""

    def _tensor_updates(self, encoder: Encoder) -> list[TensorUpdate]:
        return self._linked.updates(encoder) if self._linked else []

    def _update_tensors(self, decoder: Decoder) -> None:
        if decoder.message.tensors:
            self._tensors.apply(decoder.message.tensors, decoder)
