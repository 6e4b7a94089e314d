"""Writes a small humanoid, with one triangle on each bone, as different exporters would write it."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from egocast.body.glb import Glb
from egocast.expression.hand_retargeting import FLAT_HAND_POINTS

TEXTURE_COLOR = (200, 40, 90)
MOUTH_OFFSET_M = (0, -0.02, 0)
_TRIANGLE_M = np.array([(0, 0, 0), (0.02, 0, 0), (0, 0, 0.02)])
# Mixamo's name, VRM's name, the parent's Mixamo name and the offset from it.
_TRUNK_BONES = [
    ("Hips", "hips", None, (0, 0.95, 0)),
    ("Spine", "spine", "Hips", (0, 0.15, 0)),
    ("Head", "head", "Spine", (0, 0.6, 0)),
]
_LEFT_BONES = [
    ("UpLeg", "UpperLeg", "Hips", (0.1, -0.05, 0)),
    ("Leg", "LowerLeg", "UpLeg", (0, -0.45, 0)),
    ("Foot", "Foot", "Leg", (0, -0.45, 0)),
    ("Arm", "UpperArm", "Spine", (0.2, 0.3, 0)),
    ("ForeArm", "LowerArm", "Arm", (0.25, 0, 0)),
    ("Hand", "Hand", "ForeArm", (0.25, 0, 0)),
]


def list_finger_bones(convention):
    for finger, points in zip(
        ("Thumb", "Index", "Middle", "Ring", "Pinky"), FLAT_HAND_POINTS[1:].reshape(5, 4, 3), strict=True
    ):
        segments = ("Proximal", "Intermediate", "Distal")
        if finger == "Thumb" and convention == "vrm1":
            segments = ("Metacarpal", "Proximal", "Distal")
        offsets = np.diff(points, axis=0, prepend=0)
        for index, segment in enumerate(segments):
            parent = f"Hand{finger}{index}" if index else "Hand"
            yield f"Hand{finger}{index + 1}", finger.replace("Pinky", "Little") + segment, parent, offsets[index]


def list_bones(convention, has_fingers):
    yield from _TRUNK_BONES
    side_bones = [*_LEFT_BONES, *(list_finger_bones(convention) if has_fingers else ())]
    for side, sign in (("Left", 1), ("Right", -1)):
        for name, vrm_name, parent, offset in side_bones:
            parent_name = parent if parent in ("Hips", "Spine") else side + parent
            yield side + name, side.lower() + vrm_name, parent_name, np.multiply(offset, (sign, 1, 1))


def make_vrm_extensions(convention, vrm_names, mesh_node):
    if convention == "vrm0":
        group = {"name": "A", "presetName": "a", "binds": [{"mesh": 0, "index": 0, "weight": 100}]}
        humanoid = {"humanBones": [{"bone": name, "node": node} for node, name in enumerate(vrm_names)]}
        return {"VRM": {"humanoid": humanoid, "blendShapeMaster": {"blendShapeGroups": [group]}}}
    if convention == "vrm1":
        preset = {"aa": {"morphTargetBinds": [{"node": mesh_node, "index": 0, "weight": 1}]}}
        humanoid = {"humanBones": {name: {"node": node} for node, name in enumerate(vrm_names)}}
        metadata = {"name": "model", "authors": ["test"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
        return {"VRMC_vrm": {"humanoid": humanoid, "expressions": {"preset": preset}, "meta": metadata}}
    return {}


def make_humanoid(
    convention="mixamo", arm_drop_deg=0, root_rotation_deg=(0, 0, 0), unit=1, has_fingers=True, alpha=255
):
    """Return a `Glb` whose one morph target moves the head's triangle by `MOUTH_OFFSET_M`.

    `convention` is "mixamo", "vrm0" or "vrm1". The arms are lowered by node rotations, and the root node applies
    `root_rotation_deg` (a rotation vector) and `unit`.
    """
    names, vrm_names, parents, offsets = zip(*list_bones(convention, has_fingers), strict=True)
    nodes = []
    positions = []
    for index, (name, parent, offset) in enumerate(zip(names, parents, offsets, strict=True)):
        nodes.append({"name": f"mixamorig:{name}" if convention == "mixamo" else f"bone{index}"})
        nodes[index]["translation"] = list(map(float, offset))
        positions.append(np.add(offset, positions[names.index(parent)] if parent else 0))
        if parent:
            nodes[names.index(parent)].setdefault("children", []).append(index)
    for name, sign in (("LeftArm", -1), ("RightArm", 1)):
        rotation = Rotation.from_euler("z", sign * arm_drop_deg, degrees=True)
        nodes[names.index(name)]["rotation"] = rotation.as_quat().tolist()

    glb = Glb()
    vertices = (np.array(positions)[:, None] + _TRIANGLE_M).reshape(-1, 3)
    joints = np.repeat(np.arange(len(names)), 3)
    attributes = {
        "POSITION": glb.add_accessor(vertices),
        "TEXCOORD_0": glb.add_accessor(np.tile([(0.1, 0.1), (0.9, 0.1), (0.1, 0.9)], (len(names), 1))),
        "JOINTS_0": glb.add_accessor(np.outer(joints, (1, 0, 0, 0)), "uint8"),
        "WEIGHTS_0": glb.add_accessor(np.tile((1, 0, 0, 0), (len(joints), 1))),
    }
    target = {"POSITION": glb.add_accessor(np.outer(joints == names.index("Head"), MOUTH_OFFSET_M))}
    inverse_bind_matrices = np.tile(np.eye(4), (len(names), 1, 1))
    inverse_bind_matrices[:, 3, :3] = np.negative(positions)
    _, png = cv2.imencode(".png", np.full((8, 8, 4), (*TEXTURE_COLOR[::-1], alpha), np.uint8))
    root_rotation = Rotation.from_rotvec(root_rotation_deg, degrees=True).as_quat().tolist()
    target_name = "viseme_aa" if convention == "mixamo" else "mouth"
    primitive = {"attributes": attributes, "targets": [target], "material": 0}
    glb.document |= {
        "asset": {"version": "2.0"},
        "nodes": [*nodes, {"mesh": 0, "skin": 0}, {"children": [0], "rotation": root_rotation, "scale": [unit] * 3}],
        "scenes": [{"nodes": [len(nodes), len(nodes) + 1]}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": [target_name]}}],
        "skins": [{"joints": list(range(len(names))), "inverseBindMatrices": glb.add_accessor(inverse_bind_matrices)}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK"}],
        "textures": [{"source": 0}],
        "images": [{"mimeType": "image/png", "bufferView": glb.add_buffer_view(png.tobytes())}],
        "extensions": make_vrm_extensions(convention, vrm_names, len(nodes)),
    }
    return glb
