"""The published view translator, as a baseline. It maps one pair of headset views to one image with both views."""

from typing import Literal

import torch
from torch import Tensor, nn
from torch.nn import functional

from egocast_engines.avatar.geometry import orthographic_views
from egocast_training.models.backbones import UNet, normalize_to_nchw

ViewArrangement = Literal["stacked", "beside", "rotated"]
"""The front view above the back view; both side by side, which enlarges them; or side by side, rotated clockwise."""
_CANVAS_PX = 160
_HALF_CANVAS_PX = _CANVAS_PX // 2
_VIEW_SIZES_PX = {"stacked": (_HALF_CANVAS_PX, 60), "beside": (106, _HALF_CANVAS_PX), "rotated": (106, _HALF_CANVAS_PX)}


def _resize_views(pairs: Tensor, size: tuple[int, int]) -> Tensor:
    resized: Tensor = functional.interpolate(pairs.flatten(0, 1), size, mode="bilinear").unflatten(0, (-1, 2))
    return resized


def arrange_views(views: Tensor, arrangement: ViewArrangement) -> Tensor:
    """Combine `views` (B, 2, 3, H, W) into a square canvas (B, 3, S, S), whose background is zero."""
    joined = torch.cat(
        _resize_views(views, _VIEW_SIZES_PX[arrangement]).unbind(1), 2 if arrangement == "stacked" else 3
    )
    row_padding, column_padding = ((_CANVAS_PX - side) // 2 for side in joined.shape[2:])
    return functional.pad(joined, (column_padding, column_padding, row_padding, row_padding)).rot90(
        -int(arrangement == "rotated"), (2, 3)
    )


def separate_views(canvas: Tensor, arrangement: ViewArrangement) -> Tensor:
    """Invert `arrange_views`."""
    halves = canvas.rot90(int(arrangement == "rotated"), (2, 3)).chunk(2, 2 if arrangement == "stacked" else 3)
    row_padding, column_padding = (
        (side - view_size) // 2
        for side, view_size in zip(halves[0].shape[2:], _VIEW_SIZES_PX[arrangement], strict=True)
    )
    return _resize_views(
        functional.pad(torch.stack(halves, 1), (-column_padding, -column_padding, -row_padding, -row_padding)),
        (orthographic_views.HEIGHT_PX, orthographic_views.WIDTH_PX),
    )


def build_input_canvas(headset: Tensor) -> Tensor:
    """Stack the `headset` views (B, 2, H, W, 3) vertically, as a canvas (B, 3, S, S) from -1 to 1."""
    return functional.interpolate(normalize_to_nchw(headset.flatten(1, 2)), (_CANVAS_PX, _CANVAS_PX), mode="bilinear")


class BaselineViewTranslator(nn.Module):
    """A pix2pix generator."""

    def __init__(self, arrangement: ViewArrangement) -> None:
        super().__init__()
        self.arrangement = arrangement
        self.draw = UNet(3, 3, (32, 64, 96, 144))

    def forward(self, headset: Tensor) -> Tensor:
        """Return the third-person views (B, 2, 3, H, W), from 0 to 1."""
        return (
            separate_views(self.draw(build_input_canvas(headset)), self.arrangement) / 2
            + orthographic_views.BACKGROUND_VALUE
        )
