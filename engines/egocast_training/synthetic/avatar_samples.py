"""Renders the avatar networks' samples. The shipped tracker runs on each, so they contain realistic pose errors."""

from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast.body.skeleton import HANDS, HEAD
from egocast.devices.rig import Rig
from egocast.recording.recording import SensorFrame
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.observation.aggregation import AggregatedObservations, stack_headset_views
from egocast_engines.avatar.observation.camera_observation import KeyframeObservation, analyze_keyframe
from egocast_engines.avatar.observation.keyframe_selector import Keyframe
from egocast_engines.avatar.observation.measurements import WearerMeasurements
from egocast_engines.color import convert_to_uint8
from egocast_engines.segmentation import SegmentationClass
from egocast_engines.tracker import Tracker, TrackerState
from egocast_training.datasets.avatar_samples import (
    DETAIL_POINT_COUNT,
    FRAMES_PER_SAMPLE,
    NEAR_SURFACE_POINT_COUNT,
    SUPERSAMPLING_FACTOR,
    T_POSE_INDEX,
    UNIFORM_POINT_COUNT,
    AvatarSample,
    ColoredSurface,
    OccupancyLabels,
    write_avatar_samples,
)
from egocast_training.motion.augmentation import MotionSampler
from egocast_training.motion.clip import FPS
from egocast_training.synthetic.recording_writer import build_rig, get_head_tracking, render_frames
from egocast_training.synthetic.render import rasterizer
from egocast_training.synthetic.render.materials import SceneAppearance
from egocast_training.synthetic.render.mesh import MaterialSlot, RenderMesh, merge_meshes
from egocast_training.synthetic.render.occupancy_volume import OccupancyVolume, sample_surface_points, smooth_vertices
from egocast_training.synthetic.render.renderer import ORTHOGRAPHIC_DEPTH_OFFSET_M, SEGMENTATION_CLASS_BY_SLOT, Scene
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence, assemble_sequence
from egocast_training.synthetic.scene.subject_sampler import (
    SyntheticSubject,
    has_skirt,
    sample_avatar_appearance,
    sample_subject,
)

_KEYFRAME_STRIDE = 9
_MAX_TRAINING_KEYFRAME_STRIDE = 20
_VALIDATION_TRACKING_STRIDE = 3
_SURFACE_GRID_SIZES = {"train": 80, "val": 200}
"""The square root of the number of candidate points for `ColoredSurface`."""
_CAMERA_SIZES_PX = (240, 144)
_SUBPIXEL_COUNT = SUPERSAMPLING_FACTOR**2
_NOISELESS_PROBABILITY = 0.3
_T_POSE_OCCUPANCY_PROBABILITY = 0.35
_SURFACE_CANDIDATE_COUNT = 5000
_OUTER_LAYER_CLEARANCE_M = 0.014
_BOX_MARGIN_M = 0.3
_FACE_OFFSET_M = (0, 0.08, 0.02)
_DETAIL_STD_M = 0.06


def _encode_png(colors: FloatArray, labels: ImageArray) -> ImageArray:
    return np.asarray(cv2.imencode(".png", np.dstack([cv2.convertScaleAbs(colors, alpha=255), labels]))[1])


def _render_orthographic_views(
    scene: Scene, assets: AssetLibrary, is_lit: bool
) -> tuple[FloatArray, ImageArray, ImageArray]:
    """Render the front view above the back view.

    Returns:
        The colors (2H, W, 3), the segmentation (2H, W), and the number of each pixel's subpixels on the subject.
    """
    subpixels = (orthographic_views.project_to_pixels(scene.positions) + 0.5) * SUPERSAMPLING_FACTOR - 0.5
    screen = np.column_stack([subpixels, scene.positions[:, 2]])
    render_height = orthographic_views.HEIGHT_PX * SUPERSAMPLING_FACTOR
    render_width = orthographic_views.WIDTH_PX * SUPERSAMPLING_FACTOR
    view_colors = []
    view_labels = []
    for z_sign in (1, -1):
        view_screen = (screen * (1, 1, z_sign) + (0, 0, ORTHOGRAPHIC_DEPTH_OFFSET_M)).astype(np.float32)
        light_direction = np.array([0, 0.4, 0.92 * z_sign]) if is_lit else None
        image, labels = scene.render_orthographic(
            view_screen, render_height, light_direction, assets.environment_textures
        )
        view_colors.append(image[:, :render_width])
        view_labels.append(labels[:, :render_width])

    size = (orthographic_views.WIDTH_PX, 2 * orthographic_views.HEIGHT_PX)
    subpixel_labels = np.vstack(view_labels)
    subpixel_mask = np.sign(subpixel_labels) * np.uint8(_SUBPIXEL_COUNT)
    coverage = np.asarray(cv2.resize(subpixel_mask, size, interpolation=cv2.INTER_AREA), np.uint8)
    foreground = cv2.resize(np.vstack(view_colors), size, interpolation=cv2.INTER_AREA)
    background = orthographic_views.BACKGROUND_VALUE * (1 - coverage / np.float32(_SUBPIXEL_COUNT))
    # A pixel that is at least half covered gets the highest label of its subpixels.
    kernel = np.ones((SUPERSAMPLING_FACTOR, SUPERSAMPLING_FACTOR), np.uint8)
    max_labels = np.asarray(cv2.dilate(subpixel_labels, kernel), np.uint8)
    labels = max_labels[1::SUPERSAMPLING_FACTOR, 1::SUPERSAMPLING_FACTOR] * (coverage >= _SUBPIXEL_COUNT / 2)
    return foreground + background[..., None], labels, coverage


