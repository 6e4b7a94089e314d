"""`egocast export`: room recordings, invalid files and memory use."""

import json
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from egocast import FINGER_BONE_NAMES, Avatar, Expression, face_from_arkit
from egocast.body.glb import Glb
from egocast.rotations import convert_quaternion_to_rotvec
from egocast_engines.avatar import build_default_avatar_glb, get_placeholder_glb
from egocast_engines.motion.expression_rows import ExpressionRows, flatten_expression
from support.commands import run_main, run_with_memory_limit
from support.hands import FIST
from support.motion_files import (
    load_arrays,
    make_motion,
    read_bvh_joints,
    read_glb_channels,
    read_glb_joints,
    save_motion,
)
from support.paths import WEB_DIRECTORY

MIB = 2**20
ROOM_FRAME_COUNT = 600
BOB_FIRST_FRAME = 90
BOB_BETAS = np.full(10, 0.8)
BOB_EXPRESSION = Expression(0, None, FIST, face_from_arkit({"jawOpen": 0.5}), np.array([0.3, -0.1]))


@pytest.fixture(scope="module")
def room_motions():
    bob = make_motion(ROOM_FRAME_COUNT, BOB_BETAS, seed=2)
    expressions = ExpressionRows(np.tile(flatten_expression(BOB_EXPRESSION), (ROOM_FRAME_COUNT, 1)))
    confidence = (np.arange(ROOM_FRAME_COUNT) >= BOB_FIRST_FRAME).astype(float)
    return {
        "ann": make_motion(ROOM_FRAME_COUNT, np.full(10, -0.5), seed=1),
        "bob": replace(bob, pelvis=bob.pelvis + np.array([3, 0, 0]), confidence=confidence, expressions=expressions),
    }


@pytest.fixture(scope="module")
def room_directory(tmp_path_factory, room_motions):
    """A finished recording whose arrays NumPy wrote. Only the second participant has expressions."""
    directory = tmp_path_factory.mktemp("room")
    for stem, motion in room_motions.items():
        np.savez_compressed(directory / f"{stem}.npz", **load_arrays(save_motion(directory / f"{stem}.npz", motion)))
        (directory / f"{stem}.glb").write_bytes(build_default_avatar_glb(motion.betas))
    index = {stem: {"identity": f"{stem}@example.com", "name": stem.title()} for stem in room_motions}
    (directory / "people.json").write_text(json.dumps(index))
    return directory


@pytest.fixture(scope="module")
def meeting_path(tmp_path_factory, room_directory):
    path = tmp_path_factory.mktemp("meeting") / "meeting.glb"
    assert run_main("export", room_directory, "-o", path) == 0
    return path


def save_modified_motion(path, **arrays):
    """Save a three-frame motion in which `arrays` replace the valid ones."""
    np.savez(path, **load_arrays(save_motion(path, make_motion(3))) | arrays)
    return path


def export_with_memory_limit(source, output_path, extra_bytes):
    directory = output_path.parent
    warm_up_path = save_motion(directory / "warm-up.npz", make_motion(1))
    warm_up_arguments = ["export", warm_up_path, "-o", directory / f"warm-up-output{output_path.suffix}"]
    return run_with_memory_limit(warm_up_arguments, ["export", source, "-o", output_path], extra_bytes)


def test_room_glb_has_each_participant_at_recorded_position(meeting_path, room_motions):
    expected = [motion.compute_joint_positions() for motion in room_motions.values()]
    np.testing.assert_allclose(read_glb_joints(meeting_path), expected, atol=1e-4)


