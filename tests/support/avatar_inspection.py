"""Selects keyframes from recordings, and inspects the avatars that are built from them."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.devices.rig import REFERENCE_RIG
from egocast_engines.avatar import KeyframeSelector
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.body_model import load_body_model
from egocast_engines.color import compute_color_similarity
from egocast_engines.mesh_utils import find_nearest_indices
from egocast_engines.tracker import TrackerState

SAMPLE_POSITIONS = {
    "chest": (0.05, 1.3, 0.13),
    "sternum": (0, 1.38, 0.09),
    "back": (0.05, 1.3, -0.1),
    "hip": (0.08, 0.88, 0.08),
    "seat": (0.08, 0.88, -0.13),
    "shin": (0.09, 0.3, 0.03),
    "forearm": (0.6, 1.43, 0),
    "forehead": (0, 1.625, 0.13),
}
SAMPLES_PER_FACE = 40
DEPTH_WEIGHTS = (1, 1, 0.15)


def sample_colors_at(glb, positions):
    """Return the avatar's RGB colors, from 0 to 1, in front of or behind `positions` on the mean body."""
    avatar = Avatar.from_glb(glb)
    texture = decode_texture(avatar) / 255
    body = load_body_model()
    positions = np.array(positions)
    body_offsets = body.compute_vertices(avatar.betas) - body.v_template
    targets = (positions + body_offsets[find_nearest_indices(positions, body.v_template)]) * DEPTH_WEIGHTS
    barycentric_weights = np.random.default_rng(0).dirichlet(np.ones(3), SAMPLES_PER_FACE)
    points = (barycentric_weights @ avatar.vertices[avatar.triangles]).reshape(-1, 3) * DEPTH_WEIGHTS
    uvs = (barycentric_weights @ avatar.uvs[avatar.triangles]).reshape(-1, 2)
    columns, rows = (uvs[KDTree(points, balanced_tree=False).query(targets)[1]] * texture.shape[1::-1]).astype(int).T
    return texture[rows, columns]


def sample_named_colors(glb):
    """Return the texture's color at each of `SAMPLE_POSITIONS`."""
    return dict(zip(SAMPLE_POSITIONS, sample_colors_at(glb, list(SAMPLE_POSITIONS.values())), strict=True))


def select_keyframes(tracker, sensor_frames, transform_image=lambda image: image, rig=REFERENCE_RIG):
    """Track `sensor_frames` with `transform_image` applied, and return the `KeyframeSelector` that received them."""
    tracker_state = TrackerState(rig)
    selector = KeyframeSelector(rig)
    for original in sensor_frames:
        sensor_frame = replace(original, frames={name: transform_image(x) for name, x in original.frames.items()})
        (pose,) = tracker.track_batch([(tracker_state, sensor_frame)])
        selector.add_frame(sensor_frame, pose, tracker_state.betas)
    return selector


def transform_keyframes(build_input, transform_image):
    """Return `build_input` with `transform_image` applied to its images, and its poses unchanged."""
    keyframes = [
        replace(keyframe, frames={name: transform_image(image) for name, image in keyframe.frames.items()})
        for keyframe in build_input.keyframes
    ]
    return replace(build_input, keyframes=tuple(keyframes))


def find_yellow_pixels(image):
    """Return a mask (H, W, 1) of the top that the subject of the bundled `explaining` wears."""
    red, green, blue = image.astype(float).transpose(2, 0, 1) + 1
    return ((green > 0.55 * red) & (green < 0.85 * red) & (blue < 0.35 * red))[..., None]


def recolor_top(image, color):
    """Give that top the RGB `color`, keeping its shading."""
    shading = image[..., :1] / 0.9
    return np.where(find_yellow_pixels(image), (shading * color).clip(0, 255), image).astype(np.uint8)


def assert_dressed(glb):
    colors = sample_named_colors(glb)
    for name in ("chest", "back", "hip", "seat"):
        assert compute_color_similarity(colors[name], colors["forehead"]) < 0.3, name


def assert_within_limits(glb):
    document = Glb.from_bytes(glb).document
    index_accessors = [document["accessors"][mesh["primitives"][0]["indices"]] for mesh in document["meshes"]]
    whole_count, coarse_count, *drawn_counts = (accessor["count"] / 3 for accessor in index_accessors)
    assert len(glb) <= 3e6
    assert max(whole_count, sum(drawn_counts)) <= 45_000
    assert len(drawn_counts) <= 4
    assert coarse_count <= 5000


def has_skirt(glb):
    """Return whether any triangle spans the gap between the thighs."""
    avatar = Avatar.from_glb(glb)
    x, y, _ = np.moveaxis(avatar.vertices[avatar.triangles], -1, 0)
    return bool(((x.min(1) < -1e-3) & (x.max(1) > -1e-4) & (y.max(1) < 0.7)).any())
