"""The avatar networks. Each shipped stage is compared with the stage before it."""

import numpy as np
import pytest
import torch

from egocast.errors import InputError
from egocast_cli.main import main
from egocast_engines.avatar.inference.networks import load_networks
from egocast_engines.paths import AVATAR_WEIGHTS_DIRECTORY, DEFAULT_MODEL_PATHS
from egocast_engines.runtime import Network
from egocast_engines.samples import SAMPLES
from egocast_training.datasets.avatar_samples import read_avatar_samples
from egocast_training.evaluation.avatar import (
    build_clothing_tables,
    build_headset_tables,
    compute_mean_views,
    score_views,
)
from egocast_training.export.onnx_import import load_onnx_weights
from egocast_training.models.baseline_view_translator import arrange_views, separate_views
from egocast_training.models.mesh_recovery import MeshRecoveryNetwork
from egocast_training.models.occupancy import OccupancyNetwork
from egocast_training.models.skirt_classifier import SkirtClassifier


@pytest.fixture(scope="module")
def tables(avatar_dataset):
    samples = read_avatar_samples(avatar_dataset, "val")
    networks = load_networks()
    all_tables = build_headset_tables(samples, networks) + build_clothing_tables(samples[:1], networks)
    return {table.title: table for table in all_tables}


@pytest.mark.parametrize("arrangement", ["stacked", "beside", "rotated"])
def test_separate_views_inverts_arrange_views(arrangement):
    views = torch.nn.functional.interpolate(torch.rand(2, 3, 4, 3), (128, 96), mode="bilinear")[None]
    assert (separate_views(arrange_views(views, arrangement), arrangement) - views).abs().max() < 0.03


@pytest.mark.parametrize("metric", ["RMSE", "RMSE in the mask"])
def test_view_translator_has_lower_error_than_mean_image(avatar_dataset, tables, metric):
    # The table's own mean image is unsuitable for three subjects, because a third of it is the ground truth.
    mean_views = compute_mean_views(read_avatar_samples(avatar_dataset, "train"))
    scores = [score_views(mean_views, sample) for sample in read_avatar_samples(avatar_dataset, "val")]
    baseline_error = np.mean([subject_scores[metric] for subject_scores in scores])
    assert tables["Third-person views"].compute_mean("Translated", metric) < 0.75 * baseline_error


def test_skirt_classifier_rejects_trousers(tables):
    assert tables["Lower garment"].compute_mean("Trousers or shorts", "Detection rate") == 0


def test_mesh_recovery_meets_documented_joint_error(tables):
    assert tables["Body"].compute_mean("Recovered from a rendered view", "MPJPE mm") < 70


def test_recovered_shape_is_within_3_mm_of_tracked_error(tables):
    """Mesh recovery does not improve on the tracker's shape, so this only limits the harm."""
    tracked_mm = tables["Body"].compute_mean("Tracked", "Shape mm")
    assert tables["Body"].compute_mean("Tracked, with recovered shape", "Shape mm") < tracked_mm + 3


def test_texture_generator_has_lower_color_error_than_projected_views(tables):
    textures = tables["UV map"]
    assert textures.compute_mean("Generated", "RMSE") < 0.95 * textures.compute_mean("Projected views", "RMSE")


def test_texture_generator_preserves_segmentation_accuracy(tables):
    """The generator does not improve the segmentation, so this only limits the harm."""
    projected_accuracy = tables["UV map"].compute_mean("Projected views", "Accuracy")
    assert tables["UV map"].compute_mean("Generated", "Accuracy") > projected_accuracy - 0.03


@pytest.mark.parametrize("source_name", ["Single image", "Single image, exact body"])
def test_occupancy_network_has_higher_iou_than_body_model(tables, source_name):
    shapes = tables["Clothed shape"]
    body_iou = shapes.compute_mean(f"{source_name}: body model", "IoU")
    assert shapes.compute_mean(f"{source_name}: smooth", "IoU") > body_iou + 0.04


def test_displacement_network_improves_headset_surface_by_5_percent(tables):
    surfaces = tables["T-pose surface"]
    assert surfaces.compute_mean("Displaced", "P2S cm") < 0.95 * surfaces.compute_mean("Smooth", "P2S cm")


def test_displacement_network_has_lower_p2s_than_smooth_mesh(tables):
    smooth_cm = tables["Clothed shape"].compute_mean("Single image: smooth", "P2S cm")
    assert tables["Clothed shape"].compute_mean("Single image: displaced", "P2S cm") < 0.99 * smooth_cm


@pytest.mark.parametrize(
    ("name", "model_class"),
    [("skirt", SkirtClassifier), ("recovery", MeshRecoveryNetwork), ("coarse", OccupancyNetwork)],
)
def test_imported_weights_reproduce_exported_network(name, model_class):
    path = DEFAULT_MODEL_PATHS.get_path(name)
    network = Network(path)
    rng = np.random.default_rng(0)
    inputs = {key: rng.random((1, *network.get_input_shape(key)), np.float32) for key in network.input_names}
    inputs = {key: (255 * value).astype(np.uint8) if value.ndim == 4 else value for key, value in inputs.items()}
    model = model_class()
    load_onnx_weights(model, path)
    with torch.no_grad():
        actual = model(*map(torch.from_numpy, inputs.values()))
    np.testing.assert_allclose(actual, network.run_inference(network.output_names, **inputs)[0], atol=0.01, rtol=0.01)


def test_weights_of_another_network_are_refused():
    with pytest.raises(InputError, match=r"recovery\.onnx is not an export of SkirtClassifier"):
        load_onnx_weights(SkirtClassifier(), DEFAULT_MODEL_PATHS.get_path("recovery"))


def test_evaluate_command_names_recording_without_true_surface(avatar_dataset, capsys):
    assert main(["evaluate", str(SAMPLES["presenting"]), "--avatar", str(avatar_dataset)]) != 0
    assert "needs `surface` and `colour`" in capsys.readouterr().err


@pytest.mark.slow
def test_evaluate_command_prints_gains_and_ablation(avatar_dataset, capsys):
    assert main(["evaluate", "--avatar", str(avatar_dataset), "--subjects", "1"]) == 0
    report = capsys.readouterr().out
    for row in ("Translated, aligned", "All stages", "Without displacement", "Texture generator"):
        assert f"| {row} " in report


@pytest.mark.slow
@pytest.mark.parametrize(
    "initial_options", [[], ["--weights", str(AVATAR_WEIGHTS_DIRECTORY)]], ids=["new", "continued"]
)
def test_train_command_exports_usable_networks(avatar_dataset, tmp_path, initial_options):
    options = ["-o", str(tmp_path), "--minutes", "1", "--networks", "appearance", "clothing", *initial_options]
    assert main(["train", str(avatar_dataset), *options]) == 0
    exported = {path.stem for path in tmp_path.glob("*.onnx")}
    assert exported == {"skirt", "hair", "translator", "texturer", "recovery", "coarse", "displacer"}
    assert main(["avatar", str(SAMPLES["presenting"]), "-o", str(tmp_path / "a.glb"), "--weights", str(tmp_path)]) == 0


@pytest.mark.slow
def test_train_command_compares_architectures(avatar_dataset, tmp_path, capsys):
    assert main(["train", str(avatar_dataset), "-o", str(tmp_path), "--minutes", "2.5", "--compare"]) == 0
    assert "| + displacement (the published method) " in capsys.readouterr().out
