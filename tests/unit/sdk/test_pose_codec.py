"""Tests of the pose codec."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from egocast import InputError, Pose
from egocast.body.joint_limits import JOINT_BIT_WIDTHS, JOINT_MAX_RAD, JOINT_MIN_RAD
from egocast.protocol.pose_codec import POSE_BYTES, PoseUpdate, decode_pose_header, decode_poses, encode_pose
from egocast.rotations import convert_rotvec_to_matrix


def make_random_pose(seed, time_s=12.0):
    rng = np.random.default_rng(seed)
    rotvecs = np.where(JOINT_BIT_WIDTHS > 0, rng.uniform(JOINT_MIN_RAD, JOINT_MAX_RAD), JOINT_MIN_RAD)
    rotvecs[0] = rng.normal(size=3) * 2
    return Pose(time_s, rng.uniform(-500, 500, 3), rotvecs, rng.random())


def test_encoded_pose_has_62_bytes():
    assert len(encode_pose(PoseUpdate(1, make_random_pose(0), True))) == POSE_BYTES == 62


@settings(deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(0, 0xFFFF), st.floats(-1e6, 1e9), st.floats(-800, 800), st.booleans())
def test_round_trip_error_is_within_half_a_quantization_step(seed, member_id, time_s, clock_error_s, from_video):
    pose = make_random_pose(seed, time_s)
    encoded = encode_pose(PoseUpdate(member_id, pose, from_video))
    (update,) = decode_poses(encoded, time_s + clock_error_s)
    assert (update.member_id, update.from_video) == (member_id, from_video)
    assert update.pose.time_s == pytest.approx(time_s, abs=6e-5, rel=0)
    assert update.pose.confidence == pytest.approx(pose.confidence, abs=0.017)
    assert np.abs(update.pose.pelvis - pose.pelvis).max() <= 0.000501
    assert (
        np.abs(convert_rotvec_to_matrix(update.pose.rotvecs[0]) - convert_rotvec_to_matrix(pose.rotvecs[0])).max()
        < 0.006
    )
    half_steps = (JOINT_MAX_RAD - JOINT_MIN_RAD) / np.maximum(2**JOINT_BIT_WIDTHS - 1, 1) / 2
    assert (np.abs(update.pose.rotvecs - pose.rotvecs)[1:] <= half_steps[1:] + 1e-9).all()
    assert decode_pose_header(encoded) == (member_id, pytest.approx(update.pose.pelvis))
    assert decode_poses(encoded, time_s - 5000, 5000)[0].pose.time_s == pytest.approx(time_s - 5000, abs=6e-5, rel=0)


@settings(deadline=None, derandomize=True)
@given(st.binary(min_size=POSE_BYTES, max_size=POSE_BYTES))
def test_any_bytes_decode_to_a_finite_pose_within_the_limits(encoded):
    pose = decode_poses(encoded, 0)[0].pose
    assert np.isfinite(pose.rotvecs).all()
    assert (pose.rotvecs[1:] >= JOINT_MIN_RAD[1:] - 1e-9).all()
    assert (pose.rotvecs[1:] <= JOINT_MAX_RAD[1:] + 1e-9).all()


def test_out_of_range_values_are_clamped_without_overflow():
    pose = Pose(1.0, np.array([1e6, 0, -1e6]), np.full((24, 3), 50.0), 7.0)
    (update,) = decode_poses(encode_pose(PoseUpdate(3, pose, False)), 0)
    assert (update.member_id, update.from_video, update.pose.confidence) == (3, False, 1)
    np.testing.assert_allclose(update.pose.pelvis, [524.287, 0, -524.288], atol=1e-6)
    np.testing.assert_allclose(
        update.pose.rotvecs[1:], np.where(JOINT_BIT_WIDTHS > 0, JOINT_MAX_RAD, JOINT_MIN_RAD)[1:], atol=1e-9
    )


def test_bundle_decodes_as_concatenated_poses():
    bundle = b"".join(encode_pose(PoseUpdate(index, make_random_pose(index), True)) for index in range(5))
    assert [update.member_id for update in decode_poses(bundle, 0)] == [0, 1, 2, 3, 4]


def test_truncated_bundle_is_rejected():
    with pytest.raises(InputError, match="whole number"):
        decode_poses(bytes(2 * POSE_BYTES - 1), 0)


def test_header_decoder_rejects_bundle():
    with pytest.raises(InputError, match="not 124"):
        decode_pose_header(bytes(2 * POSE_BYTES))


def test_encoder_rejects_nan():
    with pytest.raises(InputError, match="finite"):
        encode_pose(PoseUpdate(1, Pose(0.0, np.array([np.nan, 0, 0]), np.zeros((24, 3))), True))
