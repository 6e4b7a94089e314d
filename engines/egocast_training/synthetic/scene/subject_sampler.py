"""Samples the clothed subjects on which the avatar networks are trained and evaluated."""

from dataclasses import dataclass, replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, HIPS, KNEES, PELVIS
from egocast_engines.avatar.geometry import skirt_mesh
from egocast_engines.body_model import Skeleton, load_body_model
from egocast_training.synthetic.render.materials import SceneAppearance, create_material, sample_appearance
from egocast_training.synthetic.render.mesh import WHITE_TEXTURE_INDEX, MaterialSlot, RenderMesh
from egocast_training.synthetic.scene.sequence import AssetLibrary, sample_betas

_VALIDATION_STRIDE = 4
_RIGGED_CHARACTER_PROBABILITY = 0.22
_COAT_PROBABILITY = 0.08
_PROCEDURAL_SKIRT_PROBABILITY = 0.22
_BARE_LEGS_PROBABILITY = 0.75
_BOOTS_PROBABILITY = 0.12
_HAIRCUT_PROBABILITY = 0.5
_SKIRT_CLEARANCE_M = 0.014
_MAX_SKIRT_WEIGHT_IMBALANCE = 0.6
_COMMON_SHOE_PROBABILITY = 0.75
# Black, white, brown and gray.
_SHOE_COLOR_PROBABILITIES = [0.4, 0.25, 0.2, 0.15]
_COMMON_SHOE_COLORS = np.array([[0.07, 0.07, 0.07], [0.88, 0.88, 0.86], [0.28, 0.18, 0.11], [0.3, 0.3, 0.32]])


@dataclass(frozen=True)
class SyntheticSubject:
    """A clothed subject in the T-pose."""

    meshes: list[RenderMesh]
    skeleton: Skeleton
    betas: FloatArray
    has_coat: bool = False


def _select_split_items[T](items: list[T], split: str) -> list[T]:
    if len(items) < _VALIDATION_STRIDE:
        return items
    return [item for number, item in enumerate(items, 1) if (number % _VALIDATION_STRIDE == 0) == (split == "val")]


def select_split_assets(assets: AssetLibrary, split: str) -> AssetLibrary:
    """Remove the other split's assets from `assets`, in place, and return it.

    Every fourth character, and every fourth garment of each kind, belongs to `val`. A kind with fewer than four
    garments is in both splits.
    """
    assets.characters = _select_split_items(assets.characters, split)
    names_by_kind = assets.garment_library.names
    for kind, names in names_by_kind.items():
        names_by_kind[kind] = _select_split_items(names, split)
    return assets


def _generate_skirt(betas: FloatArray, skeleton: Skeleton, slot: MaterialSlot, rng: np.random.Generator) -> RenderMesh:
    """Generate a skirt with random length, flare and pleats, because the garment library has few skirts."""
    body = load_body_model().compute_vertices(betas)
    knee_y = skeleton.joints[KNEES[0], 1]
    hem_y = np.clip(rng.normal(knee_y + 0.02, 0.13), 0.12, knee_y + 0.2)
    centers = skirt_mesh.compute_ring_centers(body, skeleton.joints[PELVIS, 1] + rng.uniform(0.02, 0.1), hem_y)
    drop_m = centers[0, 1] - centers[:, 1:2]
    pleat_depth = rng.uniform(0, 0.3)
    pleat_count = rng.integers(5, 12)
    pleats = 1 + pleat_depth * np.sin(
        np.arange(skirt_mesh.SEGMENT_COUNT) * 2 * np.pi * pleat_count / skirt_mesh.SEGMENT_COUNT
    )
    flare = 0.22 * rng.random() ** 2 - 0.03
    radii = skirt_mesh.compute_min_radii(body, centers, 0) + _SKIRT_CLEARANCE_M + drop_m * flare * pleats
    vertices = skirt_mesh.build_skirt_vertices(centers, radii)
    faces = skirt_mesh.build_skirt_faces()
    weights = skirt_mesh.compute_skirt_weights(vertices, skeleton.joints)
    return RenderMesh.from_dense_weights(
        vertices, weights, faces, np.zeros((len(faces), 3, 2)), WHITE_TEXTURE_INDEX, slot
    )


def _relabel_faces(mesh: RenderMesh, old_slot: MaterialSlot, new_slot: MaterialSlot, below_y: float) -> RenderMesh:
    is_selected = (mesh.face_slot == old_slot) & (mesh.compute_face_centers()[:, 1] < below_y)
    return replace(mesh, face_slot=np.where(is_selected, new_slot, mesh.face_slot))


