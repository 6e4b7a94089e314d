"""Evaluates the exported avatar networks on validation subjects, each stage beside the stage before it."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial import KDTree
from tabulate import tabulate
from tqdm import tqdm

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.body.skeleton import HIPS, PELVIS
from egocast_engines.avatar.geometry.posed_body import PosedBody, load_surface_points
from egocast_engines.avatar.inference.clothing_surface import query_network, reconstruct_clothing
from egocast_engines.avatar.inference.hair_classifier import HairClass, classify_hair
from egocast_engines.avatar.inference.networks import AvatarNetworks
from egocast_engines.avatar.inference.occupancy_inputs import OccupancyInput
from egocast_engines.avatar.inference.skirt_classifier import detect_skirt
from egocast_engines.avatar.inference.view_translation import (
    TranslatedViews,
    average_shape_estimates,
    generate_texture,
    run_mesh_recovery,
)
from egocast_engines.avatar.observation.region_stats import LEG_REGIONS
from egocast_engines.body_model import load_body_model
from egocast_engines.color import convert_to_uint8
from egocast_engines.mesh_utils import compute_vertex_normals
from egocast_training.datasets.avatar_samples import FRAMES_PER_SAMPLE, T_POSE_INDEX, AvatarSample
from egocast_training.datasets.hair_labels import label_hair
from egocast_training.evaluation.metrics import GroundTruthMesh, Scores, compute_image_metrics
from egocast_training.synthetic.render.isosurface import ScalarField, extract_body_isosurface
from egocast_training.synthetic.render.occupancy_volume import OccupancyVolume

type RowScores = dict[str, Scores]

_MIN_LEG_PIXEL_COUNT = 15
"""The mean per keyframe, in the front view at 64 × 64 pixels, from which the legs count as in view."""


class MetricTable:
    """The scores of each subject, by row. `str` gives a Markdown table of their means."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rows: dict[str, list[Scores]] = defaultdict(list)

    def add_scores(self, row: str, scores: Scores | None) -> None:
        """Add one subject. None, for an empty reconstruction, is omitted from the row's count and means."""
        self.rows[row] += [scores] if scores else []

    def compute_mean(self, row: str, column: str) -> float:
        """Return the mean of one metric over the subjects of `row`."""
        return float(np.mean([scores[column] for scores in self.rows[row]]))

    def __str__(self) -> str:
        columns = list(next((scores[0] for scores in self.rows.values() if scores), {}))
        rows = [
            [row, len(scores), *(self.compute_mean(row, column) if scores else None for column in columns)]
            for row, scores in self.rows.items()
        ]
        return tabulate(rows, [self.title, "Subjects", *columns], tablefmt="pipe", floatfmt=".3g")


def is_skirt_detected(sample: AvatarSample, networks: AvatarNetworks) -> bool:
    """Run the skirt classifier on all keyframes of `sample`."""
    front_views = np.array([sample.decode_headset_views(frame_index)[0] for frame_index in range(FRAMES_PER_SAMPLE)])
    bodies = [sample.get_posed_body(frame_index, tracked=True) for frame_index in range(FRAMES_PER_SAMPLE)]
    return detect_skirt(front_views, bodies, sample.blend_observations(), networks)


def translate_views(
    sample: AvatarSample, frame_index: int, has_skirt: bool, networks: AvatarNetworks, *, is_aligned: bool = False
) -> TranslatedViews:
    """Translate the views of one keyframe to its pose, or those of all keyframes to the T-pose.

    The views show the tracked body. If `is_aligned`, its joints are moved to their true positions.
    """
    input_frames = range(FRAMES_PER_SAMPLE) if frame_index == T_POSE_INDEX else [frame_index]
    headset = np.array([sample.decode_headset_views(index) for index in input_frames])
    body = sample.get_aligned_body(frame_index) if is_aligned else sample.get_posed_body(frame_index, tracked=True)
    return TranslatedViews.from_headset_views(headset, sample.blend_observations(), body, has_skirt, networks)


def compute_mean_views(samples: list[AvatarSample]) -> ImageArray:
    """Return the mean of the ground-truth views (2, H, W, 3), which is the baseline for view translation."""
    views = [sample.decode_orthographic_views(sample.occupancy.frame_index)[0] for sample in samples]
    return convert_to_uint8(np.mean(views, 0) / 255)


def score_views(views: ImageArray, sample: AvatarSample) -> Scores:
    """Compare `views` (2, H, W, 3) with those of the labeled frame of `sample`."""
    ground_truth, _, silhouette = sample.decode_orthographic_views(sample.occupancy.frame_index)
    return compute_image_metrics(views, ground_truth, silhouette)


