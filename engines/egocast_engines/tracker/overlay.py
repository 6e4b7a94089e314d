"""Draws a tracked skeleton over each camera's image, beside a third-person view of it."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.body.skeleton import HEAD, JOINT_NAMES, NECK, PARENTS, PELVIS
from egocast.devices.rig import Camera, Rig
from egocast.recording.recording import SensorFrame
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import Skeleton, load_body_model
from egocast_engines.tracker.canonical_views import downsample_by_two
from egocast_engines.tracker.features import compute_world_from_heading

_PANEL_HEIGHT_PX = 384
_FLOOR_Y_PX = _PANEL_HEIGHT_PX - 24
_PANEL_TO_BODY_HEIGHT_RATIO = 1.3
_THIRD_PERSON_ROTATION = convert_rotvec_to_matrix(np.array([0, 0.6, 0]))
_SIDE_COLORS = {"left": (255, 140, 40), "right": (40, 200, 255)}
_CENTER_COLOR = (120, 255, 120)
_BACKGROUND_LEVEL = 24
_FLOOR_COLOR = (90, 90, 90)
_TEXT_COLOR = (220, 220, 220)
_LINE_WIDTH_PX = 2
_SUBPIXEL_BITS = 4
_MAX_COORDINATE_PX = 1e4
_BONE_SAMPLE_FRACTIONS = np.linspace(0, 1, 9)[:, None]
"""A fisheye lens projects a bone to a curve, so each bone is drawn as a polyline through these samples."""


def _draw_bones(panel: ImageArray, bone_pixels: FloatArray, skipped_joints: tuple[int, ...] = ()) -> None:
    """Draw `bone_pixels` (23, samples, 2) on `panel`. Samples that are NaN are left out."""
    for joint, pixels in enumerate(bone_pixels, 1):
        valid_pixels = pixels[np.isfinite(pixels[:, 0])].clip(-_MAX_COORDINATE_PX, _MAX_COORDINATE_PX)
        if joint in skipped_joints or len(valid_pixels) < 2:
            continue
        side = JOINT_NAMES[joint].split("_")[0]
        color = _SIDE_COLORS.get(side, _CENTER_COLOR)
        fixed_point_pixels = (valid_pixels * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(panel, [fixed_point_pixels], False, color, _LINE_WIDTH_PX, cv2.LINE_AA, _SUBPIXEL_BITS)


def _render_camera_panel(camera: Camera, frame: ImageArray | None, bones_in_headset: FloatArray) -> ImageArray:
    camera_width, camera_height = camera.size
    even_width = 2 * round(_PANEL_HEIGHT_PX * camera_width / camera_height / 2)
    if frame is None:
        panel = np.zeros((_PANEL_HEIGHT_PX, even_width, 3), np.uint8)
    else:
        level_count = max((len(frame) // _PANEL_HEIGHT_PX).bit_length() - 1, 0)
        panel = np.asarray(cv2.resize(downsample_by_two(frame, level_count), (even_width, _PANEL_HEIGHT_PX)), np.uint8)
    panel_camera = camera.scale_to_size(even_width, _PANEL_HEIGHT_PX)
    bone_pixels = panel_camera.project_points(camera.transform_from_headset(bones_in_headset))
    _draw_bones(panel, bone_pixels, skipped_joints=(NECK, HEAD))
    return panel


def _render_skeleton_panel(bones: FloatArray, skeleton: Skeleton, pose: Pose) -> ImageArray:
    panel = np.full((_PANEL_HEIGHT_PX, _PANEL_HEIGHT_PX, 3), _BACKGROUND_LEVEL, np.uint8)
    world_from_body = compute_world_from_heading(convert_rotvec_to_matrix(pose.rotvecs[PELVIS]))
    bones_in_view = (bones - pose.pelvis * (1, 0, 1)) @ (world_from_body @ _THIRD_PERSON_ROTATION)
    pixels_per_meter = _PANEL_HEIGHT_PX / (_PANEL_TO_BODY_HEIGHT_RATIO * skeleton.height_m)
    bone_pixels = bones_in_view[..., :2] * (pixels_per_meter, -pixels_per_meter) + (_PANEL_HEIGHT_PX / 2, _FLOOR_Y_PX)
    cv2.line(panel, (0, _FLOOR_Y_PX), (_PANEL_HEIGHT_PX, _FLOOR_Y_PX), _FLOOR_COLOR)
    _draw_bones(panel, bone_pixels)
    cv2.putText(panel, f"confidence {pose.confidence:.2f}", (8, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _TEXT_COLOR)
    return panel


def draw_overlay(rig: Rig, sensor_frame: SensorFrame, pose: Pose, betas: FloatArray) -> ImageArray:
    """Render `pose` over the images in `sensor_frame`. The subject's left is orange, and their right is blue.

    Args:
        rig: The cameras that captured `sensor_frame`.
        sensor_frame: The images. A camera without an image gets a black panel.
        pose: The pose to draw.
        betas: The shape coefficients that `pose` was solved for, (10,).

    Returns:
        An RGB image, 384 pixels high, with one panel for each camera and one for the third-person view.
    """
    skeleton = load_body_model().compute_skeleton(betas)
    global_rotations, joints = pose.compute_forward_kinematics(skeleton.joints)
    bone_vectors = joints[list(PARENTS[1:])] - joints[1:]
    bones = joints[1:, None] + _BONE_SAMPLE_FRACTIONS * bone_vectors[:, None]
    bones_in_headset = skeleton.transform_to_headset(bones, global_rotations, joints)
    camera_panels = [
        _render_camera_panel(camera, sensor_frame.frames.get(name), bones_in_headset)
        for name, camera in rig.cameras.items()
    ]
    return np.hstack([*camera_panels, _render_skeleton_panel(bones, skeleton, pose)])