def _render_texture(scene: Scene, assets: AssetLibrary, betas: FloatArray) -> tuple[ImageArray, FloatArray]:
    """Return `AvatarSample.texture_png` and `AvatarSample.palette`, for a scene in the T-pose."""
    colors, labels, coverage = _render_orthographic_views(scene, assets, is_lit=False)
    is_covered = coverage == _SUBPIXEL_COUNT
    palette = np.full((len(SegmentationClass), 3), np.nan, np.float32)
    for label in np.unique(labels[is_covered]):
        palette[label] = colors[(labels == label) & is_covered].mean(0)
    one_hot_labels = np.eye(len(SegmentationClass), dtype=np.float32)[labels]
    views = np.array(np.split(np.dstack([colors, one_hot_labels]), 2))
    silhouette = coverage[: orthographic_views.HEIGHT_PX] / _SUBPIXEL_COUNT
    texture = orthographic_views.project_views_to_uv(views, silhouette, PosedBody.from_rest_pose(betas))
    return _encode_png(texture[..., :3], texture[..., 3:].argmax(2).astype(np.uint8)), palette


def _sample_occupancy_labels(
    frame_index: int,
    vertices: FloatArray,
    faces: IntArray,
    joints: FloatArray,
    keep_mesh: bool,
    rng: np.random.Generator,
) -> OccupancyLabels:
    volume = OccupancyVolume(smooth_vertices(vertices, faces), faces)
    candidates = sample_surface_points(vertices, faces, _SURFACE_CANDIDATE_COUNT, rng)
    positions, normals = np.hsplit(candidates, 2)
    outer_candidates = candidates[~volume.contains_points(positions + _OUTER_LAYER_CLEARANCE_M * normals)]
    surface = outer_candidates[rng.integers(len(outer_candidates), size=NEAR_SURFACE_POINT_COUNT)]
    noise = rng.normal(size=(len(surface), 3))
    noise_std_m = rng.choice([0.015, 0.05], (len(surface), 1), p=[0.6, 0.4])
    near_points = surface[:, :3] + noise * noise_std_m
    detail_centers = np.array([joints[HEAD] + _FACE_OFFSET_M, *joints[HANDS]])
    center_indices = rng.integers(len(detail_centers), size=DETAIL_POINT_COUNT)
    detail_points = detail_centers[center_indices] + rng.normal(0, _DETAIL_STD_M, (DETAIL_POINT_COUNT, 3))
    uniform_points = rng.uniform(volume.low - _BOX_MARGIN_M, volume.high + _BOX_MARGIN_M, (UNIFORM_POINT_COUNT, 3))
    points = np.vstack([uniform_points, near_points, detail_points]).astype(np.float32)
    return OccupancyLabels(
        frame_index=frame_index,
        points=points.astype(np.float16),
        is_inside=volume.contains_points(points),
        surface=surface.astype(np.float16),
        mesh=(vertices, faces) if keep_mesh else None,
    )