def test_room_glb_has_each_participants_own_mesh_and_texture(meeting_path, room_directory):
    def read_mesh(glb, node):
        (primitive,) = glb.document["meshes"][node["mesh"]]["primitives"]
        texture = glb.document["materials"][primitive["material"]]["pbrMetallicRoughness"]["baseColorTexture"]
        image = glb.document["images"][glb.document["textures"][texture["index"]]["source"]]
        positions = glb.read_accessor(primitive["attributes"]["POSITION"])
        targets = [glb.document["accessors"][target["POSITION"]] for target in primitive.get("targets", [])]
        sparse_views = [target["sparse"]["values"]["bufferView"] for target in targets if "sparse" in target]
        return positions.tobytes(), [bytes(glb.get_buffer_view(view)) for view in (image["bufferView"], *sparse_views)]

    def read_meshes(path):
        glb = Glb.from_bytes(path.read_bytes())
        return [read_mesh(glb, node) for node in glb.document["nodes"] if "mesh" in node]

    assert read_meshes(meeting_path) == read_meshes(room_directory / "ann.glb") + read_meshes(
        room_directory / "bob.glb"
    )


def test_room_glb_animates_only_tracked_fingers_eyes_and_face(meeting_path):
    glb = Glb.from_bytes(meeting_path.read_bytes())
    nodes = glb.document["nodes"]
    channels = read_glb_channels(glb)
    avatar = Avatar.from_glb(build_default_avatar_glb(BOB_BETAS))
    expected_rotvecs = avatar.compute_bone_rotvecs(BOB_EXPRESSION)
    bone_names = (*FINGER_BONE_NAMES, "leftEye", "rightEye")
    bone_channels = [
        (nodes[node]["name"], values)
        for (node, _), (_, values) in channels.items()
        if nodes[node]["name"] in bone_names
    ]
    assert [name for name, _ in bone_channels] == list(expected_rotvecs)
    for name, xyzw in bone_channels:
        np.testing.assert_allclose(convert_quaternion_to_rotvec(xyzw[-1]), expected_rotvecs[name], atol=1e-5)

    (face_node,) = [node for node, property_name in channels if property_name == "weights"]
    target_names = glb.document["meshes"][nodes[face_node]["mesh"]]["extras"]["targetNames"]
    weights = channels[face_node, "weights"][1].reshape(ROOM_FRAME_COUNT, -1)[-1]
    assert {name: weight for name, weight in zip(target_names, weights, strict=True) if weight} == {"jawOpen": 0.5}


def test_room_glb_hides_participant_until_arrival(meeting_path):
    glb = Glb.from_bytes(meeting_path.read_bytes())
    root_nodes = [glb.document["nodes"][index] for index in glb.document["scenes"][0]["nodes"]]
    pelvis_nodes = {node["extras"]["name"]: node["children"][0] for node in root_nodes if "children" in node}
    channels = read_glb_channels(glb)
    assert (pelvis_nodes["Ann"], "scale") not in channels
    times_s, scales = channels[pelvis_nodes["Bob"], "scale"]
    assert times_s.tolist() == [0, BOB_FIRST_FRAME / 30]
    assert scales.tolist() == [[0, 0, 0], [1, 1, 1]]


def test_room_glb_passes_khronos_validator(meeting_path):
    issues = json.loads(subprocess.check_output(["node", WEB_DIRECTORY / "scripts/validate-glb.mjs", meeting_path]))
    assert [message for message in issues["messages"] if message["severity"] <= 1] == []


