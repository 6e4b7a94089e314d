"""Tests of `egocast dataset`."""

import numpy as np

from egocast.body.skeleton import ELBOWS, WRISTS
from egocast_cli.main import main
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_training.datasets.tracker_shards import read_shards
from egocast_training.motion.library import load_library, read_motion_directory


def test_stored_arm_labels_fall_on_rendered_subject(dataset):
    (shard,) = read_shards(dataset)
    is_on_subject = []
    for index in np.flatnonzero(shard.arrays["has_person"]):
        segmentation = shard.decode_segmentation(index, 0)
        image = shard.decode_image(index, 0)
        coordinates = CANONICAL_VIEWS["front"].project_points(shard.arrays["points"][index, 0, ELBOWS + WRISTS])
        for column, row in ((coordinates + 1) / 2 * len(segmentation)).astype(int).clip(1, len(segmentation) - 2):
            if image[2 * row, 2 * column].max() > 30:
                is_on_subject.append(segmentation[row - 1 : row + 2, column - 1 : column + 2].any())
    assert len(is_on_subject) > 60
    assert np.mean(is_on_subject) > 0.9


def test_rendering_again_rewrites_no_file(source, dataset):
    def get_modification_times():
        return {path: path.stat().st_mtime_ns for path in dataset.rglob("*.*")}

    expected = get_modification_times()
    assert dataset / "val" / "000" / "truth.npz" in expected
    assert main(["dataset", str(source), "-o", str(dataset), "--takes", "4", "--people", "0", "--workers", "1"]) == 0
    assert get_modification_times() == expected


def test_pack_keeps_only_training_motion(source, tmp_path):
    assert main(["dataset", str(source), "-o", str(tmp_path), "--pack"]) == 0
    (packed,) = load_library(tmp_path / "motion.npz")
    original, _ = read_motion_directory(source / "motion")
    np.testing.assert_allclose(np.abs(np.vecdot(packed.clip.xyzw, original.clip.xyzw)), 1, atol=1e-4)
