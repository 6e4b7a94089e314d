"""Renders the part of a front camera's image that is around one hand, with exact landmarks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from egocast.array_types import FloatArray
from egocast.body.skeleton import ELBOWS, HANDS, WRISTS
from egocast.devices.rig import Camera
from egocast.expression.hand import SIDES, HandPose, Side
from egocast.rotations import compute_shortest_arc_rotation, convert_rotvec_to_matrix, normalize_vectors
from egocast_engines.segmentation import SegmentationClass
from egocast_training.hands.finger_clips import FingerClip, sample_gesture
from egocast_training.hands.subjects import HandCharacter, HandSubject
from egocast_training.motion.clip import MotionClip
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.materials import sample_appearance
from egocast_training.synthetic.render.renderer import RadialLens, Scene
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary

_FIELD_WIDTH_M = 0.4
_MAX_FIELD_RAD = 1.6
_SIZE_STEP_PX = 16
_FIELD_STEP_RAD = 0.1
_MAX_SIZE_PX = 208
_MAX_SUPERSAMPLED_SIZE_PX = 128
_FOCAL_LENGTH_RANGE_PX = (180, 440)
_MAX_ANGLE_FROM_DOWN_RAD = np.radians(100)
_MIN_DISTANCE_M = 0.16
_VISIBILITY_SIZE_PX = 64
_FRAMES_PER_SUBJECT = 16
_FAR_DISTANCE_M = 0.6
_FAR_HAND_PROBABILITY = 0.55
"""Most clips have hanging arms. They are thinned out in favor of hands that gesture."""
_AIM_STD_M = 0.02
_MIN_SKIN_FRACTION = 0.6
_OCCLUDED_HAND_PROBABILITY = 0.3
_OWN_POSE_PROBABILITY = 0.4
_GESTURE_PROBABILITY = 0.3
_ANGLE_STD_RAD = 0.1
_WRIST_ROTATION_STD_RAD = np.array([0.8, 0.2, 0.3])
_JPEG_QUALITY_RANGE = (20, 90)


@dataclass(frozen=True)
class CloseUp:
    """One hand in the image of an equidistant camera that is aimed near it.

    Attributes:
        jpeg: The image's file.
        camera: The camera.
        side: The hand.
        points: The hand's points in the camera's axes, in meters, (21, 3).
        elbow: The elbow in the same axes, (3,).
        is_visible: Whether most of the points are on skin in the image.
    """

    jpeg: bytes
    camera: Camera
    side: Side
    points: FloatArray
    elbow: FloatArray
    is_visible: bool


@cache
def _get_lens(size_px: int, field_rad: float) -> RadialLens:
    return RadialLens(size_px, lambda angle: 2 * angle / field_rad)


def _compute_field_rad(distance_m: float) -> float:
    return min(round(_FIELD_WIDTH_M / distance_m / _FIELD_STEP_RAD) * _FIELD_STEP_RAD, _MAX_FIELD_RAD)


def _aim_camera(offset: FloatArray) -> FloatArray:
    return compute_shortest_arc_rotation(np.array([0, 0, 1.0]), normalize_vectors(offset))


def measure_unoccluded_fraction(
    subject: HandSubject, scene: Scene, side: Side, origin: FloatArray, center: FloatArray, assets: AssetLibrary
) -> float:
    """Return the fraction of a hand's silhouette that nothing else covers, from `origin`. The hand is at `center`."""
    mesh = subject.sequence.mesh
    textures = assets.garment_library.textures
    lens = _get_lens(_VISIBILITY_SIZE_PX, _compute_field_rad(float(np.linalg.norm(center - origin))))
    rotation = _aim_camera(center - origin).astype(np.float32)
    screen = rasterizer.project_vertices(
        scene.posed_vertices, rotation, origin.astype(np.float32), lens.table, (lens.size - 1) / 2
    )
    is_hand_face = np.isin(mesh.faces[:, 0], np.flatnonzero(subject.rigs[SIDES.index(side)].is_hand))
    face_buffer, hand_face_buffer = (
        rasterizer.rasterize_faces(
            screen, part.faces, part.face_uv, part.face_texture, textures.pixels, textures.has_holes, lens.size
        )[0]
        for part in (mesh, mesh.select_faces(is_hand_face))
    )
    return int(is_hand_face[face_buffer[face_buffer >= 0]].sum()) / max(int((hand_face_buffer >= 0).sum()), 1)


def _render_image(
    scene: Scene, origin: FloatArray, rotation: FloatArray, points: FloatArray, assets: AssetLibrary, rng: Generator
) -> tuple[bytes, Camera, bool]:
    """Return the image, its camera, and whether `points` (21, 3), in that camera's axes, are visible."""
    field_rad = _compute_field_rad(float(np.linalg.norm(points.mean(0))))
    focal_length_px = np.exp(rng.uniform(*np.log(_FOCAL_LENGTH_RANGE_PX)))
    size_px = min(round(focal_length_px * field_rad / _SIZE_STEP_PX) * _SIZE_STEP_PX, _MAX_SIZE_PX)
    intrinsics = (size_px / field_rad,) * 2 + ((size_px - 1) / 2,) * 2
    camera = Camera("opencv_fisheye", (size_px, size_px), *intrinsics, (0.0,) * 4, (0.0,) * 3, (0.0, 0.0, 0.0, 1.0))
    lens = _get_lens(size_px * 3 // 2 if size_px <= _MAX_SUPERSAMPLED_SIZE_PX else size_px, field_rad)
    radiance, labels = scene.render_perspective(lens, rotation, origin, assets.environment_textures)
    pixels = np.nan_to_num(camera.scale_to_size(lens.size, lens.size).project_points(points))
    columns, rows = pixels.round().astype(int).clip(0, lens.size - 1).T
    is_visible = bool((labels[rows, columns] == SegmentationClass.SKIN).mean() > _MIN_SKIN_FRACTION)

    sensor = SensorModel.create_random(_get_lens(size_px, field_rad).rays, 0, rng)
    # A real camera meters its whole image, which a close-up affects little.
    sensor = replace(sensor, auto_exposure=sensor.auto_exposure / 2)
    jpeg_options = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(*_JPEG_QUALITY_RANGE))]
    jpeg = cv2.imencode(".jpg", sensor.apply_effects(radiance, rng)[..., ::-1], jpeg_options)[1]
    return jpeg.tobytes(), camera, is_visible


