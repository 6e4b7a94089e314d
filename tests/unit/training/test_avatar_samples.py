"""The avatar dataset's labels and storage, and the mesh metrics."""

from dataclasses import asdict

import numpy as np
import pytest

from egocast.errors import InputError
from egocast_engines.avatar.geometry.orthographic_views import rasterize_point_indices
from egocast_engines.body_model import load_body_model
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_training.datasets.avatar_samples import (
    FRAMES_PER_SAMPLE,
    T_POSE_INDEX,
    get_shard_path,
    read_avatar_samples,
    write_avatar_samples,
)
from egocast_training.evaluation.avatar import score_body
from egocast_training.evaluation.metrics import GroundTruthMesh
from egocast_training.synthetic.render.isosurface import extract_isosurface


@pytest.mark.parametrize("frame_index", [0, FRAMES_PER_SAMPLE - 1, T_POSE_INDEX])
def test_orthographic_silhouette_matches_labeled_body(avatar_dataset, frame_index):
    for sample in read_avatar_samples(avatar_dataset, "val"):
        points, normals = sample.get_posed_body(frame_index, tracked=False).compute_surface_points()
        body_mask = rasterize_point_indices(points, normals)[..., 0] >= 0
        _, _, silhouette = sample.decode_orthographic_views(frame_index)
        assert (silhouette[body_mask] > 0).mean() > 0.92
        assert body_mask[silhouette == 1].mean() > 0.9


@pytest.mark.parametrize("split", ["train", "val"])
def test_shard_round_trip_preserves_every_field(avatar_dataset, tmp_path, split):
    samples = read_avatar_samples(avatar_dataset, split)
    write_avatar_samples(samples, get_shard_path(tmp_path, split, 0))
    actual = read_avatar_samples(tmp_path, split)
    np.testing.assert_equal(list(map(asdict, actual)), list(map(asdict, samples)))


def test_read_avatar_samples_asks_to_render_pickled_dataset_again(tmp_path):
    (tmp_path / "fittings-train-0000.pickle").touch()
    with pytest.raises(InputError, match=r"\.pickle files are not read.*egocast dataset"):
        read_avatar_samples(tmp_path, "train")


def test_dataset_includes_source_assets(source, avatar_dataset):
    for name in ("wardrobe/index.json", "wardrobe/suit.npz", "photos/rooms/noise.png"):
        assert (avatar_dataset / name).read_bytes() == (source / name).read_bytes()


def test_extract_isosurface_finds_sphere_with_few_queries():
    query_counts = []

    def evaluate_sphere(points):
        query_counts.append(len(points))
        return 0.3 - np.linalg.norm(points, axis=1)

    vertices, faces = extract_isosurface(evaluate_sphere, np.full(3, -0.6), np.full(3, 0.6), refinement_levels=2)
    np.testing.assert_allclose(np.linalg.norm(vertices, axis=1), 0.3, atol=0.002)
    assert np.vecdot(compute_vertex_normals(vertices, faces), vertices / 0.3).mean() > 0.99
    full_grid_point_count = 81**3
    assert sum(query_counts) < 0.15 * full_grid_point_count


def test_extract_isosurface_sends_no_empty_query_for_full_box():
    def evaluate_constant(points):
        assert len(points) > 0
        return np.ones(len(points))

    vertices, _ = extract_isosurface(evaluate_constant, np.zeros(3), np.full(3, 0.3), refinement_levels=1)
    np.testing.assert_allclose(np.ptp(vertices, axis=0), 0.3, atol=0.01)


def test_score_body_is_nearly_perfect_against_same_body(avatar_dataset):
    body = read_avatar_samples(avatar_dataset, "val")[0].get_posed_body(T_POSE_INDEX, tracked=False)
    model = load_body_model()
    scores = score_body(body, GroundTruthMesh(model.compute_vertices(body.betas), model.faces))
    assert scores["IoU"] > 0.99
    assert scores["Normals"] > 0.9
    assert scores["Chamfer cm"] < 0.8
