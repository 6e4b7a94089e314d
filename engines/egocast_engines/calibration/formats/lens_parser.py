"""Interprets the fields of one camera as a lens.

Tools name the same quantities differently, so each quantity is looked up under all of its known names. A coefficient
that the lens model has no use for is an error, unless it is zero.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast_engines.calibration.formats.fields import (
    Fields,
    find_key,
    get_spelling,
    is_scalar,
    normalize_name,
    parse_number,
    parse_numbers,
)
from egocast_engines.calibration.lens_models import (
    FISHEYE_MODEL,
    PINHOLE_MODEL,
    SHAPE_PARAMETER_NAMES,
    Intrinsics,
    LensModel,
    compute_center_offset,
    convert_scaramuzza_lens,
    convert_wide_angle_lens,
    validate_lens,
)

MATRIX_KEYS = ("cameramatrix", "intrinsicmatrix", "intrinsicsmatrix", "k", "mtx", "intrinsics", "intrinsic", "m")
DISTORTION_KEYS = (
    *("distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "distcoefs", "distortionparameters"),
    *("distortion", "dist", "d", "coeffs"),
)
_INTRINSIC_KEY_SETS = (
    ("fx", "fy", "cx", "cy"),
    ("fx", "fy", "ppx", "ppy"),
    ("flx", "fly", "cx", "cy"),
    ("mu", "mv", "u0", "v0"),
    ("gamma1", "gamma2", "u0", "v0"),
)
_POLYNOMIAL_KEYS = ("polynomialc2w", "polyparameters", "taylorcoefficient", "mappingcoefficients")
_SIZE_KEYS = ("imagesize", "resolution", "cameraresolution", "calibdimension", "imgsize", "size", "dim", "imageshape")
_WIDTH_HEIGHT_KEYS = (("imagewidth", "imageheight"), ("width", "height"), ("w", "h"), ("cols", "rows"))
_PROJECTION_LABEL_KEYS = ("cameramodel", "modeltype", "cameratype", "lensmodel", "model", "type")
_DISTORTION_LABEL_KEYS = ("distortionmodel", "distortiontype")
_FISHEYE_FLAG_KEYS = ("fisheyemodel", "fisheye", "isfisheye")

LENS_KEYS = (*MATRIX_KEYS, *_POLYNOMIAL_KEYS, *(keys[0] for keys in _INTRINSIC_KEY_SETS), "focallength")
"""A mapping that has one of these keys describes a camera."""
SHARED_KEYS = (
    *(*_SIZE_KEYS, *_PROJECTION_LABEL_KEYS, *_DISTORTION_LABEL_KEYS, *_FISHEYE_FLAG_KEYS),
    *(key for keys in _WIDTH_HEIGHT_KEYS for key in keys),
)
"""The keys that also apply to the cameras that are nested in a mapping."""

_LABELS_BY_MODEL = {
    "fisheye": "fisheye opencvfisheye equidistant equi kannalabrandt kannalabrandt4 kannalabrandt8 kb4",
    "pinhole": "pinhole perspective opencv opencvpinhole opencvstandard plumbbob rationalpolynomial radtan "
    "radialtangential brownconrady pinholefull pinholeradtan8 fullopencv",
    "omni": "omni omnidir mei",
    "ucm": "ucm",
    "eucm": "eucm",
    "ds": "ds doublesphere",
    "fov": "fov",
}
_MODELS_BY_LABEL = {label: model for model, labels in _LABELS_BY_MODEL.items() for label in labels.split()}
_FISHEYE_COEFFICIENTS = ("k1", "k2", "k3", "k4")
_PINHOLE_COEFFICIENTS = ("k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6")
_MODEL_OPTION = "--lens-model (--model in `egocast rig import`)"

_MIN_TRANSPOSED_SIZE_OFFSET = 0.08
_MIN_TRANSPOSED_SIZE_GAIN = 3


class _ModelStatement(NamedTuple):
    """A field that names a lens `model`, which is None if the name is unknown, and a `quotation` of that field."""

    model: str | None
    quotation: str


def _parse_size(fields: Fields, center: Sequence[float]) -> tuple[int, int]:
    """Return the width and the height. A list may have the height first, which the principal point reveals."""
    size_key = find_key(fields, _SIZE_KEYS)
    named_fields = fields | fields[size_key] if size_key and isinstance(fields[size_key], dict) else fields
    side_keys = next((keys for keys in _WIDTH_HEIGHT_KEYS if keys[0] in named_fields), None)
    is_named = side_keys is not None and "data" not in named_fields
    if side_keys and is_named:
        width, height = (parse_number(named_fields, key) for key in side_keys)
    elif size_key:
        width, height = parse_numbers(fields, size_key, [2, 3])[:2].tolist()
    else:
        raise InputError(
            "it does not give the image size; add image_width and image_height, or use `egocast rig import --size`"
        )
    if min(width, height) < 1 or width % 1 or height % 1:
        raise InputError(f"the image size {width:g}×{height:g} must be two positive integers")
    offset = compute_center_offset((width, height), center)
    transposed_offset = compute_center_offset((height, width), center)
    if offset > max(_MIN_TRANSPOSED_SIZE_OFFSET, _MIN_TRANSPOSED_SIZE_GAIN * transposed_offset):
        if is_named:
            raise InputError(
                f"the principal point ({center[0]:.4g}, {center[1]:.4g}) suggests that the width {width:g} and the "
                f"height {height:g} are exchanged"
            )
        return int(height), int(width)
    return int(width), int(height)


def _parse_matrix(name: str, values: FloatArray) -> tuple[Intrinsics, float]:
    """Return the intrinsics and the skew in a 3×3, 3×4 or 4×4 camera matrix."""
    matrix = values.reshape(-1, 3 if len(values) == 9 else 4)[:3, :3]
    if matrix[2, :2].any():
        # MATLAB's IntrinsicMatrix is transposed, and column-major writers have the same effect.
        matrix = matrix.T
    if np.tril(matrix, -1).any() or matrix[2, 2] != 1:
        raise InputError(f"{name} must have the form [fx, skew, cx, 0, fy, cy, 0, 0, 1]")
    (fx, skew, cx), (_, fy, cy), _ = matrix.tolist()
    return Intrinsics(fx, fy, cx, cy), skew


def _parse_intrinsics(fields: Fields) -> tuple[Intrinsics, float, list[float]]:
    """Return the intrinsics, the skew, and any shape parameters that precede the intrinsics in Kalibr's list."""
    if key := find_key(fields, MATRIX_KEYS):
        values = parse_numbers(fields, key, [4, 5, 6, 9, 12, 16] if key == "intrinsics" else [9, 12, 16])
        if len(values) >= 9:
            return *_parse_matrix(get_spelling(fields, key), values), []
        return Intrinsics(*values[-4:].tolist()), 0.0, values[:-4].tolist()
    skew = parse_number(fields, "skew") if "skew" in fields else 0.0
    key_sets = [keys for keys in _INTRINSIC_KEY_SETS if keys[0] in fields]
    if not key_sets:
        values = np.concatenate([parse_numbers(fields, key, [2]) for key in ("focallength", "principalpoint")])
        return Intrinsics(*values.tolist()), skew, []
    keys = max(key_sets, key=lambda keys: sum(key in fields for key in keys))
    return Intrinsics(*(parse_number(fields, key) for key in keys)), skew, []


