"""The steps of an import, from the bytes of a model to an avatar."""

from dataclasses import replace
from typing import Any

import numpy as np
import PIL.Image

from egocast.array_types import FloatArray
from egocast.errors import EgocastError, InputError
from egocast_engines.avatar import BuiltAvatar
from egocast_engines.avatar.character.rig import RIG_JOINT_COUNT
from egocast_engines.avatar_import.glb_writer import write_imported_glb
from egocast_engines.avatar_import.gltf_file import GltfFile
from egocast_engines.avatar_import.humanoid import assign_nodes_to_joints, find_joint_nodes
from egocast_engines.avatar_import.iris_travel import limit_iris_travel
from egocast_engines.avatar_import.rest_pose import convert_to_rest_pose
from egocast_engines.avatar_import.source_mesh import read_source_mesh
from egocast_engines.avatar_import.texture_atlas import build_texture_atlas
from egocast_engines.body_model import SHAPE_COUNT, load_body_model

_MALFORMED_FILE_ERRORS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    OSError,
    PIL.Image.DecompressionBombError,
    RuntimeError,
    TypeError,
    ValueError,
)
_MAX_TEXT_LENGTH = 256


def _read_vrm_metadata(document: dict[str, Any]) -> dict[str, Any]:
    """Return a VRM 1.0 model's own terms. Any other model keeps its credit, with VRM's most restrictive terms."""
    extensions = document.get("extensions", {})
    if "VRMC_vrm" in extensions:
        return {key: value for key, value in extensions["VRMC_vrm"]["meta"].items() if key != "thumbnailImage"}
    vrm_0_metadata = extensions.get("VRM", {}).get("meta", {})
    author = vrm_0_metadata.get("author") or document["asset"].get("copyright") or "Unknown"
    return {
        "name": str(vrm_0_metadata.get("title") or "Imported avatar")[:_MAX_TEXT_LENGTH],
        "authors": [str(author)[:_MAX_TEXT_LENGTH]],
        "licenseUrl": "https://vrm.dev/licenses/1.0/",
    }


def _convert_model(data: bytes, betas: FloatArray) -> bytes:
    file = GltfFile(data)
    joint_nodes = find_joint_nodes(file)
    mesh = read_source_mesh(file, assign_nodes_to_joints(file, joint_nodes))
    joints = np.full((RIG_JOINT_COUNT, 3), np.nan)
    joints[list(joint_nodes)] = file.world_from_node[list(joint_nodes.values()), :3, 3]
    rest_joints, fingertips = convert_to_rest_pose(mesh, joints, load_body_model().compute_skeleton(betas))
    limit_iris_travel(mesh, rest_joints)
    atlas, atlas_uv = build_texture_atlas(file, mesh)
    mesh = replace(mesh, uv=atlas_uv)
    extras = {"betas": betas.tolist(), "shape": "clothed", "source": "file"}
    return write_imported_glb(mesh, atlas, rest_joints, fingertips, _read_vrm_metadata(file.document), extras)


def import_avatar(data: bytes, betas: FloatArray | None = None) -> BuiltAvatar:
    """Convert a VRM 0, a VRM 1 or a humanoid GLB with Mixamo's bone names, in a T-pose or an A-pose.

    Args:
        data: The file's content.
        betas: The wearer's shape coefficients, (10,), to whose legs the model is scaled. The default is the mean body.

    Raises:
        InputError: The file is malformed, is not a humanoid, or uses an unsupported feature.
        LimitError: The model exceeds one of the limits in `limits`.
    """
    betas = np.zeros(SHAPE_COUNT) if betas is None else np.asarray(betas, float)
    try:
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            glb = _convert_model(data, betas)
    except EgocastError:
        raise
    except _MALFORMED_FILE_ERRORS as error:
        detail = f"it lacks the property {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"the model is not valid glTF: {detail[:_MAX_TEXT_LENGTH]}") from error
    return BuiltAvatar(glb, betas, "final", (), shape="clothed", height_source="assumed")
