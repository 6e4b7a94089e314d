"""The pose fusion networks: recurrent models that combine both views' keypoints with the headset's tracking."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast.body.skeleton import ANKLES, KNEES
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.tracker.features import FEATURE_COUNT, INITIAL_STEP_S, POINT_SCALE
from egocast_engines.tracker.fusion import CONTACT_JOINTS, LIMB_TARGET_JOINTS, REVERSE_PASS_FLAG
from egocast_engines.tracker.ik_solver import PREDICTED_JOINT_COUNT
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT
from egocast_training.models.temporal_memory import (
    ACCUMULATORS_PER_SLOT,
    SLOT_KEYPOINTS,
    StepContext,
    TemporalMemory,
    accumulate_with_decay,
)

LOOK_AHEAD_SIZE = 192
"""The width of `look_ahead`. Its last column identifies the pass: zero if causal, negative if reverse."""

_VECTOR_SPLITS = [PREDICTED_JOINT_COUNT, PREDICTED_JOINT_COUNT, len(LIMB_TARGET_JOINTS)]
"""The predicted vectors: each joint's approximate X axis, each joint's Y axis, and the limb targets."""
_VECTOR_COUNT = sum(_VECTOR_SPLITS)
_FILTER_COUNT = 2
_OUTPUT_SPLITS = [3 * _VECTOR_COUNT, _FILTER_COUNT * sum(_VECTOR_SPLITS[1:]), SHAPE_COUNT, len(CONTACT_JOINTS), 1]
_FIRST_STEP_DURATION_S = 1 / 30


@dataclass(frozen=True)
class FusionConfig:
    """The architecture of one fusion network."""

    width: int
    hidden_width: int
    memory_count: int
    dropout: float
    supports_look_ahead: bool


FUSION_CONFIGS = {
    "fuser": FusionConfig(320, 288, 2, dropout=0.05, supports_look_ahead=False),
    "fuser_accurate": FusionConfig(512, 512, 3, dropout=0.1, supports_look_ahead=True),
}
"""By the stem of the network's file name."""


class FusionOutputs(NamedTuple):
    """A fusion network's outputs. The leading axes are those of its inputs."""

    vectors: Tensor
    """(..., 3, 52) in the world, for `decode_pose_vectors`."""
    betas: Tensor
    """(..., 10)."""
    contact_logits: Tensor
    """(..., 4), for `CONTACT_JOINTS`."""
    log_error: Tensor
    """(...): the log of the expected mean joint error in meters."""
    hidden_state: Tensor
    """(..., width)."""
    states: list[Tensor]
    """The parts of the next recurrent state."""


def normalize_columns(vectors: Tensor) -> Tensor:
    """Scale vectors (..., 3, N) to unit length."""
    return vectors / (vectors.square().sum(-2, keepdim=True) + 1e-9).sqrt()


def decode_pose_vectors(vectors: Tensor) -> tuple[list[Tensor], Tensor]:
    """Convert `FusionOutputs.vectors` to the joints' X, Y and Z axes, each (..., 3, 22), and targets (..., 3, 8)."""
    x_axes, y_axes, limb_targets = vectors.split(_VECTOR_SPLITS, -1)
    x_axes = normalize_columns(x_axes)
    y_axes = normalize_columns(y_axes - x_axes * (x_axes * y_axes).sum(-2, keepdim=True))
    return [x_axes, y_axes, torch.linalg.cross(x_axes, y_axes, dim=-2)], limb_targets


class _GatedBlock(nn.Module):
    """A residual SwiGLU block."""

    def __init__(self, config: FusionConfig) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(config.width)
        self.expand = nn.Linear(config.width, 2 * config.hidden_width)
        self.contract = nn.Linear(config.hidden_width, config.width)
        self.dropout = config.dropout

    def forward(self, hidden_state: Tensor) -> Tensor:
        gates, values = self.expand(self.norm(hidden_state)).chunk(2, -1)
        activations = functional.silu(gates) * values
        if self.training:
            # One mask for a whole sequence, because the loss would count a changing mask as jitter.
            activations = activations * functional.dropout(torch.ones_like(activations[:, :1]), self.dropout)
        output: Tensor = hidden_state + self.contract(activations)
        return output