def _parse_coefficients(fields: Fields) -> dict[str, float] | list[float]:
    """Return the distortion coefficients, by name if the file names them, and otherwise in the file's order."""
    named = {
        key: parse_number(fields, key)
        for key, value in fields.items()
        if re.fullmatch(r"[kps]\d+|tau[xy]", key) and is_scalar(value)
    }
    if "mu" in fields:
        # CamOdoCal numbers the Kannala-Brandt coefficients from k2.
        named = {f"k{int(key[1:]) - 1}" if key[0] == "k" else key: value for key, value in named.items()}
    if "radialdistortion" in fields:
        radial = parse_numbers(fields, "radialdistortion").tolist()
        tangential = parse_numbers(fields, "tangentialdistortion").tolist() if "tangentialdistortion" in fields else [0]
        named |= {f"k{index}": value for index, value in enumerate(radial, 1)}
        named |= {f"p{index}": value for index, value in enumerate(tangential, 1)}
    key = find_key(fields, DISTORTION_KEYS)
    listed = parse_numbers(fields, key).tolist() if key else []
    if any(listed) and not all(value in listed for value in named.values() if value):
        raise InputError(f"the list of coefficients disagrees with {', '.join(named)}; keep only one of them")
    return listed if any(listed) or not named else named


def _select_coefficients(coefficients: dict[str, float] | list[float], names: Sequence[str], model: str) -> list[float]:
    """Return the values of `names`, with zeros for those that are absent."""
    if isinstance(coefficients, dict):
        if unused_names := [name for name, value in coefficients.items() if value and name not in names]:
            raise InputError(f"it has the coefficients {', '.join(unused_names)}, which the {model} model does not use")
        return [coefficients.get(name, 0.0) for name in names]
    if any(coefficients[len(names) :]):
        raise InputError(f"it has {len(coefficients)} distortion coefficients; the {model} model has {len(names)}")
    return (coefficients + [0.0] * len(names))[: len(names)]


