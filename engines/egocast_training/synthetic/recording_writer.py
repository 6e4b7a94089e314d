"""Renders a sequence through a rig's cameras, and writes it as a recording with ground truth."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.atomic_write import write_atomically
from egocast.body.skeleton import HANDS
from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.devices.tracking import Placement, Tracking
from egocast.recording.tracking_csv import write_tracking_csv
from egocast.recording.video_file import write_video
from egocast.rotations import convert_matrix_to_quaternion
from egocast_training.synthetic.render.materials import SceneAppearance
from egocast_training.synthetic.render.renderer import RadialLens
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence

type SensorFactory = Callable[[FloatArray], SensorModel]
"""Creates a sensor from the directions (size, size, 3) of its pixels."""

_VIDEO_CRF = 25
_LABELED_JOINT_COUNT = HANDS[0]
"""The ground truth has every joint except the last two, the hands."""


def render_frames(
    sequence: SyntheticSequence,
    appearance: SceneAppearance,
    assets: AssetLibrary,
    rig: Rig,
    frames: Iterable[int],
    create_sensor: SensorFactory,
    supersampling: float = 1.5,
) -> Iterator[dict[str, ImageArray]]:
    """Yield the RGB images, by camera name, at each index in `frames`. The cameras must be square and equidistant."""
    sensors = {}
    lenses = {}
    for name, camera in rig.cameras.items():
        width_px = camera.size[0]
        sensors[name] = create_sensor(_get_lens(width_px, camera.fx / width_px).rays)
        lenses[name] = _get_lens(round(width_px * supersampling), camera.fx / width_px)
    rng = np.random.default_rng(0)
    for frame in frames:
        scene = sequence.build_scene(frame, appearance, assets)
        world_from_head, head_position = sequence.get_headset_pose(frame)
        images = {}
        for name, camera in rig.cameras.items():
            rotation = world_from_head @ camera.head_from_camera
            position = head_position + world_from_head @ camera.position
            radiance, _ = scene.render_perspective(lenses[name], rotation, position, assets.environment_textures)
            images[name] = sensors[name].apply_effects(radiance, rng)
        yield images


@cache
def _get_lens(size: int, focal_length_widths: float) -> RadialLens:
    return RadialLens(size, lambda angle: 2 * focal_length_widths * angle)


def build_rig(sequence: SyntheticSequence, sizes: tuple[int, int]) -> Rig:
    """Return the reference rig at the camera positions of `sequence`, with front and back images of `sizes` pixels."""
    positions = sequence.camera_positions.round(5).tolist()
    cameras = {
        name: replace(camera.scale_to_size(size, size), position=tuple(position))
        for (name, camera), position, size in zip(REFERENCE_RIG.cameras.items(), positions, sizes, strict=True)
    }
    return Rig(**cameras)


def get_head_tracking(sequence: SyntheticSequence, frame: int, fps: float) -> Tracking:
    """Return the exact head pose at the index `frame`, without wrists."""
    rotation, position = sequence.get_headset_pose(frame)
    return Tracking(frame / fps, Placement(position, convert_matrix_to_quaternion(rotation)))


def write_recording(
    directory: Path,
    sequence: SyntheticSequence,
    appearance: SceneAppearance,
    assets: AssetLibrary,
    fps: float,
    size: int = 384,
    create_sensor: SensorFactory = SensorModel.create_noiseless,
) -> None:
    """Write a recording with images of `size` pixels. truth.npz is written last, and marks it as complete."""
    directory.mkdir(parents=True, exist_ok=True)
    rig = build_rig(sequence, (size, size))
    frames = range(len(sequence.global_rotations))
    images = list(render_frames(sequence, appearance, assets, rig, frames, create_sensor))
    for name in rig.cameras:
        write_video(directory / f"{name}.mp4", (image_set[name] for image_set in images), fps, crf=_VIDEO_CRF)
    (directory / "rig.json").write_text(json.dumps(rig.to_dict(), indent=1) + "\n")
    write_tracking_csv(directory / "tracking.csv", (get_head_tracking(sequence, frame, fps) for frame in frames))
    with write_atomically(directory / "truth.npz") as temporary_path, temporary_path.open("wb") as file:
        np.savez_compressed(
            file,
            joints=sequence.joints[:, :_LABELED_JOINT_COUNT].astype(np.float32),
            height_m=sequence.skeleton.height_m,
            skin_lightness=sequence.skin_lightness,
        )
