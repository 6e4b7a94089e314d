"""Bakes the skin of the arms, hands, legs and collar, and the finger joints."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from egocast.array_types import BoolArray, FloatArray
from egocast.body.skeleton import HANDS, PELVIS, WRISTS
from egocast.rotations import compute_shortest_arc_rotation, convert_rotvec_to_matrix, normalize_vectors
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.rig import FINGER_JOINTS, RIG_JOINT_COUNT
from egocast_engines.avatar.character.texture_layout import HEAD_UV_ORIGIN, HEAD_UV_SIZE, TILES
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_training.baking.character.base_mesh import BaseMesh, limit_weights
from egocast_training.baking.character.part_writer import AnchorArrays, BakedPart, find_anchors
from egocast_training.baking.character.surface import (
    decimate_mesh,
    find_boundary_points,
    find_gaussian_neighbors,
    label_components,
    pack_uv_islands,
    select_vertices,
)
from egocast_training.baking.character.texels import Texels
from egocast_training.motion.t_pose import convert_to_t_pose

_MAX_FACE_COUNT = 6400
_MIXAMO_FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")
_FLEXIONS_RAD = np.radians([(0, 6, 10), (4, 14, 8), (7, 18, 9), (10, 20, 10), (12, 22, 10)])
"""The rotation that relaxes each segment of each finger."""
_ADDUCTION_FRACTIONS = (0.4, 0.8, 0, 0.8, 0.8)
"""The part of its angle to the middle finger by which each finger is turned toward it."""
_BODY_MASCULINITIES = {"feminine": -0.25, "neutral": 0, "masculine": 0.3}
_HAND_TEXTURE_SCALE = 3
SHADOW_EXPONENTS = np.array([0.72, 1.05, 1.15])
"""Light that scatters under the skin makes its shadows red."""
_NAIL_FACTORS = np.array([0.1, 0.08, 0.14])


@cache
def fit_skin(base: BaseMesh) -> CharacterMesh:
    """Return the whole skin in the vertex order of `create_skin_proxy`, with the garments' weights under them."""
    proxy = base.create_skin_proxy()
    points = proxy.interpolate_values(base.t_pose)
    blend = compute_smoothstep(np.abs(points[:, :1]), 0.7, 0.66) * compute_smoothstep(points[:, 1:2], 1.5, 1.46)
    weights = blend * base.sample_weights(points) + (1 - blend) * proxy.interpolate_values(base.weights)
    return base.fit_proxy(proxy, weights)


def classify_head_vertices(skin: CharacterMesh) -> tuple[BoolArray, BoolArray]:
    """Return which vertices (V,) are in the head's UV island, and which are in the mouth or the eye sockets."""
    islands = label_components(skin.faces, len(skin.uv))
    is_high = ~np.isin(islands, islands[skin.vertices[:, 1] < 1.35])
    is_high &= np.abs(skin.vertices[:, 0]) < 0.2
    head_uv = (skin.uv - HEAD_UV_ORIGIN) / HEAD_UV_SIZE
    is_interior = is_high & np.isin(islands, islands[((head_uv < 0) | (head_uv > 1)).any(1)])
    return is_high & ~is_interior, is_interior


def measure_neck_distances(base: BaseMesh, points: FloatArray) -> FloatArray:
    """Return the distances (N,) of `points` (N, 3) from the seam between the head's mesh and the neck's."""
    skin = fit_skin(base)
    is_head, is_interior = classify_head_vertices(skin)
    boundary = find_boundary_points(select_vertices(skin, is_head | is_interior))
    return np.asarray(KDTree(boundary).query(points)[0])


def compute_skin_shading(texels: Texels) -> FloatArray:
    """Return RGB factors (N, 3) for a soft light from above and for the chin's shadow. They are continuous at seams."""
    x, y, z = texels.positions.T
    is_head_or_neck = compute_smoothstep(np.abs(x), 0.16, 0.1) * (y > 1.3)
    below_jaw_m = np.interp(z, [0.02, 0.06, 0.11], [1.56, 1.525, 1.497]) - y
    chin_shadow = np.interp(below_jaw_m, [-0.012, 0.012, 0.035, 0.085], [0, 1, 0.75, 0]) * compute_smoothstep(
        z, -0.02, 0.05
    )
    _, upward, forward = texels.normals.T
    light = 1 + 0.07 * upward.clip(-1, 0.3) - 0.07 * (1 - np.abs(forward)) * compute_smoothstep(y, 1.48, 1.53)
    return np.asarray((1 + is_head_or_neck * (light * (1 - 0.13 * chin_shadow) - 1))[:, None] ** SHADOW_EXPONENTS)