def test_participant_option_exports_one_body(room_directory, room_motions, tmp_path):
    assert run_main("export", room_directory, "--participant", "bob@example.com", "-o", tmp_path / "bob.bvh") == 0
    expected = room_motions["bob"].compute_joint_positions()
    np.testing.assert_allclose(read_bvh_joints(tmp_path / "bob.bvh"), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [([], "select it with --participant"), (["--participant", "eve"], "'ann@example.com', 'bob@example.com'")],
)
def test_room_bvh_requires_known_participant(room_directory, tmp_path, capsys, options, expected_message):
    assert run_main("export", room_directory, *options, "-o", tmp_path / "room.bvh") == 1
    assert expected_message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "is not valid JSON"),
        ("[" * 1_000_000, "is not valid JSON"),
        ("{}", "contains no poses"),
        ('{"ann": {"name": "Ann"}}', "'ann.identity' is invalid"),
        ('{"../ann": {"identity": "ann", "name": "Ann"}}', "'../ann.[key]' is invalid"),
    ],
    ids=["empty", "deep", "no participants", "missing key", "path"],
)
def test_invalid_index_is_rejected(tmp_path, capsys, content, expected_message):
    (tmp_path / "people.json").write_text(content)
    assert run_main("export", tmp_path, "-o", tmp_path / "meeting.glb") == 1
    assert expected_message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arrays", "expected_message"),
    [
        ({"time": np.empty(0)}, "has 0 frames"),
        ({"time": [0, 1.7e9, 0.1]}, "goes from 0 to 1700000000 at frame 1"),
        ({"time": [0, 0.2, 0.1]}, "goes from 0.2 to 0.1 at frame 2"),
        ({"time": [0, np.nan, 0.1]}, "`time` contains nan at index 1"),
        ({"trans": [[0, 0, 0], [0, 0, 0], [0, np.inf, 0]]}, "`trans` contains inf at index 2"),
        ({"poses": np.full((3, 72), np.nan)}, "`poses` contains nan at index 0"),
        ({"poses": np.zeros((2, 72))}, "`poses` has shape (2, 72)"),
        ({"confidence": ["a", "b", "c"]}, "`confidence` contains text"),
        ({"betas": np.full(10, np.nan)}, "`betas` contains nan"),
        ({"betas": np.array([None] * 10)}, "`betas` must contain numbers"),
        ({"mocap_framerate": 0}, "`mocap_framerate` is 0"),
        ({"mocap_framerate": 1e12}, "`mocap_framerate` contains 1e+12"),
        ({"body": "smpl"}, "another model's shape space"),
    ],
)
def test_invalid_motion_is_rejected_without_output(tmp_path, capsys, arrays, expected_message):
    path = save_modified_motion(tmp_path / "motion.npz", **arrays)
    assert run_main("export", path, "-o", tmp_path / "motion.bvh") == 1
    assert expected_message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("byte_count", [0, 2000])
def test_truncated_motion_is_rejected(tmp_path, capsys, byte_count):
    path = save_motion(tmp_path / "motion.npz", make_motion(3))
    path.write_bytes(path.read_bytes()[:byte_count])
    assert run_main("export", path, "-o", tmp_path / "motion.bvh") == 1
    assert "is empty, truncated or damaged" in capsys.readouterr().err


def test_stray_time_is_rejected_under_memory_limit(tmp_path):
    path = save_modified_motion(tmp_path / "motion.npz", time=[0, 0.1, 1.7e9])
    result = export_with_memory_limit(path, tmp_path / "motion.bvh", 64 * MIB)
    assert result.status == 1
    assert "goes from 0.1 to 1700000000 at frame 2" in result.errors


def test_oversized_array_is_rejected_under_memory_limit(tmp_path):
    path = tmp_path / "motion.npz"
    arrays = load_arrays(save_motion(path, make_motion(3)))
    del arrays["time"]
    np.savez(path, **arrays)
    with zipfile.ZipFile(path, "a") as archive, archive.open("time.npy", "w") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**9,)})
    result = export_with_memory_limit(path, tmp_path / "motion.bvh", 64 * MIB)
    assert result.status == 1
    assert "has 1,000,000,000 frames" in result.errors


@pytest.mark.parametrize("suffix", [".bvh", ".glb"])
@pytest.mark.parametrize("duration_s", [600, pytest.param(3600, marks=pytest.mark.slow)])
def test_long_export_uses_less_memory_than_file_size(tmp_path, suffix, duration_s):
    path = save_motion(tmp_path / "motion.npz", make_motion(30 * duration_s))
    (tmp_path / "motion.glb").write_bytes(get_placeholder_glb())
    result = export_with_memory_limit(path, tmp_path / f"output{suffix}", 64 * MIB)
    print(f"{path.stat().st_size / 1e6:.0f} MB input, {result.memory_growth_bytes / 1e6:.0f} MB of additional memory")
    assert result.status == 0
    assert result.memory_growth_bytes < path.stat().st_size
