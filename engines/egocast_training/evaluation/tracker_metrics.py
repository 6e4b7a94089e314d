"""The tracker's error metrics. Joint arrays are (frames, 22, 3), in the world, in meters."""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, ELBOWS, HIPS, KNEES, NECK, SHOULDERS, TOES, WRISTS
from egocast_engines.tracker.fusion import SCORED_JOINTS

_JOINT_GROUPS = {
    "All": SCORED_JOINTS,
    "Torso": [*HIPS, NECK, *SHOULDERS],
    "Elbows": ELBOWS,
    "Wrists": WRISTS,
    "Legs": KNEES + ANKLES + TOES,
}
_WARM_UP_S = 1.0
_RESAMPLED_FPS = 30
_MAX_PLANTED_SPEED_M_PER_S = 0.1
_CANDIDATE_LAGS_S = np.linspace(-0.1, 0.1, 41)


def _resample_joints(times_s: FloatArray, joints: FloatArray, new_times_s: FloatArray) -> FloatArray:
    columns = [np.interp(new_times_s, times_s, column) for column in joints.reshape(len(joints), -1).T]
    return np.array(columns).T.reshape(len(new_times_s), -1, 3)


def _compute_mean_length(vectors: FloatArray) -> float:
    return float(np.linalg.norm(vectors, axis=-1).mean())


def compute_jerk_ratio(predicted: FloatArray, ground_truth: FloatArray) -> float:
    """Return the mean jerk of the predicted joints as a multiple of the true joints', for evenly spaced frames."""
    predicted_jerk, true_jerk = (np.diff(joints[:, SCORED_JOINTS], 3, axis=0) for joints in (predicted, ground_truth))
    return _compute_mean_length(predicted_jerk) / _compute_mean_length(true_jerk)


def compute_foot_skating_m_per_s(predicted: FloatArray, ground_truth: FloatArray, fps: float) -> float:
    """Return the mean speed of the predicted toes while the true toes are planted, or NaN if they never are."""
    predicted_speeds, true_speeds = (
        fps * np.linalg.norm(np.diff(joints[:, TOES], axis=0), axis=-1) for joints in (predicted, ground_truth)
    )
    planted_speeds = predicted_speeds[true_speeds < _MAX_PLANTED_SPEED_M_PER_S]
    return float(planted_speeds.mean()) if len(planted_speeds) else np.nan


def compute_lag_s(
    predicted_times_s: FloatArray, predicted: FloatArray, true_times_s: FloatArray, ground_truth: FloatArray
) -> float:
    """Return the delay of the ground truth that best matches the prediction, ignoring constant offsets."""
    errors = []
    for lag_s in _CANDIDATE_LAGS_S:
        delayed = _resample_joints(true_times_s, ground_truth[:, SCORED_JOINTS], predicted_times_s - lag_s)
        differences = predicted[:, SCORED_JOINTS] - delayed
        errors.append(_compute_mean_length(differences - differences.mean(0)))
    return float(_CANDIDATE_LAGS_S[np.argmin(errors)])


def compute_rank_correlation(first: FloatArray, second: FloatArray) -> float:
    """Return Spearman's correlation of two series (N,). Tied values share their mean rank."""

    def compute_ranks(values: FloatArray) -> FloatArray:
        sorted_values = np.sort(values)
        return (np.searchsorted(sorted_values, values, "left") + np.searchsorted(sorted_values, values, "right")) / 2

    return float(np.corrcoef(compute_ranks(first), compute_ranks(second))[0, 1])


def compute_tracking_metrics(
    times_s: FloatArray, predicted: FloatArray, ground_truth: FloatArray, confidence: FloatArray
) -> dict[str, float]:
    """Return the metrics of one recording after its first second, by their column names in `egocast evaluate`."""
    is_scored = times_s >= times_s[0] + min(_WARM_UP_S, (times_s[-1] - times_s[0]) / 2)
    errors = (predicted - ground_truth)[is_scored]
    even_times_s = np.arange(times_s[is_scored][0], times_s[-1] + 1e-6, 1 / _RESAMPLED_FPS)
    even_predicted = _resample_joints(times_s, predicted, even_times_s)
    even_ground_truth = _resample_joints(times_s, ground_truth, even_times_s)
    return {name: 1000 * _compute_mean_length(errors[:, joints]) for name, joints in _JOINT_GROUPS.items()} | {
        "Jitter": compute_jerk_ratio(even_predicted, even_ground_truth),
        "Lag ms": 1000 * compute_lag_s(even_times_s, even_predicted, times_s, ground_truth),
        "Slide cm/s": 100 * compute_foot_skating_m_per_s(even_predicted, even_ground_truth, _RESAMPLED_FPS),
        "Confidence": float(confidence[is_scored].mean()),
    }
