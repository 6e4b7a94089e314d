"""Renders batches of frames into the canonical views, with the CPU renderer or with its CUDA counterpart."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from egocast.body.skeleton import PELVIS
from egocast.errors import EgocastError
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, CENTER_MAGNIFICATION, CanonicalView
from egocast_engines.tracker.features import compute_rotation_to_vertical
from egocast_training.engine.tensors import get_constant
from egocast_training.synthetic.online.cameras import Cameras
from egocast_training.synthetic.online.packing import unpack_appearance, unpack_mesh
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.mesh import SLOT_COUNT, STATIC_JOINT, MaterialSlot
from egocast_training.synthetic.render.renderer import SEGMENTATION_CLASS_BY_SLOT, SHADOW_SPAN_M, RadialLens, Scene

_SUPERSAMPLING = 2
_THREADS_PER_BLOCK = 128
_VERTEX_STRIDE_MULTIPLE = 8192
"""Buffers are padded to few distinct sizes, so that the allocator can reuse them."""


class FrameSelection(NamedTuple):
    """The B frames to render. Each field is (B,)."""

    sequence_indices: Tensor
    step_indices: Tensor
    appearance_indices: Tensor
    """The sequences whose colors, lighting and background to use."""
    is_subject_hidden: Tensor


class RenderedView(NamedTuple):
    """One canonical view of B frames."""

    radiance: Tensor
    """(B, 3, size, size), where 1 is white."""
    segmentation: Tensor
    """(B, size, size) of `SegmentationClass`."""


BatchRenderer = Callable[[FrameSelection, Cameras], list[RenderedView]]
KernelLauncher = Callable[[str, int, int, list[Tensor | int]], None]
"""Takes a kernel's name, its threads for each frame, the number of frames, and its arguments."""


def create_batch_renderer(pool: SequencePool) -> BatchRenderer:
    """Return the renderer for the device that `pool` is on."""
    return CudaBatchRenderer(pool) if pool.device.type == "cuda" else CpuBatchRenderer(pool)


@lru_cache(maxsize=64)
def _get_lens(view: CanonicalView, zoom: float) -> RadialLens:
    return RadialLens(_SUPERSAMPLING * view.size, lambda angle: zoom * view.compute_radius(angle))


class CpuBatchRenderer:
    """Renders one frame at a time with `Scene`."""

    def __init__(self, pool: SequencePool) -> None:
        self._pool = pool

    def _build_scene(
        self, sequence_index: int, step_index: int, appearance_index: int, is_subject_hidden: bool
    ) -> Scene:
        arrays = {name: values.numpy() for name, values in self._pool.tensors.items()}
        mesh = unpack_mesh(*(part.numpy() for part in self._pool.meshes[sequence_index]))
        return Scene(
            mesh.select_faces(mesh.face_slot >= MaterialSlot.HEADSET) if is_subject_hidden else mesh,
            arrays["rest_joints"][sequence_index],
            arrays["global_rotations"][sequence_index, step_index],
            arrays["joints"][sequence_index, step_index],
            unpack_appearance(arrays["appearance"][appearance_index], arrays["sun_direction"][appearance_index]),
            self._pool.assets.garment_library.textures,
        )

    def __call__(self, frames: FrameSelection, cameras: Cameras) -> list[RenderedView]:
        scenes = [self._build_scene(*row) for row in zip(*(column.tolist() for column in frames), strict=True)]
        textures, rendered_views = self._pool.assets.environment_textures, []
        for view_index, view in enumerate(CANONICAL_VIEWS.values()):
            rows = zip(scenes, *(values[:, view_index].numpy() for values in cameras), strict=True)
            results = [
                scene.render_perspective(_get_lens(view, float(zoom)), rotation, position, textures)
                for scene, rotation, position, zoom in rows
            ]
            radiance, segmentation = (torch.from_numpy(np.array(column)) for column in zip(*results, strict=True))
            radiance = functional.avg_pool2d(radiance.permute(0, 3, 1, 2).contiguous(), _SUPERSAMPLING)
            rendered_views.append(RenderedView(radiance, segmentation[:, ::_SUPERSAMPLING, ::_SUPERSAMPLING]))
        return rendered_views


def read_kernel_source() -> str:
    """Return rasterizer.cu, preceded by the constants that it shares with the CPU renderer."""
    constants = {
        "SLOT_COUNT": int(SLOT_COUNT),
        "TRANSFORM_COUNT": STATIC_JOINT + 1,
        "CENTER_MAGNIFICATION": f"{CENTER_MAGNIFICATION}f",
        "MAX_ANGLE": f"{2 * np.arctan(rasterizer.MAX_HALF_ANGLE_TANGENT)}f",
        "TEXTURE_PX": rasterizer.TEXTURE_PX,
        "PATTERN_PX": rasterizer.PATTERN_PX,
        "ROOM_PX": rasterizer.ROOM_PX,
        "SHADOW_PX": rasterizer.SHADOW_PX,
    }
    definitions = "".join(f"#define {name} {value}\n" for name, value in constants.items())
    return definitions + Path(__file__).with_name("rasterizer.cu").read_text()