def build_single_image_input(sample: AvatarSample, networks: AvatarNetworks) -> OccupancyInput:
    """Return the ground-truth front view, a black back view, and the body that mesh recovery predicts."""
    views, _, silhouette = sample.decode_orthographic_views(sample.occupancy.frame_index)
    rotvecs, betas, camera = run_mesh_recovery(views[0], networks)
    skeleton = load_body_model().compute_skeleton(betas)
    global_rotations, joints = Pose(0, np.append(camera[1:], 0), rotvecs).compute_forward_kinematics(skeleton.joints)
    joints[:, 2] -= joints[HIPS, 2].mean()
    views[1] = 0
    return OccupancyInput(views, silhouette, PosedBody(betas, skeleton, global_rotations, joints))


def get_ground_truth_mesh(sample: AvatarSample) -> GroundTruthMesh:
    """Return the clothed mesh of a validation sample."""
    assert sample.occupancy.mesh is not None
    return GroundTruthMesh(*sample.occupancy.mesh)


def score_body(posed_body: PosedBody, ground_truth: GroundTruthMesh) -> Scores:
    """Compare the unclothed body model with `ground_truth`."""
    body = load_body_model()
    vertices = posed_body.skin_points(body.compute_vertices(posed_body.betas), body.v_template, body.weights)[0]
    return ground_truth.compute_metrics(
        vertices, body.faces, OccupancyVolume(np.ascontiguousarray(vertices), body.faces).contains_points
    )


def score_fields(
    occupancy: ScalarField, displacement: ScalarField | None, body: PosedBody, ground_truth: GroundTruthMesh
) -> tuple[Scores | None, ...]:
    """Return the scores of the smooth mesh and of the displaced mesh. Each is None if there is no such mesh."""
    if not (mesh := extract_body_isosurface(body, occupancy, refinement_levels=2)):
        return None, None
    vertices, faces = mesh
    smooth_scores = ground_truth.compute_metrics(vertices, faces, OccupancyVolume(vertices, faces).contains_points)
    if not displacement:
        return smooth_scores, None
    displaced_vertices = (vertices + displacement(vertices)[:, None] * compute_vertex_normals(vertices, faces)).astype(
        np.float32
    )
    return smooth_scores, ground_truth.compute_metrics(
        displaced_vertices, faces, OccupancyVolume(displaced_vertices, faces).contains_points
    )


def _score_body_parameters(body: PosedBody, ground_truth: PosedBody) -> Scores:
    """Return the pelvis-aligned MPJPE, and the mean vertex error in the T-pose."""
    joint_errors = body.joints - body.joints[PELVIS] - ground_truth.joints + ground_truth.joints[PELVIS]
    model = load_body_model()
    vertex_errors = model.compute_vertices(body.betas) - model.compute_vertices(ground_truth.betas)
    return {
        "MPJPE mm": 1000 * np.linalg.norm(joint_errors, axis=1).mean(),
        "Shape mm": 1000 * np.linalg.norm(vertex_errors, axis=1).mean(),
    }


def _score_texture(texture: FloatArray, sample: AvatarSample) -> Scores:
    """Compare `texture` (S, S, 3 + classes), from 0 to 1, with the ground truth on the body's texels."""
    colors, labels = sample.decode_texture()
    is_foreground = labels > 0
    errors = 255 * texture[..., :3] - colors
    foreground_probabilities = texture[..., 4:]
    is_correct = foreground_probabilities.argmax(2) + 1 == labels
    return {"RMSE": np.sqrt(np.square(errors[is_foreground]).mean()), "Accuracy": is_correct[is_foreground].mean()}


def _score_clothing_offsets(translation: TranslatedViews, sample: AvatarSample, networks: AvatarNetworks) -> RowScores:
    """Measure the surfaces to which the builder can fit its garments. A rejected one is replaced by the body."""
    body = translation.posed_body
    points, normals = body.compute_surface_points(load_surface_points().patch_count)
    ground_truth = KDTree(sample.t_pose_surface.align_to_body(body))
    occupancy_input = replace(translation.build_occupancy_input(body), region_stats=sample.measurements.region_stats)
    surfaces = {"Body model": points, "Smooth": points, "Displaced": points}
    for row, use_displacement in (("Smooth", False), ("Displaced", True)):
        if clothing := reconstruct_clothing(occupancy_input, networks, use_displacement=use_displacement):
            surfaces[row] = points + (clothing.offsets_m * clothing.has_surface)[:, None] * normals
    return {row: {"P2S cm": 100 * ground_truth.query(surface)[0].mean()} for row, surface in surfaces.items()}