def _sample_colored_surface(
    mesh: RenderMesh, appearance: SceneAppearance, assets: AssetLibrary, grid_size: int, rng: np.random.Generator
) -> ColoredSurface:
    """Sample `grid_size`² points on `mesh`, and keep those that no other layer covers."""
    corners = mesh.vertices[mesh.faces]
    area_vectors = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(area_vectors, axis=1).astype(float)
    face_indices = rng.choice(len(areas), grid_size**2, p=areas / areas.sum()).astype(np.int32)
    barycentric_weights = rng.dirichlet(np.ones(3), grid_size**2).astype(np.float32)
    # The shader reads the points as a square image.
    textures = assets.garment_library.textures
    colors = rasterizer.render_albedo(
        face_indices.reshape(grid_size, grid_size),
        barycentric_weights.reshape(grid_size, grid_size, 3),
        mesh.vertices,
        mesh.faces,
        mesh.face_uv,
        mesh.face_texture,
        mesh.face_slot,
        appearance.materials,
        textures.pixels,
        textures.mean_grays,
        assets.environment_textures.patterns,
    )
    positions = (corners[face_indices] * barycentric_weights[..., None]).sum(1)
    normals = area_vectors[face_indices] / areas[face_indices, None]
    is_outer = ~OccupancyVolume(mesh.vertices, mesh.faces).contains_points(
        positions + _OUTER_LAYER_CLEARANCE_M * normals
    )
    return ColoredSurface(
        positions[is_outer].astype(np.float16),
        convert_to_uint8(colors.reshape(-1, 3)[is_outer]),
        SEGMENTATION_CLASS_BY_SLOT[mesh.face_slot[face_indices[is_outer]]],
    )


_get_tracker = cache(Tracker)


def _track_sequence(
    sequence: SyntheticSequence,
    appearance: SceneAppearance,
    assets: AssetLibrary,
    rig: Rig,
    frames: list[int],
    tracking_stride: int,
    rng: np.random.Generator,
) -> tuple[list[Keyframe], list[KeyframeObservation | None], FloatArray]:
    """Return the keyframe and its observation at each index in `frames`, and the tracker's shape estimate."""
    tracked_frames = sorted({*frames, *range(frames[-1], 0, -tracking_stride)})
    create_random_sensor = partial(SensorModel.create_random, axis_tilt_rad=0, rng=rng)
    create_sensor = SensorModel.create_noiseless if rng.random() < _NOISELESS_PROBABILITY else create_random_sensor
    image_sets = render_frames(sequence, appearance, assets, rig, tracked_frames, create_sensor, supersampling=1)
    state = TrackerState(rig)
    keyframes_by_frame = {}
    for frame, images in zip(tracked_frames, image_sets, strict=True):
        sensor_frame = SensorFrame(frame / FPS, images, get_head_tracking(sequence, frame, FPS))
        (pose,) = _get_tracker().track_batch([(state, sensor_frame)])
        keyframes_by_frame[frame] = Keyframe(images, pose, np.empty(0), 1.0)
    keyframes = [keyframes_by_frame[frame] for frame in frames]
    return keyframes, [analyze_keyframe(keyframe, rig, state.betas) for keyframe in keyframes], state.betas


def _center_body(rest_body: PosedBody, global_rotations: FloatArray, joints: FloatArray) -> PosedBody:
    """Pose `rest_body`, and transform it to the frame of the orthographic views."""
    body = replace(rest_body, global_rotations=global_rotations, joints=joints)
    return body.transform_to_frame(*orthographic_views.compute_body_frame(joints))


def _build_true_bodies(subject: SyntheticSubject, sequence: SyntheticSequence, frames: list[int]) -> list[PosedBody]:
    """Return the ground-truth body at each index in `frames`, and in the T-pose."""
    rest_body = replace(
        PosedBody.from_rest_pose(subject.betas), skeleton=subject.skeleton, joints=subject.skeleton.joints
    )
    return [
        *(_center_body(rest_body, sequence.global_rotations[frame], sequence.joints[frame]) for frame in frames),
        rest_body,
    ]


def _build_tracked_bodies(betas: FloatArray, keyframes: list[Keyframe]) -> list[PosedBody]:
    """Return the tracked body at each keyframe, and in the T-pose."""
    rest_body = PosedBody.from_rest_pose(betas)
    poses = [keyframe.pose.compute_forward_kinematics(rest_body.joints) for keyframe in keyframes]
    return [*(_center_body(rest_body, *pose) for pose in poses), rest_body]


def _aggregate_observations(observations: list[KeyframeObservation]) -> AggregatedObservations:
    aggregate = AggregatedObservations.from_keyframes(observations)
    return replace(aggregate, patch_stats=aggregate.patch_stats.astype(np.float16))


