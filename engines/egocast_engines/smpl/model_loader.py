"""Reads an SMPL model as it is distributed: a Python 2 pickle of chumpy and SciPy objects, or an .npz file."""

import pickle
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egocast.array_types import FloatArray, IntArray
from egocast.body.skeleton import JOINT_COUNT
from egocast.errors import InputError
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.motion.npz_archive import NpzReader

_ARRAY_NAMES = ("v_template", "shapedirs", "J_regressor", "weights", "f")
_MAX_PICKLE_BYTES = 512 * 2**20
_MAX_ELEMENT_COUNT = 32_000_000  # The largest array of SMPL 1.1 has 6.2 million elements.
_ALLOWED_PICKLE_PACKAGES = {"numpy", "copy_reg", "copyreg", "__builtin__", "builtins", "_codecs"}
_ALLOWED_PICKLE_NAMES = {
    "_frombuffer", "_reconstruct", "_reconstructor", "dtype", "encode", "ndarray", "object", "scalar", "set",
}  # fmt: skip
_GENDERS = ("female", "male", "neutral")
_GENDER_ABBREVIATIONS = {"f": "female", "m": "male"}


@dataclass(frozen=True, eq=False)
class SmplModel:
    """A model with V vertices and F triangles. The arrays have the names that SMPL gives them.

    Attributes:
        v_template: The mean shape's vertices, (V, 3), in meters.
        shapedirs: The vertex offsets per shape coefficient, (V, 3, 10).
        J_regressor: The linear map from vertices to joints, (24, V).
        weights: The skinning weights, (V, 24).
        faces: The vertex indices of the triangles, (F, 3).
        gender: `female`, `male` or `neutral`, or None if it is unknown.
    """

    v_template: FloatArray
    shapedirs: FloatArray
    J_regressor: FloatArray
    weights: FloatArray
    faces: IntArray
    gender: str | None


def load_smpl_model(path: Path, gender: str | None = None) -> SmplModel:
    """Load a model, without executing code from the file.

    Args:
        path: A .pkl or .npz file.
        gender: The model's gender. By default, it is the file's `gender` field, or else is parsed from `path`.

    Raises:
        InputError: The file is not a valid SMPL model, or its `gender` field contradicts `gender`.
    """
    try:
        fields = _read_npz(path) if path.suffix.lower() == ".npz" else _read_pickle(path)
        arrays = {name: _convert_to_array(fields[name]) for name in _ARRAY_NAMES}
        stored_gender = _parse_gender_field(fields.get("gender", ""))
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{path} is not an SMPL model: it has no {error}") from None
    except (
        pickle.UnpicklingError, AttributeError, EOFError, LookupError, MemoryError, OverflowError, TypeError, ValueError
    ) as error:  # fmt: skip
        raise InputError(f"{path} is not an SMPL model in .pkl or .npz format: {error}") from None
    _validate_arrays(arrays, path)
    if gender and stored_gender and gender != stored_gender:
        raise InputError(f"{path} states that it is the {stored_gender} model, but the gender given is {gender}")
    return SmplModel(
        v_template=arrays["v_template"],
        shapedirs=arrays["shapedirs"][..., :SHAPE_COUNT],
        J_regressor=arrays["J_regressor"],
        weights=arrays["weights"],
        faces=arrays["f"].astype(np.int32),
        gender=gender or stored_gender or _parse_gender_from_path(path),
    )


class _PickledArray:
    """Receives the fields of a chumpy array or a SciPy CSC matrix, so that neither library is needed."""

    def convert_to_dense(self) -> NDArray[Any]:
        fields = vars(self)
        if "indptr" not in fields:
            return np.asarray(fields["x"])
        dense = np.zeros(fields["_shape"])
        column_indices = np.repeat(np.arange(dense.shape[1]), np.diff(fields["indptr"]))
        dense[fields["indices"], column_indices] = fields["data"]
        return dense


class _RestrictedUnpickler(pickle.Unpickler):
    """Resolves only the callables that are needed to construct arrays."""

    def find_class(self, module: str, name: str) -> Any:
        package = module.partition(".")[0]
        if package == "chumpy" or name == "csc_matrix":
            return _PickledArray
        if package in _ALLOWED_PICKLE_PACKAGES and name in _ALLOWED_PICKLE_NAMES:
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"it refers to {module}.{name}, which is not an array type")


def _read_pickle(path: Path) -> Any:
    if path.stat().st_size > _MAX_PICKLE_BYTES:
        raise InputError(f"{path} is over the limit of {_MAX_PICKLE_BYTES // 2**20} MiB for an SMPL model")
    with open(path, "rb") as file:
        return _RestrictedUnpickler(file, encoding="latin1").load()


def _read_npz(path: Path) -> dict[str, NDArray[Any]]:
    reader = NpzReader(path)
    return {name: reader.read_array(name) for name in reader.list_names() if name in (*_ARRAY_NAMES, "gender")}


def _convert_to_array(value: object) -> NDArray[Any]:
    array = value.convert_to_dense() if isinstance(value, _PickledArray) else np.asarray(value)
    if array.dtype.kind not in "fiu" or array.size > _MAX_ELEMENT_COUNT:
        raise ValueError(f"each array must have at most {_MAX_ELEMENT_COUNT:,} real numbers")
    return array


def _validate_arrays(arrays: Mapping[str, NDArray[Any]], path: Path) -> None:
    regressor = arrays["J_regressor"]
    if regressor.ndim == 2 and len(regressor) != JOINT_COUNT:
        raise InputError(f"{path} has {len(regressor)} joints, and SMPL has 24; SMPL-H and SMPL-X are not supported")
    vertex_count = arrays["v_template"].size // 3
    expected_shapes = {
        "v_template": (vertex_count, 3),
        "shapedirs": (vertex_count, 3, max((SHAPE_COUNT, *arrays["shapedirs"].shape[2:]))),
        "J_regressor": (JOINT_COUNT, vertex_count),
        "weights": (vertex_count, JOINT_COUNT),
        "f": (max(arrays["f"].size // 3, 1), 3),
    }
    for name, array in arrays.items():
        if array.shape != expected_shapes[name]:
            raise InputError(f"{path}: `{name}` has shape {array.shape}; expected {expected_shapes[name]}")
        if not np.isfinite(array).all():
            raise InputError(f"{path}: `{name}` contains NaN or infinity")
    if arrays["f"].min() < 0 or arrays["f"].max() >= vertex_count:
        raise InputError(f"{path}: `f` must contain vertex indices from 0 to {vertex_count - 1}")


def _parse_gender_field(value: Any) -> str | None:
    text = str(np.asarray(value).astype(str).item()).lower()
    gender = _GENDER_ABBREVIATIONS.get(text, text)
    return gender if gender in _GENDERS else None


def _parse_gender_from_path(path: Path) -> str | None:
    """Recognize the distributed names: basicModel_f_lbs_10_207_0_v1.0.0.pkl, SMPL_MALE.pkl and neutral/model.npz."""
    stem = path.stem.lower()
    if match := re.match(r"basicmodel_([fm])_", stem):
        return _GENDER_ABBREVIATIONS[match[1]]
    words = [path.absolute().parent.name.lower()] if stem == "model" else re.findall("[a-z]+", stem)
    genders = [gender for gender in _GENDERS if gender in words]
    return genders[0] if len(genders) == 1 else None
