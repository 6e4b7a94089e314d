"""The .npz, BVH, GLB and VMC encodings of one body's motion."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from pythonosc.osc_packet import OscPacket

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.body.pose import Pose
from egocast.body.skeleton import JOINT_NAMES
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_matrix
from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.motion import MotionSequence, MotionStream
from egocast_engines.motion.bvh_writer import write_bvh
from egocast_engines.motion.pose_spool import PoseSpool
from egocast_engines.motion.sequence import CHUNK_FRAME_COUNT
from egocast_engines.motion.vmc import encode_vmc_packets
from support.commands import run_main
from support.motion_files import (
    load_arrays,
    load_motion,
    make_motion,
    read_bvh_joints,
    read_glb_channels,
    read_glb_joints,
    save_motion,
)

MOTION = make_motion(2 * CHUNK_FRAME_COUNT + 50, np.linspace(-1, 1, 10))
POSE_INDEX = 100
POSE = Pose(0, MOTION.pelvis[POSE_INDEX], MOTION.rotvecs[POSE_INDEX])
BLENDER_SCRIPT = f"""
import bpy, json, sys
glb_path, result_path = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 30
bpy.ops.import_scene.gltf(filepath=glb_path, import_shading="SMOOTH")
bpy.context.scene.frame_set({POSE_INDEX})
(armature,) = (item for item in bpy.context.scene.objects if item.type == "ARMATURE")
(mesh,) = (item for item in armature.children if item.type == "MESH")
posed_mesh = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
points = [posed_mesh.matrix_world @ vertex.co for vertex in posed_mesh.data.vertices]
result = {{bone.name: list(armature.matrix_world @ bone.head) for bone in armature.pose.bones}}
result["bounds"] = [[extreme(point[axis] for point in points) for axis in range(3)] for extreme in (min, max)]
with open(result_path, "w") as file:
    json.dump(result, file)