def _list_model_statements(fields: Fields) -> list[_ModelStatement]:
    """Return the fields that name a model, with the most specific first."""
    statements = []
    for keys in (_FISHEYE_FLAG_KEYS, _DISTORTION_LABEL_KEYS, _PROJECTION_LABEL_KEYS):
        key = find_key(fields, keys)
        if key is None or not is_scalar(fields[key]):
            continue
        label = normalize_name(str(fields[key])).removeprefix("distortion")
        if keys is _FISHEYE_FLAG_KEYS:
            label = "fisheye" if str(fields[key]).lower() in ("1", "1.0", "true", "yes") else "pinhole"
        if label != "none":
            quotation = f"{get_spelling(fields, key)} {fields[key]!s:.40}"
            statements.append(_ModelStatement(_MODELS_BY_LABEL.get(label), quotation))
    return statements


def _parse_stated_model(fields: Fields) -> _ModelStatement | None:
    """Return the statement that determines the model, or None if the file makes none."""
    statements = _list_model_statements(fields)
    # `pinhole` also accompanies other models: Kalibr's fisheye is `pinhole` with `equidistant` distortion.
    other_statements = [statement for statement in statements if statement.model not in ("pinhole", None)]
    if len({statement.model for statement in other_statements}) > 1:
        quotations = " with ".join(statement.quotation for statement in other_statements)
        raise InputError(f"{quotations} is not a supported lens model")
    if statements and statements[0].model is None:
        return statements[0]
    if other_statements:
        return other_statements[0]
    if "xi" in fields:
        return _ModelStatement("omni", "xi")
    return statements[0] if statements else None


def _check_requested_model(model: str, requested_model: str | None, quotation: str) -> None:
    if requested_model and (requested_model == "pinhole") != (model == "pinhole"):
        raise InputError(
            f"the option selects the {requested_model} model, but the file has {quotation}, which is the {model} "
            "model; omit the option, or correct the file (distortion_model is equidistant for a fisheye lens, and "
            "plumb_bob for a pinhole lens)"
        )


def _select_model(fields: Fields, coefficients: dict[str, float] | list[float], requested_model: str | None) -> str:
    statement = _parse_stated_model(fields)
    if statement and statement.model:
        _check_requested_model(statement.model, requested_model, statement.quotation)
        return statement.model
    if requested_model:
        return requested_model
    if statement:
        raise InputError(
            f"{statement.quotation} is not a known lens model; if it is one of OpenCV's, give {_MODEL_OPTION}"
        )
    if "p1" in coefficients or len(coefficients) > len(_FISHEYE_COEFFICIENTS):
        return "pinhole"
    raise InputError(f"its distortion coefficients fit both lens models; give {_MODEL_OPTION} as fisheye or pinhole")


def _require_distortion(fields: Fields) -> None:
    """Check that a camera without recognized coefficients really has none."""
    for key, value in fields.items():
        is_known = key in (*DISTORTION_KEYS, *_DISTORTION_LABEL_KEYS)
        if re.search("dist|coef", key) and isinstance(value, list | dict) and not is_known:
            raise InputError(
                f"{get_spelling(fields, key)} is not a known field; name the coefficients distortion_coefficients"
            )
    if not find_key(fields, (*DISTORTION_KEYS, *_DISTORTION_LABEL_KEYS, *_PROJECTION_LABEL_KEYS)):
        raise InputError("it has no distortion_coefficients; add them, as zeros if the lens has no distortion")


