"""The evaluation of fields that are estimated from photos."""

import json

import pytest

from egocast.errors import InputError
from egocast_training.evaluation.photos import VARIANTS, report_photo_fields
from support.photo_factory import encode_image, make_background, render_photo


def test_report_counts_wrong_and_refused_fields(tmp_path):
    (tmp_path / "me.png").write_bytes(encode_image(render_photo(fields={"glasses": True}, zoom=4).image))
    (tmp_path / "room.png").write_bytes(encode_image(make_background()))
    labels = {"me.png": {"glasses": True, "hair": {"length": "long"}}, "room.png": {"glasses": False}}
    (tmp_path / "labels.json").write_text(json.dumps(labels))
    _, _, *rows = report_photo_fields(tmp_path).splitlines()
    cells = [[cell.strip() for cell in row.split("|")[1:6]] for row in rows]
    assert cells == [[variant, "1/2", "1/2", "0/1", "1/3"] for variant in VARIANTS]


@pytest.mark.parametrize(
    ("content", "expected_message"), [("{", "JSON"), ("[]", "must be an object"), ('{"x.jpg": {}}', "x.jpg")]
)
def test_invalid_labels_are_rejected(tmp_path, content, expected_message):
    (tmp_path / "labels.json").write_text(content)
    with pytest.raises(InputError, match=expected_message):
        report_photo_fields(tmp_path)