@cache
def _compile_kernels(device: torch.device) -> KernelLauncher:
    try:
        import cupy
    except ImportError:
        raise EgocastError("rendering on a GPU needs CuPy; run `pip install cupy-cuda13x`") from None
    cupy.cuda.Device(device.index).use()
    module = cupy.RawModule(code=read_kernel_source(), options=("--use_fast_math",))

    def launch_kernel(name: str, thread_count: int, frame_count: int, arguments: list[Tensor | int]) -> None:
        # CuPy and PyTorch share the default stream, so their kernels run in order.
        values = [np.uint64(value.data_ptr()) if isinstance(value, Tensor) else np.int32(value) for value in arguments]
        grid = -(-thread_count // _THREADS_PER_BLOCK), frame_count
        module.get_function(name)(grid, (_THREADS_PER_BLOCK,), tuple(values))

    return launch_kernel


class CudaBatchRenderer:
    """Renders a whole batch with the kernels of rasterizer.cu. CuPy runs them, unless `launch_kernel` is given."""

    def __init__(self, pool: SequencePool, launch_kernel: KernelLauncher | None = None) -> None:
        self._pool = pool
        self._launch_kernel = launch_kernel or _compile_kernels(pool.device)
        garments, environment = pool.assets.garment_library.textures, pool.assets.environment_textures
        banks = [garments.has_holes, garments.pixels, garments.mean_grays]
        banks += [environment.patterns, environment.floors, environment.rooms]
        self._has_holes, self._textures, *self._shading_banks = (
            torch.from_numpy(np.ascontiguousarray(bank)).to(pool.device) for bank in banks
        )

    def _compute_transforms(self, frames: FrameSelection) -> tuple[Tensor, Tensor]:
        """Return the skinning transforms (B, 25, 3, 4), and those from the world to the shadow map (B, 3, 4)."""
        tensors, device = self._pool.tensors, self._pool.device
        rotations = tensors["global_rotations"][frames.sequence_indices, frames.step_indices]
        joints = tensors["joints"][frames.sequence_indices, frames.step_indices, :, :, None]
        translations = joints - rotations @ tensors["rest_joints"][frames.sequence_indices, :, :, None]
        static_transform = get_constant(np.eye(3, 4), device).expand(len(joints), 1, 3, 4)
        skinning = torch.cat([torch.cat([rotations, translations], -1), static_transform], 1)

        pixels_per_m, center = rasterizer.SHADOW_PX / SHADOW_SPAN_M, rasterizer.SHADOW_PX / 2
        sun_axes = compute_rotation_to_vertical(tensors["sun_direction"][frames.appearance_indices], torch).roll(1, 1)
        sun_axes = sun_axes * get_constant([[pixels_per_m], [pixels_per_m], [1.0]], device)
        sun_translations = get_constant([[center], [center], [20.0]], device) - sun_axes @ joints[:, PELVIS]
        return skinning, torch.cat([sun_axes, sun_translations], -1)

    def __call__(self, frames: FrameSelection, cameras: Cameras) -> list[RenderedView]:
        pool, frame_count = self._pool, len(frames.sequence_indices)
        max_vertex_count, max_face_count = (max(map(len, parts)) for parts in zip(*pool.meshes.values(), strict=True))
        stride = -(-max_vertex_count // _VERTEX_STRIDE_MULTIPLE) * _VERTEX_STRIDE_MULTIPLE
        meshes = pool.tensors["meshes"][frames.sequence_indices]
        appearances = pool.tensors["appearance"][frames.appearance_indices]
        first_slots = frames.is_subject_hidden * int(MaterialSlot.HEADSET)
        skinning, suns = self._compute_transforms(frames)
        posed = torch.empty(frame_count, stride, 6, device=pool.device)
        screen = torch.empty(frame_count, stride, 3, device=pool.device)

        def launch_kernel(name: str, thread_count: int, *arguments: Tensor | int) -> None:
            self._launch_kernel(name, thread_count, frame_count, [meshes, stride, *arguments])

        def rasterize_faces(size: int) -> Tensor:
            fragments = torch.zeros(frame_count, size, size, dtype=torch.int64, device=pool.device)
            arguments = screen, first_slots, self._textures, self._has_holes, fragments, size
            launch_kernel("rasterize_faces", max_face_count, *arguments)
            return fragments

        launch_kernel("pose_vertices", max_vertex_count, skinning, posed)
        launch_kernel("project_to_sun", max_vertex_count, posed, suns, screen)
        shadows, rendered_views = rasterize_faces(rasterizer.SHADOW_PX), []
        for view_index, view in enumerate(CANONICAL_VIEWS.values()):
            rotations, positions, zoom = (values[:, view_index] for values in cameras)
            camera = torch.cat([rotations.flatten(1), positions, zoom[:, None] / view.edge_radius], 1)
            size = _SUPERSAMPLING * view.size
            launch_kernel("project_to_camera", max_vertex_count, posed, camera, screen, size)
            radiance = torch.empty(frame_count, 3, view.size, view.size, device=pool.device)
            slots = torch.empty(frame_count, view.size, view.size, dtype=torch.int32, device=pool.device)
            scene = posed, screen, rasterize_faces(size), shadows, camera, suns, appearances
            launch_kernel(
                "shade_pixels", view.size**2, *scene, self._textures, *self._shading_banks, radiance, slots, size
            )
            segmentation = get_constant(SEGMENTATION_CLASS_BY_SLOT, pool.device, torch.uint8)[slots]
            rendered_views.append(RenderedView(radiance, segmentation))
        return rendered_views