def _rig_fingers(base: BaseMesh, skin: CharacterMesh) -> tuple[CharacterMesh, FloatArray]:
    """Give `skin` the fingers' weights and a relaxed pose. Also return the joints and tips, (2, 5, 4, 3)."""
    base_indices = base.create_skin_proxy().references[:, 0]
    weights = skin.weights.copy()
    weights[:, WRISTS] += weights[:, HANDS]
    weights[:, HANDS] = 0
    rotations = np.tile(np.eye(3), (RIG_JOINT_COUNT, 1, 1))
    translations = np.zeros((RIG_JOINT_COUNT, 3))
    landmarks = np.zeros((*FINGER_JOINTS.shape[:2], 4, 3))
    # The rig's locators for the right fingers are misplaced in the T-pose, so the left hand is mirrored.
    left_chains = np.array([base.source.load_finger_rig("Left", finger)[0] @ base.t_pose for finger in _MIXAMO_FINGERS])
    for side, side_name in enumerate(("Left", "Right")):
        rigs = [base.source.load_finger_rig(side_name, finger) for finger in _MIXAMO_FINGERS]
        chains = left_chains * (1 - 2 * side, 1, 1)
        middle_direction = normalize_vectors(chains[2, 1] - chains[2, 0])
        palm_normal = normalize_vectors(np.cross(chains[1, 0] - chains[4, 0], chains[2, 0] - base.joints[WRISTS[side]]))
        palm_normal *= -np.sign(palm_normal[1])
        for finger, (chain, (_, finger_weights)) in enumerate(zip(chains, rigs, strict=True)):
            joints = FINGER_JOINTS[side, finger]
            weights[:, joints] = finger_weights[base_indices]
            weights[:, WRISTS[side]] -= finger_weights[base_indices].sum(1)
            direction = normalize_vectors(chain[1] - chain[0])
            adducted = direction + _ADDUCTION_FRACTIONS[finger] * (middle_direction - direction)
            rotation = compute_shortest_arc_rotation(direction, adducted)
            flexion_axis = normalize_vectors(np.cross(direction, palm_normal))
            posed_chain = landmarks[side, finger]
            posed_chain[0] = chain[0]
            for segment, joint in enumerate(joints):
                rotation = rotation @ convert_rotvec_to_matrix(flexion_axis * _FLEXIONS_RAD[finger, segment])
                rotations[joint] = rotation
                translations[joint] = posed_chain[segment] - rotation @ chain[segment]
                posed_chain[segment + 1] = rotation @ chain[segment + 1] + translations[joint]
    weights = limit_weights(weights.clip(0))
    matrices = np.tensordot(weights, rotations, 1)
    vertices = np.matvec(matrices, skin.vertices) + weights @ translations
    normals = normalize_vectors(np.matvec(matrices, skin.normals))
    # The template keeps the flat hands, whose positions identify the body model's vertices.
    return replace(skin, vertices=vertices, normals=normals, weights=weights), landmarks


def find_skin_anchors(base: BaseMesh, template: FloatArray) -> AnchorArrays:
    """Tie each skin vertex, identified by its position (N, 3) in `fit_skin`, to the same vertex of the body model."""
    indices, weights = find_gaussian_neighbors(template, fit_skin(base).vertices, 1, 1)
    # The body model's vertices start with those of the base mesh's skin, in the same order.
    return base.create_skin_proxy().references[indices, 0], weights


def _fit_default_betas(base: BaseMesh) -> dict[str, FloatArray]:
    """Return each figure's shape coefficients (10,), from the difference between MakeHuman's man and woman."""
    body = load_body_model()
    regressor = base.source.compute_joint_regressor()
    t_poses = []
    for sex in ("female", "male"):
        a_pose = base.source.vertices + base.source.load_mean_adult_target(sex)
        vertices, joints = convert_to_t_pose(a_pose, base.weights, regressor @ a_pose)
        vertices = vertices[body.base_mesh_indices] - joints[PELVIS] * (1, 0, 1)
        vertices[:, 1] -= vertices[:, 1].min()
        t_poses.append(vertices * body.v_template[:, 1].max() / vertices[:, 1].max())
    # The head and the hands have most of the vertices, and are left out.
    is_used = (body.v_template[:, 1] < 1.48) & (np.abs(body.v_template[:, 0]) < 0.66)
    basis = np.stack([body.compute_vertices(row) - body.v_template for row in np.eye(SHAPE_COUNT)], 2)
    difference, *_ = np.linalg.lstsq(
        basis[is_used].reshape(-1, SHAPE_COUNT), (t_poses[1] - t_poses[0])[is_used].ravel()
    )
    return {f"betas_{figure}": weight * difference for figure, weight in _BODY_MASCULINITIES.items()}


def bake_limbs(base: BaseMesh) -> BakedPart:
    """Bake the skin that some outfit leaves bare. The chest, the hips and the feet are not included."""
    skin, landmarks = _rig_fingers(base, fit_skin(base))
    is_head, is_interior = classify_head_vertices(skin)
    x, y, _ = np.abs(skin.template).T
    is_upper_body = y > np.interp(x, [0.1, 0.12], [1.3, 1.2])
    is_leg = (y > 0.02) & (y < 0.72)
    mesh = decimate_mesh(select_vertices(skin, (is_upper_body | is_leg) & ~is_head & ~is_interior), _MAX_FACE_COUNT)
    islands = label_components(mesh.faces, len(mesh.uv))
    is_hand = ~np.isin(islands, islands[np.abs(mesh.vertices[:, 0]) < 0.6])
    uv = pack_uv_islands(mesh, np.where(is_hand, _HAND_TEXTURE_SCALE, 1)[:, None])
    texels = Texels.from_mesh(mesh, uv, TILES["limbs"].width)
    colors = texels.sample_file(base.wardrobe_directory / "skins/young_caucasian_female.jpg")[:, :3]
    nails = texels.sample_file(base.character_directory / "masks/fingernails.jpg")[:, :1]
    # The factors are 1 at the neck, where the head's texture begins.
    detail_weights = compute_smoothstep(np.linalg.norm(texels.positions - (0, 1.45, 0), axis=1), 0.12, 0.25)[:, None]
    factors = 1 + 0.45 * detail_weights * (colors / np.median(colors, 0) - 1) + nails * _NAIL_FACTORS
    landmark_indices, landmark_weights = find_anchors(landmarks.reshape(-1, 3), 24)
    arrays: dict[str, NDArray[Any]] = {
        "texture": texels.encode_values(compute_skin_shading(texels) * factors / 2),
        **_fit_default_betas(base),
        "finger_landmarks": landmarks,
        "landmark_indices": landmark_indices,
        "landmark_weights": landmark_weights,
    }
    return BakedPart(replace(mesh, uv=uv), arrays, find_skin_anchors(base, mesh.template))