def _vary_hair_length(mesh: RenderMesh, skeleton: Skeleton, rng: np.random.Generator) -> RenderMesh:
    """Stretch or shorten the part of a hairstyle that is below the eyes, because the library has few lengths."""
    if not (mesh.face_slot == MaterialSlot.HAIR).all():
        return mesh
    drops_m = (skeleton.eyes[1] - mesh.vertices[:, 1:2]).clip(0)
    return replace(mesh, vertices=mesh.vertices - rng.uniform(-0.55, 0.35) * drops_m * (0, 1, 0))


def sample_subject(assets: AssetLibrary, split: str, rng: np.random.Generator) -> SyntheticSubject:
    """Sample a subject for `split`. Only the `train` split has procedural skirts and varied hair lengths."""
    if assets.characters and rng.random() < _RIGGED_CHARACTER_PROBABILITY:
        character = assets.characters[rng.integers(len(assets.characters))].sample_variant(rng)
        return SyntheticSubject([character.mesh], character.skeleton, character.fit_betas())
    library = assets.garment_library
    betas = sample_betas(rng)
    names = library.sample_garment_names(rng, _COAT_PROBABILITY)
    skeleton = load_body_model().compute_skeleton(betas)
    kinds = {library.garments[name].kind for name in names}
    has_procedural_skirt = split == "train" and "dresses" not in kinds and rng.random() < _PROCEDURAL_SKIRT_PROBABILITY
    meshes = library.fit_garments(betas, names, rng)
    if split == "train" and rng.random() < _HAIRCUT_PROBABILITY:
        meshes = [_vary_hair_length(mesh, skeleton, rng) for mesh in meshes]
    if has_procedural_skirt:
        if rng.random() < _BARE_LEGS_PROBABILITY:
            (body_mesh,) = library.fit_garments(betas, names[:1])
            half_hip_y = skeleton.joints[HIPS[0], 1] / 2
            is_leg = np.abs(body_mesh.compute_face_centers()[:, 1] - half_hip_y) < half_hip_y - 0.1
            meshes = [mesh.select_faces(mesh.face_slot != MaterialSlot.BOTTOM) for mesh in meshes]
            meshes.append(body_mesh.select_faces(is_leg))
        meshes.append(_generate_skirt(betas, skeleton, MaterialSlot.BOTTOM, rng))
    elif "dresses" in kinds:
        waist_y = skeleton.joints[PELVIS, 1] + rng.uniform(-0.03, 0.12)
        meshes = [_relabel_faces(mesh, MaterialSlot.TOP, MaterialSlot.BOTTOM, waist_y) for mesh in meshes]
    if rng.random() < _BOOTS_PROBABILITY:
        boot_y = rng.uniform(0.12, 0.38)
        meshes = [_relabel_faces(mesh, MaterialSlot.SKIN, MaterialSlot.SHOES, boot_y) for mesh in meshes]
    return SyntheticSubject(meshes, skeleton, betas, "coats" in kinds)


def sample_avatar_appearance(assets: AssetLibrary, skin_lightness: float, rng: np.random.Generator) -> SceneAppearance:
    """Sample an appearance with realistic shoe colors. Shoes are rarely visible, so the learned prior matters."""
    appearance = sample_appearance(assets.environment_textures, skin_lightness, rng)
    if rng.random() < _COMMON_SHOE_PROBABILITY:
        color = _COMMON_SHOE_COLORS[rng.choice(len(_COMMON_SHOE_COLORS), p=_SHOE_COLOR_PROBABILITIES)]
        appearance.materials[MaterialSlot.SHOES] = create_material(color * rng.uniform(0.8, 1.1), detail=rng.random())
    return appearance


def has_skirt(mesh: RenderMesh, skeleton: Skeleton) -> bool:
    """Return whether cloth spans the front of the thighs and is skinned to both legs, which trousers are not."""
    x, y, z = np.moveaxis(mesh.vertices[mesh.faces], -1, 0)
    is_low = y.min(1) < skeleton.joints[[HIPS[0], KNEES[0]], 1].mean()
    is_in_front = z.min(1) > skeleton.joints[KNEES[0], 2]
    is_cloth = np.isin(mesh.face_slot, (MaterialSlot.TOP, MaterialSlot.BOTTOM, MaterialSlot.COAT))
    spanning_faces = mesh.faces[(x.min(1) <= 0) & (x.max(1) > 0) & is_low & is_in_front & is_cloth]
    left_weights, right_weights = (
        (mesh.weights * np.isin(mesh.joints, leg)).sum(1) for leg in zip(HIPS, KNEES, ANKLES, strict=True)
    )
    imbalance = np.abs((left_weights - right_weights)[spanning_faces].mean(1))
    return bool((imbalance < _MAX_SKIRT_WEIGHT_IMBALANCE).sum() >= 2)
