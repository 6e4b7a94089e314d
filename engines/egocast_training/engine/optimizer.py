"""Muon for hidden weight matrices, which it trains in far fewer steps than Adam, and AdamW for the rest."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_NEWTON_SCHULZ_COEFFICIENTS = 3.4445, -4.775, 2.0315
_NEWTON_SCHULZ_STEP_COUNT = 5
_ADAMW_UPDATE_RMS = 0.2
"""Muon's updates are scaled to this root mean square, so that one learning rate suits both optimizers."""


def _orthogonalize_matrices(matrices: Tensor) -> Tensor:
    """Move the singular values of `matrices` (N, rows, columns) to about 1, by Newton-Schulz iteration."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    wide = (matrices.mT if is_tall else matrices).to(torch.bfloat16 if matrices.is_cuda else torch.float32)
    wide = wide / (wide.norm(dim=(1, 2), keepdim=True) + 1e-7)
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    for _ in range(_NEWTON_SCHULZ_STEP_COUNT):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic), wide, beta=linear)
    return (wide.mT if is_tall else wide).float()


def _flatten_to_matrix(weight: Tensor) -> Tensor:
    """Flatten a kernel (out, in, height, width) in channels-last order. A matrix is returned as it is."""
    return weight.movedim(1, -1).flatten(1)


class MuonAdamW:
    """An optimizer whose step can be captured in a CUDA graph, which that of `torch.optim.Muon` cannot.

    Args:
        model: Parameters with one axis, and layers whose name starts with `out`, use AdamW without weight decay.
        weight_decay: Of the parameters that use Muon.
        get_learning_rate_scale: Maps the name of a parameter that uses Muon to a factor on its learning rate.
    """

    def __init__(self, model: nn.Module, weight_decay: float, get_learning_rate_scale: Callable[[str], float]) -> None:
        device = next(model.parameters()).device
        self.learning_rate = torch.zeros((), device=device)
        """Set it in place, so that a captured graph reads the new value."""
        self._weight_decay = weight_decay
        self._muon_parameters: list[Tensor] = []
        self._muon_groups: dict[tuple[torch.Size, float], list[int]] = defaultdict(list)
        """Indices of parameters with the same shape and learning rate, which are updated as one batch."""
        adamw_parameters = []
        for name, parameter in model.named_parameters():
            if parameter.ndim > 1 and ".out" not in f".{name}":
                self._muon_groups[parameter.shape, get_learning_rate_scale(name)].append(len(self._muon_parameters))
                self._muon_parameters.append(parameter)
            else:
                adamw_parameters.append(parameter)
        self._momenta = [_flatten_to_matrix(torch.zeros_like(parameter)) for parameter in self._muon_parameters]
        self._adamw = torch.optim.AdamW(
            adamw_parameters, self.learning_rate, (0.9, 0.99), weight_decay=0, capturable=device.type == "cuda"
        )

    @torch.no_grad()
    def step(self) -> None:
        """Update the parameters that have a gradient."""
        for (_, learning_rate_scale), indices in self._muon_groups.items():
            self._update_group(indices, self.learning_rate * learning_rate_scale)
        self._adamw.step()

    def _update_group(self, indices: list[int], learning_rate: Tensor) -> None:
        parameters, gradients, momenta = [], [], []
        for index in indices:
            parameter = self._muon_parameters[index]
            if parameter.grad is not None:
                parameters.append(parameter)
                gradients.append(_flatten_to_matrix(parameter.grad))
                momenta.append(self._momenta[index])
        if not parameters:
            return
        torch._foreach_lerp_(momenta, gradients, 1 - _MOMENTUM)
        updates = _orthogonalize_matrices(torch.stack(gradients).lerp_(torch.stack(momenta), _MOMENTUM))
        updates = updates.contiguous() * (_ADAMW_UPDATE_RMS * max(updates.shape[1:]) ** 0.5 * learning_rate)
        updates = updates.view(-1, *parameters[0].movedim(1, -1).shape).movedim(-1, 2)
        torch._foreach_mul_(parameters, 1 - learning_rate * self._weight_decay)
        torch._foreach_sub_(parameters, list(updates))

    def get_state(self) -> list[dict[str, Any]]:
        """Return the state of Muon and of AdamW, each in the layout of `torch.optim.Optimizer.state_dict`."""
        muon_state = {index: {"momentum_buffer": momentum} for index, momentum in enumerate(self._momenta)}
        return [{"state": muon_state}, {"state": self._adamw.state_dict()["state"]}]

    def load_state(self, states: list[dict[str, Any]]) -> None:
        """Restore the result of `get_state`, from any device."""
        muon_state, adamw_state = (state["state"] for state in states)
        for index, values in muon_state.items():
            self._momenta[index].copy_(values["momentum_buffer"])
        self._adamw.load_state_dict(self._adamw.state_dict() | {"state": adamw_state})
        self._adamw.param_groups[0]["lr"] = self.learning_rate