def _parse_projective_lens(fields: Fields, requested_model: str | None) -> LensModel:
    """Parse a lens of any model that has focal lengths and a principal point."""
    intrinsics, skew, shape = _parse_intrinsics(fields)
    if min(intrinsics.fx, intrinsics.fy) <= 0:
        raise InputError(f"the focal lengths are {intrinsics.fx:g} and {intrinsics.fy:g}; the camera is not calibrated")
    # MATLAB's own structures, which have RadialDistortion, count pixels from 1.
    origin = parse_number(fields, "firstpixelcenter") if "firstpixelcenter" in fields else "radialdistortion" in fields
    intrinsics = intrinsics._replace(cx=intrinsics.cx - origin, cy=intrinsics.cy - origin)
    size = _parse_size(fields, (intrinsics.cx, intrinsics.cy))
    coefficients = _parse_coefficients(fields)
    if not coefficients:
        _require_distortion(fields)
    model = _select_model(fields, coefficients, requested_model)

    shape_names = SHAPE_PARAMETER_NAMES.get(model, ())
    if model == "fov" and isinstance(coefficients, list) and coefficients:
        shape = [coefficients.pop(0)]
    shape = shape or [parse_number(fields, name) for name in shape_names]
    if len(shape) != len(shape_names):
        raise InputError(f"intrinsics has {len(shape) + 4} values; the {model} model has {len(shape_names) + 4}")
    # In OpenCV's own files, `alpha` is the undistortion's free scaling parameter, which does not describe the lens.
    for name in ("xi", "beta", "omega", *(["alpha"] if shape_names else [])):
        if name in fields and name not in shape_names and parse_number(fields, name):
            raise InputError(f"it has {name}, which the {model} model does not use")

    if model == "fisheye":
        lens = LensModel(
            FISHEYE_MODEL, size, intrinsics, tuple(_select_coefficients(coefficients, _FISHEYE_COEFFICIENTS, model))
        )
    elif model == "pinhole":
        values = _select_coefficients(coefficients, _PINHOLE_COEFFICIENTS, model)
        count = next(count for count in (4, 5, 8) if count >= min(len(coefficients), 8) and not any(values[count:]))
        lens = LensModel(PINHOLE_MODEL, size, intrinsics, tuple(values[:count]))
    else:
        values = _select_coefficients(coefficients, _PINHOLE_COEFFICIENTS[:4] if model == "omni" else (), model)
        lens = convert_wide_angle_lens(model, size, intrinsics, shape, values or [0.0] * 4)
    # A rig has no skew. It displaces the top and bottom rows the most, and counts toward the conversion error.
    skew_error_px = abs(skew) * size[1] / 2 / intrinsics.fy
    return replace(lens, conversion_error_px=lens.conversion_error_px + skew_error_px)


def _parse_scaramuzza_lens(fields: Fields, polynomial_key: str) -> LensModel:
    if polynomial_key == "polynomialc2w":
        polynomial = parse_numbers(fields, polynomial_key, range(1, 30))
        if "imagecenter" in fields:
            center = parse_numbers(fields, "imagecenter", [2])
        elif "intrinsic" in fields:
            intrinsics, _, _ = _parse_intrinsics(fields)
            center = np.array([intrinsics.cx, intrinsics.cy])
        else:
            raise InputError("it has polynomialC2W, but neither image_center nor intrinsic")
        # OCamCalib's affine matrix [[c, d], [e, 1]] applies to the row and then the column.
        c, d, e = parse_numbers(fields, "affine", [3]) if "affine" in fields else (1, 0, 0)
        stretch_matrix = np.array([[1, e], [d, c]], float)
    elif polynomial_key == "polyparameters":
        terms = fields[polynomial_key] if isinstance(fields[polynomial_key], dict) else {}
        polynomial = np.array([parse_number(terms, f"p{power}") for power in range(max(len(terms), 1))])
        center = np.array([parse_number(fields, key) for key in ("cx", "cy")])
        stretch_matrix = np.array([*(parse_number(fields, key) for key in ("ac", "ad", "ae")), 1]).reshape(2, 2)
    else:
        polynomial = parse_numbers(fields, polynomial_key, range(1, 30))
        center = parse_numbers(fields, "distortioncenter", [2])
        stretch_matrix = parse_numbers(fields, "stretchmatrix", [4]).reshape(2, 2)
        if polynomial_key == "mappingcoefficients":
            # MATLAB omits the linear term, and counts pixels from 1.
            polynomial = np.insert(polynomial, 1, 0)
            center = center - 1
    return convert_scaramuzza_lens(_parse_size(fields, center.tolist()), polynomial, center, stretch_matrix)


def _apply_region_of_interest(lens: LensModel, region: Fields) -> LensModel:
    """Crop the lens to the `roi` of a ROS CameraInfo message, in which a width of zero means the whole image."""
    x_offset, y_offset, width, height = (parse_number(region, key) for key in ("xoffset", "yoffset", "width", "height"))
    if not width or not height:
        return lens
    intrinsics = lens.intrinsics._replace(cx=lens.intrinsics.cx - x_offset, cy=lens.intrinsics.cy - y_offset)
    return replace(lens, size=(int(width), int(height)), intrinsics=intrinsics)


def parse_lens(fields: Fields, requested_model: str | None = None) -> LensModel:
    """Return the lens that `fields` describes, at its calibrated size.

    Args:
        fields: One camera's fields.
        requested_model: `fisheye` or `pinhole`. It applies if the file states no model, and must agree otherwise.

    Raises:
        InputError: The fields are incomplete, ambiguous or implausible.
    """
    if polynomial_key := find_key(fields, _POLYNOMIAL_KEYS):
        _check_requested_model("Scaramuzza", requested_model, "a polynomial")
        lens = _parse_scaramuzza_lens(fields, polynomial_key)
    else:
        lens = _parse_projective_lens(fields, requested_model)
    validate_lens(lens)
    region = fields.get("roi")
    return _apply_region_of_interest(lens, region) if isinstance(region, dict) and "xoffset" in region else lens