def _score_lower_garment(has_skirt: bool, sample: AvatarSample) -> RowScores:
    row = "Coat" if sample.has_coat else "Skirt or dress" if sample.has_skirt else "Trousers or shorts"
    leg_pixel_count = sample.measurements.region_stats[0, LEG_REGIONS, :, 1:].sum()
    rows = [row, f"{row}, legs in view"] if leg_pixel_count > _MIN_LEG_PIXEL_COUNT and not sample.has_coat else [row]
    return {row: {"Detection rate": float(has_skirt)} for row in rows}


def _score_subject(sample: AvatarSample, mean_views: ImageArray, networks: AvatarNetworks) -> dict[str, RowScores]:
    """Return one subject's scores, by the table's title."""
    frame_index = sample.occupancy.frame_index
    has_skirt = is_skirt_detected(sample, networks)
    t_pose_views = translate_views(sample, T_POSE_INDEX, has_skirt, networks)
    tracked = sample.get_posed_body(frame_index, tracked=True)
    views = {
        "Mean image": mean_views,
        "Translated": translate_views(sample, frame_index, has_skirt, networks).views,
        "Translated, aligned": translate_views(sample, frame_index, has_skirt, networks, is_aligned=True).views,
    }
    bodies = {
        "Tracked": tracked,
        "Tracked, with recovered shape": replace(tracked, betas=average_shape_estimates(t_pose_views, networks)),
        "Recovered from a rendered view": build_single_image_input(sample, networks).posed_body,
    }
    textures = {
        "Projected views": t_pose_views.build_texture_input() / 255,
        "Generated": generate_texture(t_pose_views, sample.measurements, networks),
    }
    hair_classes = {"Always short": HairClass.SHORT, "Classified": classify_hair(sample.measurements, networks)}
    true_hair = label_hair(sample)
    true_body = sample.get_posed_body(frame_index, tracked=False)
    return {
        "Third-person views": {row: score_views(images, sample) for row, images in views.items()},
        "Lower garment": _score_lower_garment(has_skirt, sample),
        "Hair": {row: {"Accuracy": float(hair == true_hair)} for row, hair in hair_classes.items()},
        "Body": {row: _score_body_parameters(body, true_body) for row, body in bodies.items()},
        "UV map": {row: _score_texture(texture, sample) for row, texture in textures.items()},
        "T-pose surface": _score_clothing_offsets(t_pose_views, sample, networks),
    }


def build_headset_tables(samples: list[AvatarSample], networks: AvatarNetworks) -> list[MetricTable]:
    """Return a table for each stage of a build from a headset."""
    tables: dict[str, MetricTable] = {}
    mean_views = compute_mean_views(samples)
    for sample in tqdm(samples, "stages", unit="subject", disable=None):
        for title, rows in _score_subject(sample, mean_views, networks).items():
            for row, scores in rows.items():
                tables.setdefault(title, MetricTable(title)).add_scores(row, scores)
    return list(tables.values())


def build_clothing_tables(samples: list[AvatarSample], networks: AvatarNetworks) -> list[MetricTable]:
    """Return the clothed-shape table of all subjects, and that of the subjects with a skirt or coat."""
    all_subjects = MetricTable("Clothed shape")
    loose_clothing = MetricTable("Skirts and coats only")
    for sample in tqdm(samples, "clothing", unit="subject", disable=None):
        frame_index = sample.occupancy.frame_index
        ground_truth = get_ground_truth_mesh(sample)
        translated = translate_views(sample, frame_index, is_skirt_detected(sample, networks), networks)
        single_image = build_single_image_input(sample, networks)
        inputs = {
            "Single image": single_image,
            "Headset": translated.build_occupancy_input(translated.posed_body),
            "Single image, exact body": replace(
                single_image, posed_body=sample.get_posed_body(frame_index, tracked=False)
            ),
        }
        for source, occupancy_input in inputs.items():
            body = occupancy_input.posed_body
            occupancy = partial(query_network, networks.occupancy, occupancy_input)
            displacement = partial(query_network, networks.displacement, occupancy_input)
            results = (score_body(body, ground_truth), *score_fields(occupancy, displacement, body, ground_truth))
            for stage, scores in zip(("body model", "smooth", "displaced"), results, strict=True):
                all_subjects.add_scores(f"{source}: {stage}", scores)
                if sample.has_skirt or sample.has_coat:
                    loose_clothing.add_scores(f"{source}: {stage}", scores)
    return [all_subjects, loose_clothing]