"""


def export_motion(directory, suffix):
    output_path = directory / f"output{suffix}"
    assert run_main("export", save_motion(directory / "motion.npz", MOTION), "-o", output_path) == 0
    return output_path


@pytest.fixture(scope="module")
def bvh_path(tmp_path_factory):
    return export_motion(tmp_path_factory.mktemp("bvh"), ".bvh")


@pytest.fixture(scope="module")
def glb_path(tmp_path_factory):
    return export_motion(tmp_path_factory.mktemp("glb"), ".glb")


@pytest.mark.parametrize(
    "convert_array",
    [np.asarray, np.asfortranarray, lambda array: array.astype(">f4"), lambda array: array.reshape(-1, 24, 3)],
    ids=["unchanged", "column-major", "big-endian float32", "per-joint shape"],
)
def test_npz_saved_again_by_numpy_gives_same_motion(tmp_path, convert_array):
    path = tmp_path / "motion.npz"
    arrays = load_arrays(save_motion(path, MOTION))
    np.savez(path, **arrays | {"poses": convert_array(arrays["poses"])})
    actual = load_motion(path).compute_joint_positions()
    np.testing.assert_allclose(actual, MOTION.compute_joint_positions(), atol=1e-6)


def test_npz_with_corrupt_byte_is_rejected_or_unaffected(tmp_path):
    motion = make_motion(2)
    path = save_motion(tmp_path / "motion.npz", motion)
    content = path.read_bytes()
    rejected_count = 0
    for offset in range(0, len(content), 7):
        corrupt_content = bytearray(content)
        corrupt_content[offset] ^= 0x5B
        path.write_bytes(corrupt_content)
        try:
            actual = load_motion(path)
        except InputError:
            rejected_count += 1
        else:
            np.testing.assert_allclose(actual.compute_joint_positions(), motion.compute_joint_positions(), atol=1e-12)
    assert rejected_count > 100


def test_pose_spool_returns_added_poses(tmp_path):
    with open(tmp_path / "spool", "w+b") as file:
        spool = PoseSpool(file)
        for values in zip(MOTION.times_s, MOTION.pelvis, MOTION.rotvecs, strict=True):
            spool.add_pose(Pose(*values))
        actual = MotionSequence.from_chunks(spool.create_stream(MOTION.betas, MOTION.fps).read_chunks())
    np.testing.assert_array_equal(actual.times_s, MOTION.times_s)
    np.testing.assert_array_equal(actual.compute_joint_positions(), MOTION.compute_joint_positions())


def test_bvh_has_motion_joints(bvh_path):
    np.testing.assert_allclose(read_bvh_joints(bvh_path), MOTION.compute_joint_positions(), atol=1e-4)


def test_bvh_angles_are_continuous_across_chunks(bvh_path):
    lines = bvh_path.read_text().splitlines()
    channel_values = np.loadtxt(lines[-len(MOTION.times_s) :])
    assert np.abs(np.diff(channel_values, axis=0)).max() < 5


def test_bvh_at_gimbal_lock_with_missing_frames_has_interpolated_joints(tmp_path):
    rotvecs = np.zeros((24, 3))
    rotvecs[JOINT_NAMES.index("left_hip")] = [-np.pi / 2, 0, 0]
    rotvecs[JOINT_NAMES.index("left_knee")] = [np.pi / 2, 0, 0]
    rotvecs[JOINT_NAMES.index("left_shoulder")] = 2 * np.pi / 3 / np.sqrt(3)
    poses = [Pose(1.7e9 + frame / 30, np.array([frame / 10, 1, 0]), rotvecs) for frame in (0, 1, 4)]
    motion = MotionSequence.from_poses(poses, np.zeros(10))
    write_bvh(tmp_path / "motion.bvh", MotionStream.from_sequence(motion))
    expected = motion.compute_joint_positions()[0] + np.outer(np.arange(5) / 10, [1, 0, 0])[:, None]
    np.testing.assert_allclose(read_bvh_joints(tmp_path / "motion.bvh"), expected, atol=1e-4)


def test_animated_glb_has_motion_joints(glb_path):
    (joints,) = read_glb_joints(glb_path)
    np.testing.assert_allclose(joints, MOTION.compute_joint_positions(), atol=1e-4)


def test_animated_glb_keyframes_are_uniform_and_continuous(glb_path):
    for times_s, values in read_glb_channels(Glb.from_bytes(glb_path.read_bytes())).values():
        np.testing.assert_allclose(times_s, MOTION.times_s, atol=1e-5)
        assert np.abs(np.diff(values, axis=0)).max() < 0.1


@pytest.mark.slow
def test_blender_imports_animated_glb_in_expected_pose(glb_path, tmp_path):
    assert shutil.which("blender"), "install Debian's blender and python3-numpy"
    result_path = tmp_path / "result.json"
    command = ["blender", "--background", "--python-exit-code", "1", "--python-expr", BLENDER_SCRIPT]
    subprocess.run([*command, "--", glb_path, result_path], check=True, timeout=300, env={"PATH": "/usr/bin"})
    actual = json.loads(result_path.read_text())

    y_up_to_z_up = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
    expected_joints = MOTION.compute_joint_positions()[POSE_INDEX] @ y_up_to_z_up
    np.testing.assert_allclose([actual[name] for name in JOINT_NAMES], expected_joints, atol=1e-3)
    vertices = Avatar.from_glb(glb_path.read_bytes()).compute_posed_vertices(POSE) @ y_up_to_z_up
    np.testing.assert_allclose(actual["bounds"], [vertices.min(axis=0), vertices.max(axis=0)], atol=1e-3)


def test_avatar_maps_vrm_bones_to_joints():
    document = Glb.from_bytes(get_placeholder_glb()).document
    bones = document["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]
    joint_names = {bone: document["nodes"][entry["node"]]["name"] for bone, entry in bones.items()}
    expected = {
        "hips": "pelvis",
        "spine": "spine1",
        "head": "head",
        "leftShoulder": "left_collar",
        "leftUpperArm": "left_shoulder",
        "rightLowerArm": "right_elbow",
        "rightHand": "right_wrist",
        "leftLowerLeg": "left_knee",
        "rightFoot": "right_ankle",
    }
    assert joint_names.items() >= expected.items()


def test_vmc_packets_fit_in_mtu():
    assert max(map(len, encode_vmc_packets(POSE, MOTION.rest_joints, 1.5))) < 1400


def test_vmc_bones_give_mirrored_wrist_position():
    packets = encode_vmc_packets(POSE, MOTION.rest_joints, 1.5)
    messages = [timed.message for packet in packets for timed in OscPacket(packet).messages]
    assert messages[-1].address == "/VMC/Ext/OK"
    assert messages[-1].params == [1]

    bone_messages = [message for message in messages if message.address == "/VMC/Ext/Bone/Pos"]
    bones = {message.params[0]: np.array(message.params[1:]) for message in bone_messages}
    rotation = np.eye(3)
    position = np.zeros(3)
    for name in ("Hips", "Spine", "Chest", "UpperChest", "LeftShoulder", "LeftUpperArm", "LeftLowerArm", "LeftHand"):
        offset, xyzw = np.split(bones[name], [3])
        position = position + rotation @ offset
        rotation = rotation @ convert_quaternion_to_matrix(xyzw)
    wrist = MOTION.compute_joint_positions()[POSE_INDEX, JOINT_NAMES.index("left_wrist")]
    np.testing.assert_allclose(position, wrist * (-1, 1, 1), atol=1e-5)