def _encode_jpeg(image: ImageArray) -> ImageArray:
    return np.asarray(cv2.imencode(".jpg", image)[1])


def _encode_headset_views(observation: KeyframeObservation) -> ImageArray:
    return _encode_jpeg(np.vstack(list(stack_headset_views(observation))))


def _encode_orthographic_views(scene: Scene, assets: AssetLibrary) -> ImageArray:
    colors, labels, coverage = _render_orthographic_views(scene, assets, is_lit=True)
    return _encode_png(colors, labels + len(SegmentationClass) * coverage)


def render_avatar_sample(
    assets: AssetLibrary, motions: MotionSampler, split: str, rng: np.random.Generator
) -> AvatarSample | None:
    """Render one subject, or return None if a keyframe does not show the subject.

    To save time, subjects of the `train` split are tracked only at their keyframes, and the others at 10 Hz.
    """
    is_validation = split == "val"
    subject = sample_subject(assets, split, rng)
    stride = _KEYFRAME_STRIDE if is_validation else int(rng.integers(_KEYFRAME_STRIDE, _MAX_TRAINING_KEYFRAME_STRIDE))
    clip = motions.sample_clip(FRAMES_PER_SAMPLE * stride, rng)
    sequence = assemble_sequence(subject.meshes, subject.skeleton, subject.betas, clip, rng)
    appearance = sample_avatar_appearance(assets, sequence.skin_lightness, rng)
    frames = np.linspace(0, len(clip) - 1, FRAMES_PER_SAMPLE + 1).round().astype(int).tolist()[1:]
    rig = build_rig(sequence, _CAMERA_SIZES_PX)
    tracking_stride = _VALIDATION_TRACKING_STRIDE if is_validation else len(clip)
    keyframes, results, tracked_betas = _track_sequence(sequence, appearance, assets, rig, frames, tracking_stride, rng)
    observations = [observation for observation in results if observation]
    if len(observations) < FRAMES_PER_SAMPLE:
        return None

    true_bodies = _build_true_bodies(subject, sequence, frames)
    tracked_bodies = _build_tracked_bodies(tracked_betas, keyframes)
    poses = [
        [np.dstack([body.global_rotations, body.joints]) for body in bodies] for bodies in (true_bodies, tracked_bodies)
    ]
    mesh = merge_meshes(subject.meshes)
    textures = assets.garment_library.textures
    scenes = [
        Scene(mesh, subject.skeleton.joints, body.global_rotations, body.joints, appearance, textures)
        for body in true_bodies
    ]
    texture_png, palette = _render_texture(scenes[T_POSE_INDEX], assets, subject.betas)

    is_t_pose_labeled = not is_validation and rng.random() < _T_POSE_OCCUPANCY_PROBABILITY
    index = T_POSE_INDEX if is_t_pose_labeled else int(rng.integers(FRAMES_PER_SAMPLE))
    faces = mesh.faces[mesh.face_slot <= MaterialSlot.COAT]
    occupancy = _sample_occupancy_labels(
        index, scenes[index].positions, faces, true_bodies[index].joints, is_validation, rng
    )
    middle = FRAMES_PER_SAMPLE // 2
    return AvatarSample(
        betas=subject.betas,
        tracked_betas=tracked_betas,
        poses=np.array(poses, np.float32),
        observation_halves=(
            _aggregate_observations(observations[:middle]),
            _aggregate_observations(observations[middle:]),
        ),
        measurements=WearerMeasurements.from_keyframes(observations),
        rig=rig,
        camera_jpegs=[_encode_jpeg(image) for keyframe in keyframes for image in keyframe.frames.values()],
        headset_jpegs=[_encode_headset_views(observation) for observation in observations],
        orthographic_pngs=[_encode_orthographic_views(scene, assets) for scene in scenes],
        texture_png=texture_png,
        palette=palette,
        has_skirt=has_skirt(mesh, subject.skeleton),
        has_coat=subject.has_coat,
        occupancy=occupancy,
        t_pose_surface=_sample_colored_surface(mesh, appearance, assets, _SURFACE_GRID_SIZES[split], rng.spawn(1)[0]),
    )


def render_avatar_samples(
    path: Path, count: int, assets: AssetLibrary, motions: MotionSampler, split: str, rng: np.random.Generator
) -> None:
    """Render `count` subjects, and write the valid samples to `path`."""
    samples = [render_avatar_sample(assets, motions, split, rng) for _ in range(count)]
    write_avatar_samples([sample for sample in samples if sample], path)
