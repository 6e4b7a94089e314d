"""The hand network: the convolutions of MediaPipe's hand landmark model, with a head that predicts joint angles."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from torch import Tensor, nn
from torch.nn import functional

from egocast.errors import InputError
from egocast.expression.hand import DIGIT_COUNT, HAND_BONE_COUNT, HAND_POINT_COUNT, RELAXED_HAND
from egocast_engines.hands.hand_view import VIEW_SIZE_PX

_FROZEN_BLOCK_COUNT = 5
_CHUNK_SIZE = 4
_BACKBONE_CHANNEL_COUNT = 672
_BACKBONE_STRIDE_PX = 32
_CELL_CHANNEL_COUNT = 32
_HIDDEN_SIZE = 256
_OUTPUT_SIZES = [2 * HAND_BONE_COUNT, DIGIT_COUNT - 1, 3 * HAND_POINT_COUNT, DIGIT_COUNT + 1]
_OUTPUT_SCALE = 0.5
_LOG_ERROR_OFFSET = -3.0
_CONVOLUTIONS = (schema.BuiltinOperator.CONV_2D, schema.BuiltinOperator.DEPTHWISE_CONV_2D)


class _Convolution(nn.Module):
    """A convolution with TensorFlow's `SAME` padding, which is asymmetric for a stride of 2."""

    def __init__(self, weight: Tensor, bias: Tensor, stride: int, has_activation: bool) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight)
        self.bias = nn.Parameter(bias)
        self._stride = stride
        self._has_activation = has_activation

    def forward(self, features: Tensor) -> Tensor:
        padding = self.weight.shape[-1] // 2
        if self._stride > 1:
            features = functional.pad(features, (padding - 1, padding) * 2)
            padding = 0
        group_count = features.shape[1] // self.weight.shape[1]
        features = functional.conv2d(features, self.weight, self.bias, self._stride, padding, groups=group_count)
        return functional.relu6(features, inplace=True) if self._has_activation else features


class _Block(nn.Module):
    """Convolutions up to a linear projection, with an optional skip connection."""

    def __init__(self, layers: list[_Convolution]) -> None:
        super().__init__()
        self.layers = nn.Sequential(*layers)
        self.has_skip = False

    def forward(self, features: Tensor) -> Tensor:
        output: Tensor = self.layers(features)
        if not self.has_skip:
            return output
        return output + (features if output.shape[2:] == features.shape[2:] else functional.max_pool2d(features, 2))


def read_backbone(path: Path) -> nn.Sequential:
    """Convert the convolutions of `hand_landmark_lite.tflite`. Raise `InputError` if `path` does not exist."""
    if not path.is_file():
        raise InputError(
            f"{path} does not exist; it is in mediapipe/modules/hand_landmark of the mediapipe 0.10.21 wheel"
        )
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
    (graph,) = model.subgraphs
    weights: dict[int, Tensor] = {}
    blocks: list[_Block] = []
    layers: list[_Convolution] = []
    for operator in graph.operators:
        code = model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode
        if code == schema.BuiltinOperator.DEQUANTIZE:
            tensor = graph.tensors[operator.inputs[0]]
            values = model.buffers[tensor.buffer].data.view(np.float16).reshape(tensor.shape)
            weights[operator.outputs[0]] = torch.from_numpy(values.astype(np.float32))
        elif code == schema.BuiltinOperator.ADD:
            blocks[-1].has_skip = True
        elif code in _CONVOLUTIONS:
            options: Any = operator.builtinOptions
            kernel = weights[operator.inputs[1]].permute((0, 3, 1, 2) if code == _CONVOLUTIONS[0] else (3, 0, 1, 2))
            has_activation = options.fusedActivationFunction == schema.ActivationFunctionType.RELU6
            layers.append(
                _Convolution(kernel.contiguous(), weights[operator.inputs[2]], options.strideH, has_activation)
            )
            if not has_activation:
                blocks.append(_Block(layers))
                layers = []
    return nn.Sequential(*blocks, _Block(layers))


class HandNetwork(nn.Module):
    """Estimates a left hand from its `HandView`.

    The first blocks stay as they were trained on photographs, so that the network does not come to depend on the look
    of renders. The depthwise layers are frozen too, because their gradients would double the training time.
    """

    def __init__(self, backbone: nn.Sequential) -> None:
        super().__init__()
        backbone[:_FROZEN_BLOCK_COUNT].requires_grad_(False)
        for layer in backbone.modules():
            if isinstance(layer, _Convolution) and layer.weight.shape[1] == 1:
                layer.requires_grad_(False)
        self.backbone = backbone
        self.reduction = nn.Conv2d(_BACKBONE_CHANNEL_COUNT, _CELL_CHANNEL_COUNT, 1)
        cell_count = (VIEW_SIZE_PX // _BACKBONE_STRIDE_PX) ** 2
        feature_count = _BACKBONE_CHANNEL_COUNT + cell_count * _CELL_CHANNEL_COUNT
        # The features' mean is large beside their variation. Without normalization, most hidden units stay at zero.
        self.hidden = nn.Sequential(
            nn.BatchNorm1d(feature_count), nn.Linear(feature_count, _HIDDEN_SIZE), nn.BatchNorm1d(_HIDDEN_SIZE)
        )
        self.out = nn.Linear(_HIDDEN_SIZE, sum(_OUTPUT_SIZES))
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)
        self.relaxed_angles = nn.Buffer(torch.tensor(RELAXED_HAND.angles, dtype=torch.float32))

    def forward(self, view: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Map RGB bytes (N, 128, 128, 3) to the outputs of `OUTPUT_NAMES`.

        Returns:
            `HandPose.angles` (N, 15, 2); `HandPose.pinch`, not yet limited to 0 to 1, (N, 4); the 21 points' image
            coordinates and their depths in the same unit, (N, 21, 3); and the logarithms of the expected errors
            (N, 6), of each fingertip in meters, and then of the points' image coordinates.
        """
        # On a CPU, the early blocks are three times as fast for a batch whose activations fit in the cache.
        chunks = view.split(_CHUNK_SIZE) if self.training and view.is_cpu else (view,)
        early_blocks = self.backbone[:_FROZEN_BLOCK_COUNT]
        features = torch.cat([early_blocks(chunk.permute(0, 3, 1, 2).float() / 255) for chunk in chunks])
        features = self.backbone[_FROZEN_BLOCK_COUNT:](features)
        features = torch.cat([features.mean((2, 3)), self.reduction(features).flatten(1)], 1)
        angles, pinch, landmarks, log_errors = self.out(functional.relu(self.hidden(features))).split(_OUTPUT_SIZES, 1)
        angles = self.relaxed_angles + _OUTPUT_SCALE * angles.unflatten(1, (-1, 2))
        return (
            angles,
            _OUTPUT_SCALE * pinch,
            _OUTPUT_SCALE * landmarks.unflatten(1, (-1, 3)),
            log_errors + _LOG_ERROR_OFFSET,
        )
