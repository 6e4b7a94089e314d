"""Avatars that are built from renderings of a known subject."""

from dataclasses import replace

import numpy as np
import pytest

from egocast.recording.recording import Recording, SensorFrame
from egocast_engines.avatar import build_avatar
from egocast_engines.body_model import load_body_model
from egocast_engines.color import LUMINANCE_WEIGHTS
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_engines.tracker.features import REFERENCE_CAMERA_POSITIONS
from egocast_training.synthetic.recording_writer import build_rig, get_head_tracking, render_frames
from egocast_training.synthetic.render.materials import create_material, sample_appearance
from egocast_training.synthetic.render.mesh import MaterialSlot, merge_meshes
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.props import sample_furniture
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence
from support.avatar_inspection import assert_dressed, sample_colors_at, select_keyframes

_SKIN_LIGHTNESS = 0.7
_FPS = 10


def build_avatar_from_rendering(source, modify_appearance=lambda appearance, assets: None, has_subject=True):
    """Render the mean body with the tracked motion of a bundled recording, and build its avatar."""
    assets = AssetLibrary(source)
    tracker = Tracker()
    betas = np.zeros(10)
    skeleton = load_body_model().compute_skeleton(betas)
    recording = Recording.open(SAMPLES["presenting"])
    state = TrackerState(recording.rig, betas)
    poses = [tracker.track_batch([(state, frame)])[0] for frame in recording.moments()][30::3]
    transforms = [pose.compute_forward_kinematics(skeleton.joints) for pose in poses]
    rotations, joints = map(np.array, zip(*transforms, strict=True))

    rng = np.random.default_rng(1)
    if has_subject:
        mesh = merge_meshes(assets.garment_library.fit_garments(betas, ["skin", "suit"]))
    else:
        mesh = merge_meshes(sample_furniture(joints, rotations[0, 0], rng))
    sequence = SyntheticSequence(mesh, skeleton, betas, _SKIN_LIGHTNESS, REFERENCE_CAMERA_POSITIONS, rotations, joints)
    appearance = replace(sample_appearance(assets.environment_textures, _SKIN_LIGHTNESS, rng), ambient=0.8)
    modify_appearance(appearance, assets)
    rig = build_rig(sequence, (384, 384))
    image_sets = render_frames(
        sequence, appearance, assets, rig, range(len(poses)), SensorModel.create_noiseless, supersampling=1
    )
    frames = [
        SensorFrame(index / _FPS, images, get_head_tracking(sequence, index, _FPS))
        for index, images in enumerate(image_sets)
    ]
    return build_avatar(select_keyframes(tracker, frames, rig=rig).create_build_input())


def test_build_avatar_returns_clothed_fallback_for_empty_room(source):
    avatar = build_avatar_from_rendering(source, has_subject=False)
    assert avatar.quality == "fallback"
    assert_dressed(avatar.glb)


@pytest.fixture(scope="module")
def striped_glb(source):
    def apply_stripes(appearance, assets):
        patterns = assets.environment_textures.patterns
        patterns[-1] = 255 * (np.arange(128) < 64)[:, None, None]
        appearance.materials[MaterialSlot.TOP] = create_material(
            np.array([0.1, 0.15, 0.4]), np.full(3, 0.85), pattern=len(patterns) - 1, pattern_scale=1 / 0.06
        )
        appearance.materials[MaterialSlot.BOTTOM] = create_material(np.full(3, 0.15))

    return build_avatar_from_rendering(source, apply_stripes).glb


@pytest.mark.parametrize("x", [-0.06, 0.06])
@pytest.mark.parametrize(("z", "min_y", "max_y"), [(0.12, 1.26, 1.42), (-0.1, 1.3, 1.46)], ids=["chest", "upper back"])
def test_build_avatar_reproduces_3_cm_stripes(striped_glb, x, z, min_y, max_y):
    luminances = sample_colors_at(striped_glb, [(x, y, z) for y in np.arange(min_y, max_y, 0.004)]) @ LUMINANCE_WEIGHTS
    dark, light = np.percentile(luminances, [10, 90])
    deviations = luminances - (dark + light) / 2
    is_light = deviations[np.abs(deviations) > 0.1] > 0
    transition_count = np.count_nonzero(np.diff(is_light))
    assert light - dark > 0.3
    assert 3 <= transition_count <= 9