def _sample_hand(own_hand: HandPose, clips: Sequence[FingerClip], rng: Generator) -> HandPose:
    """Return the clip's own hand, a gesture, or a hand of any clip with noise."""
    draw = rng.random()
    if draw < _OWN_POSE_PROBABILITY:
        return own_hand
    if draw < _OWN_POSE_PROBABILITY + _GESTURE_PROBABILITY:
        return sample_gesture(rng)
    clip = clips[int(rng.integers(len(clips)))]
    hand = clip.get_hands(int(rng.integers(len(clip.body))))[rng.integers(len(SIDES))]
    noise = rng.normal(0, _ANGLE_STD_RAD, hand.angles.shape) * (1, 0.3)
    return HandPose(hand.angles + noise, hand.pinch * 0)


def generate_close_ups(
    characters: Sequence[HandCharacter], clips: Sequence[FingerClip], assets: AssetLibrary, rng: Generator
) -> Iterator[CloseUp]:
    """Yield close-ups of random subjects, poses and cameras, without end. A few of the hands are occluded."""
    clip_probabilities = np.array([len(clip.body) for clip in clips]) / sum(len(clip.body) for clip in clips)
    while True:
        clip = clips[rng.choice(len(clips), p=clip_probabilities)]
        clip_frames = np.sort(rng.integers(len(clip.body), size=_FRAMES_PER_SUBJECT))
        body = MotionClip(clip.body.xyzw[clip_frames], clip.body.hips[clip_frames])
        subject = characters[int(rng.integers(len(characters)))].sample_subject(body, rng)
        for frame, clip_frame in enumerate(clip_frames):
            yield from _render_frame(subject, frame, clip.get_hands(clip_frame), clips, assets, rng)


def _render_frame(
    subject: HandSubject,
    frame: int,
    own_hands: Sequence[HandPose],
    clips: Sequence[FingerClip],
    assets: AssetLibrary,
    rng: Generator,
) -> Iterator[CloseUp]:
    sequence = subject.sequence
    world_from_head, head_position = sequence.get_headset_pose(frame)
    origin = head_position + world_from_head @ sequence.camera_positions[0]
    offsets = sequence.joints[frame, WRISTS] - origin
    distances_m = np.linalg.norm(offsets, axis=1)
    is_selected = -offsets @ world_from_head[:, 1] > distances_m * np.cos(_MAX_ANGLE_FROM_DOWN_RAD)
    is_selected &= distances_m > _MIN_DISTANCE_M
    is_selected &= (distances_m < _FAR_DISTANCE_M) | (rng.random() < _FAR_HAND_PROBABILITY)
    if not is_selected.any():
        return

    # The twist about the forearm is partly the elbow's, as it is in the clips, so that the wrist's skin stays round.
    wrist_rotvecs = rng.normal(size=(2, 3)) * _WRIST_ROTATION_STD_RAD * rng.random()
    rotations = sequence.global_rotations[frame]
    rotations[ELBOWS] = rotations[ELBOWS] @ convert_rotvec_to_matrix(wrist_rotvecs * (0.5, 0, 0))
    rotations[WRISTS] = rotations[WRISTS] @ convert_rotvec_to_matrix(wrist_rotvecs)
    rotations[HANDS] = rotations[WRISTS]
    rest_joints = sequence.skeleton.joints
    hand_offsets = np.matvec(rotations[WRISTS], rest_joints[HANDS] - rest_joints[WRISTS])
    sequence.joints[frame, HANDS] = sequence.joints[frame, WRISTS] + hand_offsets

    posed_sequence, hand_points = subject.pose_fingers([_sample_hand(hand, clips, rng) for hand in own_hands])
    appearance = sample_appearance(assets.environment_textures, rng.random(), rng)
    scene = posed_sequence.build_scene(frame, appearance, assets)
    world_points = subject.transform_to_world(hand_points, frame)
    for index in np.flatnonzero(is_selected):
        rotation = _aim_camera(world_points[index].mean(0) + rng.normal(0, _AIM_STD_M, 3) - origin)
        points = (world_points[index] - origin) @ rotation
        jpeg, camera, is_visible = _render_image(scene, origin, rotation, points, assets, rng)
        if is_visible or rng.random() < _OCCLUDED_HAND_PROBABILITY:
            elbow = (sequence.joints[frame, ELBOWS[index]] - origin) @ rotation
            yield CloseUp(jpeg, camera, SIDES[index], points, elbow, is_visible)