class PoseFusionNetwork(nn.Module):
    """Proposes each output vector, and the rates at which two low-pass filters in the world's frame follow it.

    A resting hand or a planted foot is therefore held still, while a moving one is not delayed. A network that
    supports look-ahead first runs over a recording in reverse, and reads that pass's results while running forward.

    Args:
        name: A key of `FUSION_CONFIGS`.
    """

    vector_biases: Tensor
    vector_scales: Tensor
    head_relative_mask: Tensor
    world_fixed_mask: Tensor

    def __init__(self, name: str) -> None:
        super().__init__()
        self.config = config = FUSION_CONFIGS[name]
        self.embedding = nn.Linear(FEATURE_COUNT, config.width)
        self.first_block = _GatedBlock(config)
        self.memories = nn.ModuleList(TemporalMemory(config.width) for _ in range(config.memory_count))
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in range(config.memory_count))
        self.blocks = nn.ModuleList(_GatedBlock(config) for _ in range(config.memory_count))
        if config.supports_look_ahead:
            self.from_look_ahead = nn.Linear(LOOK_AHEAD_SIZE, config.width, bias=False)
            self.look_ahead_norm = nn.LayerNorm(config.width)
            self.to_look_ahead = nn.Linear(config.width, LOOK_AHEAD_SIZE - 1)
        self.out = nn.Linear(config.width, sum(_OUTPUT_SPLITS))
        nn.init.zeros_(self.out.weight)
        # Each vector also includes a weighted sum of the last memory's points, as a bone is the difference of two.
        self.out_of_points = nn.Parameter(torch.zeros(2 * len(SLOT_KEYPOINTS), _VECTOR_COUNT))
        for column, joint in enumerate(LIMB_TARGET_JOINTS, 2 * PREDICTED_JOINT_COUNT):
            self.out_of_points.detach()[SLOT_KEYPOINTS.index(joint), column] = 0.7
        self.state_sizes = [ACCUMULATORS_PER_SLOT * len(SLOT_KEYPOINTS)] * config.memory_count
        self.state_sizes += [3 * _VECTOR_COUNT] * _FILTER_COUNT

        vector_kinds = torch.arange(3).repeat_interleave(torch.tensor(_VECTOR_SPLITS))
        is_x_axis, is_y_axis, is_target = functional.one_hot(vector_kinds).T.float()
        is_leg_target = torch.tensor([float(joint in ANKLES + KNEES) for joint in LIMB_TARGET_JOINTS])
        is_leg_target = functional.pad(is_leg_target, (2 * PREDICTED_JOINT_COUNT, 0))
        buffers = {
            "vector_biases": torch.stack([is_x_axis, is_y_axis, torch.zeros(_VECTOR_COUNT)]),
            "vector_scales": 1 - is_target + is_target / POINT_SCALE,
            "head_relative_mask": is_target - is_leg_target,
            "world_fixed_mask": is_leg_target,
        }
        for buffer_name, values in buffers.items():
            self.register_buffer(buffer_name, values, persistent=False)

    def forward(
        self,
        features: Tensor,
        heading: Tensor,
        eyes: Tensor,
        step_s: Tensor,
        look_ahead: Tensor | None = None,
        state: Tensor | None = None,
    ) -> FusionOutputs:
        """Run one step of B subjects, given `state`, or else B whole sequences. The leading axes are (B) or (B, T).

        Args:
            features: (..., FEATURE_COUNT), from `build_features`.
            heading: (..., 3, 3): the rotation from the heading frame to the world.
            eyes: (..., 3) in the world, in meters.
            step_s: (...): the time since the previous step, or `INITIAL_STEP_S` to reset the state.
            look_ahead: (..., LOOK_AHEAD_SIZE), if the network supports it.
            state: (B, sum(state_sizes)).
        """
        step_s = step_s.reshape(*step_s.shape, 1, 1)
        is_continuation = step_s < 0.9 * INITIAL_STEP_S
        step_s = step_s.where(is_continuation, _FIRST_STEP_DURATION_S)
        step = StepContext(heading, eyes[..., None], step_s, is_continuation.float())
        previous_states = iter([None] * len(self.state_sizes) if state is None else state.split(self.state_sizes, 1))
        states = []

        # In bfloat16, the features of points would be rounded by several millimeters.
        with torch.autocast(features.device.type, enabled=False):
            hidden_state = self.embedding(features)
        if look_ahead is not None:
            hidden_state = hidden_state + self.from_look_ahead(look_ahead)
        hidden_state = self.first_block(hidden_state)
        keypoints = features[..., : 6 * KEYPOINT_COUNT].unflatten(-1, (6, -1))
        for norm, memory, block in zip(self.norms, self.memories, self.blocks, strict=True):
            update, points, accumulators = memory(norm(hidden_state), keypoints, step, next(previous_states))
            hidden_state = block(hidden_state + update)
            states.append(accumulators)

        with torch.autocast(features.device.type, enabled=False):
            vectors, rates, betas, contacts, error = (0.1 * self.out(hidden_state)).split(_OUTPUT_SPLITS, -1)
            vectors = vectors.unflatten(-1, (3, -1)) + points @ self.out_of_points
            vectors = heading @ (vectors * self.vector_scales + self.vector_biases) + self.world_fixed_mask * step.eyes
            rates_per_s = (3.8 + 4 * rates.unflatten(-1, (_FILTER_COUNT, -1))).clamp(-0.7, 6.0).exp()
            decays = (-step_s * rates_per_s).exp() * step.continuation_mask
            # Both axes of a joint share its decay.
            for decay in torch.cat([decays[..., :PREDICTED_JOINT_COUNT], decays], -1).split(1, -2):
                vectors = accumulate_with_decay((1 - decay) * vectors, decay, next(previous_states))
                states.append(vectors)
            vectors = vectors + self.head_relative_mask * step.eyes
        return FusionOutputs(vectors, 3 * betas, 8 * contacts, 3 * error[..., 0] - 2.8, hidden_state, states)

    def encode_look_ahead(self, hidden_state: Tensor) -> Tensor:
        """Convert the reverse pass's `hidden_state` to the forward pass's `look_ahead`."""
        encoded = self.to_look_ahead(self.look_ahead_norm(hidden_state)).float()
        return torch.cat([encoded, torch.full_like(encoded[..., :1], -REVERSE_PASS_FLAG)], -1)

    def compute_look_ahead(self, features: Tensor, heading: Tensor, eyes: Tensor, step_s: Tensor) -> Tensor:
        """Run over whole sequences in reverse, and return the `look_ahead` (B, T, LOOK_AHEAD_SIZE) for `forward`."""
        flags = functional.pad(torch.full_like(step_s[..., None], REVERSE_PASS_FLAG), (LOOK_AHEAD_SIZE - 1, 0))
        outputs = self(features.flip(1), heading.flip(1), eyes.flip(1), step_s.roll(-1, 1).flip(1), flags)
        return self.encode_look_ahead(outputs.hidden_state).flip(1)
