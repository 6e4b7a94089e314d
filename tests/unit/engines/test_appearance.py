"""Validation, priority and storage of appearances."""

import numpy as np
import pytest

from egocast.errors import InputError
from egocast_engines.avatar import AppearanceLayer, AppearanceLayers, get_catalog
from egocast_engines.avatar.appearance.catalog import flatten_json


def create_layers(**layers_by_source):
    layers = AppearanceLayers()
    for source, layer in layers_by_source.items():
        layers = layers.with_layer(source, layer)
    return layers


def test_resolve_without_layers_sets_every_catalog_field():
    assert list(flatten_json(AppearanceLayers().resolve().to_json())) == list(get_catalog()["fields"])


def test_resolve_gives_identities_different_top_colors():
    assert len({AppearanceLayers().resolve(f"user{index}").top_color for index in range(8)}) >= 5


def test_resolve_takes_each_field_from_source_of_highest_priority():
    layers = create_layers(
        portrait=AppearanceLayer({"skin_color": "#111111", "glasses": True}),
        headset=AppearanceLayer({"skin_color": "#222222", "top.color": "#333333"}),
    )
    appearance = layers.with_patch({"glasses": False}).resolve()
    assert (appearance.skin_color, appearance.top_color, appearance.glasses) == ("#111111", "#333333", False)


@pytest.mark.parametrize(("is_stated", "expected_height_m"), [(False, 1.8), (True, 1.6)])
def test_resolve_prefers_headset_height_unless_height_is_stated(is_stated, expected_height_m):
    photo = AppearanceLayer({"height_m": 1.6}, is_height_stated=is_stated)
    layers = create_layers(photo=photo, headset=AppearanceLayer({"height_m": 1.8}))
    assert layers.resolve().height_m == expected_height_m


@pytest.mark.parametrize(
    ("patches", "expected"),
    [
        ([{"hair": {"style": "bob"}}], ("medium", "bob")),
        ([{"hair": {"length": "long"}}], ("long", "straight")),
        ([{"hair": {"length": "short"}}], ("short", "afro")),
        ([{"hair": {"style": "bob"}}, {"hair": {"length": "none"}}], ("none", "bald")),
        ([{"hair": {"style": "bob"}}, {"hair": {"length": None}}], ("short", "afro")),
        ([{"hair": {"style": "bob"}}, {"hair": None}], ("short", "afro")),
    ],
)
def test_patch_keeps_style_and_category_consistent(patches, expected):
    layers = create_layers(portrait=AppearanceLayer({"hair.style": "afro"}))
    for patch in patches:
        layers = layers.with_patch(patch)
    appearance = layers.resolve()
    assert (appearance.hair_length, appearance.hair_style) == expected


def test_patch_with_short_sleeves_replaces_outerwear():
    layers = AppearanceLayers().with_patch({"top": {"style": "coat"}}).with_patch({"top": {"sleeves": "short"}})
    assert layers.resolve().top_style == "t_shirt"


@pytest.mark.parametrize(
    ("patch", "message"),
    [
        ([], "must be a JSON object"),
        ({"hat": None}, "no field 'hat'"),
        ({"top": "red"}, "top is 'red'"),
        ({"top": {"color": "red"}}, "top.color is 'red'"),
        ({"top": {"style": ["shirt"]}}, "top.style is"),
        ({"height_m": 180}, "from 1.1 to 2.3"),
        ({"height_m": float("nan")}, "height_m is nan"),
        ({"glasses": 1}, "true or false"),
        ({"hair": {"length": "long", "style": "afro"}}, "needs hair.length short"),
        ({"top": {"style": "coat", "sleeves": "none"}}, "needs top.sleeves long"),
    ],
)
def test_invalid_patch_raises_error_that_names_field(patch, message):
    with pytest.raises(InputError, match=message):
        AppearanceLayers().with_patch(patch)


def test_serialization_preserves_fields_and_arrays():
    photo = AppearanceLayer({"height_m": 1.6}, betas=np.arange(10.0), is_height_stated=True)
    layers = create_layers(photo=photo).with_patch({"top": {"color": "#ABCDEF"}})
    restored = AppearanceLayers.from_bytes(layers.to_bytes())
    assert restored.resolve() == layers.resolve()
    assert restored.get_owner_json() == {"top": {"color": "#abcdef"}}
    assert restored.find_layer("betas").betas.tolist() == list(range(10))


@pytest.mark.parametrize("length", [0, 3, 100])
def test_from_bytes_rejects_truncated_data(length):
    with pytest.raises(InputError, match="damaged"):
        AppearanceLayers.from_bytes(AppearanceLayers().to_bytes()[:length])
