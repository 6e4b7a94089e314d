"""The fields of an appearance and their valid values. A field's name is its JSON path, such as `top.color`."""

import re
from collections.abc import Mapping
from typing import Any

from egocast.errors import InputError

type FieldValue = str | float | bool

MIN_HEIGHT_M = 1.1
MAX_HEIGHT_M = 2.3
HAIR_STYLES = {
    "none": ("bald",),
    "short": ("side_part", "crop", "fringe", "slicked", "pixie", "curly", "afro", "buzz", "receding"),
    "medium": ("bob", "angled_bob", "shoulder"),
    "long": ("straight", "wavy", "long_curly", "ponytail", "braid", "bun"),
    "covered": ("headscarf", "beanie"),
}
BOTTOM_STYLES = {
    "trousers": ("jeans", "slacks", "slim"),
    "shorts": ("denim_shorts",),
    "skirt": ("straight_skirt", "flared_skirt", "long_skirt"),
    "dress": ("straight_dress", "flared_dress", "long_dress"),
}
AGE_WEIGHTS = {"young": 0.0, "middle_aged": 0.5, "old": 1.0}
"""The strength of the signs of age in the face."""
FACE_SHAPES = ("oval", "round", "square", "heart", "long", "diamond")
OUTERWEAR_STYLES = ("jacket", "suit_jacket", "coat")
"""The styles of top that always have long sleeves."""
STYLE_CATEGORIES = {"hair.style": ("hair.length", HAIR_STYLES), "bottom.style": ("bottom.type", BOTTOM_STYLES)}
"""For each style field, its category's field and each category's styles, of which the first is the default."""

_COLOR_PATTERN = re.compile("#[0-9a-fA-F]{6}")


def _describe_choice(*values: str) -> dict[str, Any]:
    return {"type": "choice", "values": list(values)}


def _describe_style(name: str) -> dict[str, Any]:
    category_name, styles = STYLE_CATEGORIES[name]
    description = _describe_choice(*(style for names in styles.values() for style in names))
    styles_by_category = {category: list(names) for category, names in styles.items()}
    return description | {"depends_on": category_name, "values_by": styles_by_category}


def get_catalog() -> dict[str, Any]:
    """Return the JSON description of each field's type and valid values, in display order."""
    fields = {
        "height_m": {"type": "number", "minimum": MIN_HEIGHT_M, "maximum": MAX_HEIGHT_M},
        "figure": _describe_choice("neutral", "feminine", "masculine"),
        "age": _describe_choice(*AGE_WEIGHTS),
        "face_shape": _describe_choice(*FACE_SHAPES),
        "skin_color": {"type": "color"},
        "eye_color": {"type": "color"},
        "hair.length": _describe_choice(*HAIR_STYLES),
        "hair.style": _describe_style("hair.style"),
        "hair.color": {"type": "color"},
        "facial_hair": _describe_choice("none", "stubble", "moustache", "goatee", "beard"),
        "facial_hair_color": {"type": "color"},
        "glasses": {"type": "boolean"},
        "glasses_color": {"type": "color"},
        "sunglasses": {"type": "boolean"},
        "top.style": _describe_choice("t_shirt", "sweater", "hoodie", "shirt", "blouse", *OUTERWEAR_STYLES),
        "top.sleeves": _describe_choice("none", "short", "long"),
        "top.neckline": _describe_choice("crew", "scoop", "v_neck"),
        "top.color": {"type": "color"},
        "top.inner_color": {"type": "color"},
        "top.tie": {"type": "boolean"},
        "bottom.type": _describe_choice(*BOTTOM_STYLES),
        "bottom.style": _describe_style("bottom.style"),
        "bottom.color": {"type": "color"},
        "bottom.leggings": {"type": "boolean"},
        "shoes.style": _describe_choice("trainers", "dress_shoes", "flats", "boots"),
        "shoes.color": {"type": "color"},
    }
    return {"fields": fields}


_FIELDS: dict[str, dict[str, Any]] = get_catalog()["fields"]
FIELD_NAMES = tuple(_FIELDS)


def _validate_value(name: str, value: object) -> FieldValue:
    """Return `value` in its canonical form, or raise `InputError` if the field `name` cannot have it."""
    if name not in _FIELDS:
        raise InputError(f"an appearance has no field {name!r:.60}; the fields are {', '.join(_FIELDS)}")
    field = _FIELDS[name]
    match field["type"]:
        case "number":
            if isinstance(value, int | float) and field["minimum"] <= value <= field["maximum"]:
                return float(value)
            expected = f"a number from {field['minimum']} to {field['maximum']}"
        case "color":
            if isinstance(value, str) and _COLOR_PATTERN.fullmatch(value):
                return value.lower()
            expected = "a color in the form #rrggbb"
        case "boolean":
            if isinstance(value, bool):
                return value
            expected = "true or false"
        case _:
            if isinstance(value, str) and value in field["values"]:
                return value
            expected = f"one of {', '.join(field['values'])}"
    raise InputError(f"{name} is {value!r:.60}; it must be {expected}")


def validate_fields(fields: Mapping[str, object]) -> dict[str, FieldValue]:
    """Return `fields` in canonical form, with the category that each style implies.

    Raises:
        InputError: A name or a value is not in the catalog, or two values contradict each other.
    """
    validated = {name: _validate_value(name, value) for name, value in fields.items()}
    for style_name, (category_name, styles) in STYLE_CATEGORIES.items():
        if style := validated.get(style_name):
            category = next(category for category, names in styles.items() if style in names)
            if validated.setdefault(category_name, category) != category:
                raise InputError(f"{style_name} {style} needs {category_name} {category}, not {fields[category_name]}")
    if validated.get("top.style") in OUTERWEAR_STYLES and validated.setdefault("top.sleeves", "long") != "long":
        raise InputError(f"top.style {fields['top.style']} needs top.sleeves long, not {fields['top.sleeves']}")
    return validated


def override_fields(base: Mapping[str, FieldValue], overrides: Mapping[str, FieldValue]) -> dict[str, FieldValue]:
    """Merge two results of `validate_fields`, omitting each style of `base` that `overrides` contradicts."""
    merged = {**base, **overrides}
    for style_name, (category_name, styles) in STYLE_CATEGORIES.items():
        if style_name in merged and merged[style_name] not in styles[str(merged[category_name])]:
            del merged[style_name]
    if merged.get("top.style") in OUTERWEAR_STYLES and merged["top.sleeves"] != "long":
        del merged["top.style"]
    return merged


def flatten_json(document: object) -> dict[str, object]:
    """Convert a nested JSON object to a value per field name. A null group gives null for each of its fields.

    Raises:
        InputError: `document` is not an object.
    """
    if not isinstance(document, dict):
        raise InputError(f"an appearance must be a JSON object, not {document!r:.60}")
    fields: dict[str, object] = {}
    for key, value in document.items():
        member_names = [name for name in _FIELDS if name.startswith(f"{key}.")]
        if not member_names:
            fields[key] = value
        elif value is None:
            fields |= dict.fromkeys(member_names)
        elif isinstance(value, dict):
            fields |= {f"{key}.{member}": member_value for member, member_value in value.items()}
        else:
            raise InputError(f"{key} is {value!r:.60}; it must be an object that sets {', '.join(member_names)}")
    return fields


def nest_fields(fields: Mapping[str, FieldValue]) -> dict[str, Any]:
    """Convert a value per field name to a nested JSON object."""
    document: dict[str, Any] = {}
    for name, value in fields.items():
        group, _, key = name.rpartition(".")
        parent = document.setdefault(group, {}) if group else document
        parent[key] = value
    return document
