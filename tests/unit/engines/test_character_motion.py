"""How the layers of a character behave when it moves."""

from dataclasses import replace

import numpy as np
import pytest

from egocast.body.pose import Pose
from egocast.body.skeleton import HIPS, JOINT_COUNT, KNEES, SHOULDERS
from egocast.devices.rig import REFERENCE_RIG
from egocast_engines.avatar import NO_LAYERS, AppearanceLayer
from egocast_engines.avatar.appearance.catalog import nest_fields
from egocast_engines.avatar.character.assembly import build_character
from egocast_engines.avatar.character.body_shape import compute_body_offsets, get_default_betas
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.tailoring import dress_body
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker import TrackerState
from support.garment_inspection import find_candidates, intersect_lines, measure_protrusions, measure_shoulder_scales

FIELD_NAMES = ("figure", "top.style", "top.sleeves", "bottom.style", "shoes.style")
OUTFITS = [
    ("masculine", "t_shirt", "short", "denim_shorts", "trainers"),
    ("feminine", "t_shirt", "none", "flared_dress", "flats"),
    ("feminine", "sweater", "long", "long_skirt", "dress_shoes"),
    ("feminine", "blouse", "short", "straight_skirt", "boots"),
    ("neutral", "shirt", "long", "slacks", "dress_shoes"),
    ("neutral", "hoodie", "long", "jeans", "trainers"),
    ("feminine", "jacket", "long", "slim", "boots"),
    ("masculine", "suit_jacket", "long", "slacks", "dress_shoes"),
    ("feminine", "coat", "long", "slim", "flats"),
]
MAX_PROTRUSION_M = 0.003
FRAME_STEP = 30


def create_pose(hip_rotvecs, knee_angles_rad):
    rotvecs = np.zeros((JOINT_COUNT, 3))
    rotvecs[SHOULDERS, 2] = (-1.3, 1.3)
    rotvecs[HIPS] = hip_rotvecs
    rotvecs[KNEES, 0] = knee_angles_rad
    return Pose(0, np.zeros(3), rotvecs)


@pytest.fixture(scope="module")
def poses(tracker, sensor_frames):
    """Poses from the bundled `explaining`, whose subject stands and gestures, then a stride and a seated pose."""
    state = TrackerState(REFERENCE_RIG)
    tracked = [tracker.track_batch([(state, frame)])[0] for frame in sensor_frames]
    return [
        *tracked[FRAME_STEP - 1 :: FRAME_STEP],
        create_pose([(-0.5, 0, 0), (0.35, 0, 0)], [0.2, 0.7]),
        create_pose([(-1.5, 0, 0.15), (-1.5, 0, -0.15)], [1.5, 1.5]),
    ]


def dress_default_body(fields):
    """Return the dressed body and its rest joints."""
    appearance = NO_LAYERS.with_patch(nest_fields(fields)).resolve()
    betas = get_default_betas(appearance.figure)
    body_offsets, _ = compute_body_offsets(betas, appearance, None)
    return dress_body(appearance, body_offsets, AppearanceLayer()), load_body_model().compute_skeleton(betas).joints


@pytest.fixture(scope="module", params=OUTFITS, ids=lambda outfit: f"{outfit[1]}-{outfit[3]}")
def dressed_body(request):
    return dress_default_body(dict(zip(FIELD_NAMES, request.param, strict=True)))


def test_skin_does_not_protrude_through_clothes(dressed_body, poses):
    dressed, rest_joints = dressed_body
    clothes = CharacterMesh.concatenate([dressed.top, dressed.bottom, dressed.shoes])
    protrusions_m, covered_indices = measure_protrusions(dressed.limbs, clothes, poses, rest_joints)
    assert len(covered_indices) > 100
    assert protrusions_m.max() < MAX_PROTRUSION_M


def test_measure_detects_knee_that_skirt_does_not_follow(poses):
    dressed, rest_joints = dress_default_body({"bottom.style": "straight_skirt"})
    rigid_weights = np.zeros_like(dressed.bottom.weights)
    rigid_weights[:, 0] = 1
    rigid_skirt = replace(dressed.bottom, weights=rigid_weights)
    assert measure_protrusions(dressed.limbs, rigid_skirt, poses, rest_joints)[0].max() > 3 * MAX_PROTRUSION_M


def test_shoulders_keep_their_size(dressed_body, poses):
    dressed, rest_joints = dressed_body
    np.testing.assert_allclose(measure_shoulder_scales(dressed.top, poses, rest_joints), 1, atol=0.2)


@pytest.mark.parametrize(("hair_style", "top_style"), [("straight", "jacket"), ("wavy", "coat"), ("braid", "hoodie")])
def test_long_hair_lies_outside_top(hair_style, top_style):
    fields = {"figure": "feminine", "hair.style": hair_style, "top.style": top_style}
    layers = NO_LAYERS.with_patch(nest_fields(fields))
    hair = build_character(layers.resolve(), layers, get_default_betas("feminine")).hair
    top = dress_default_body(fields)[0].top
    points = hair.vertices[hair.template[:, 1] < 1.45][::5]
    outward = np.sign(points[:, 2:]) * (0, 0, 1)
    distances_m = intersect_lines(points, outward, top.vertices[top.faces[find_candidates(points, top)]])
    assert (distances_m < 0).any(1).mean() > 0.5
    assert not (distances_m > 0).any()
