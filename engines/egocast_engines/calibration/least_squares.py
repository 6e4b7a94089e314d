"""Robust nonlinear least squares for a few parameters. Serving must not depend on SciPy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray

_DIFFERENCE_STEP = 1e-5
_INLIER_PERCENTILE = 30
"""The noise level is estimated at this percentile, since the subject's own body may account for most of the data."""
_KERNEL_WIDTH_RATIO = 2
_CONVERGED_STEP = 0.05
"""In standard deviations of each parameter."""


@dataclass(frozen=True)
class Solution:
    """The result of `solve_least_squares`.

    Attributes:
        parameters: The estimate, (P,).
        stds: Each parameter's standard deviation, (P,), if each inlier's error were independent.
        inlier_error: The magnitude of a typical inlier's residual.
    """

    parameters: FloatArray
    stds: FloatArray
    inlier_error: float


def solve_least_squares(
    compute_residuals: Callable[[FloatArray], FloatArray],
    initial_parameters: FloatArray,
    prior_stds: FloatArray,
    min_error: float,
    max_iteration_count: int,
) -> Solution:
    """Minimize the Geman-McClure loss of the residuals, by iteratively reweighted Gauss-Newton steps.

    Args:
        compute_residuals: Maps parameters (P,) to residuals (M, D). Each row is an inlier or an outlier as a whole.
        initial_parameters: The starting point, (P,).
        prior_stds: The standard deviations (P,) of a Gaussian prior around zero. A zero holds a parameter fixed.
        min_error: A lower limit for the estimated noise level.
        max_iteration_count: The maximum number of steps.
    """
    parameters = initial_parameters.copy()
    free_indices = np.flatnonzero(prior_stds)
    prior_precisions = prior_stds[free_indices] ** -2.0
    steps = _DIFFERENCE_STEP * np.eye(len(parameters))[free_indices]
    stds = np.zeros(len(parameters))
    for _ in range(max_iteration_count):
        residuals = compute_residuals(parameters)
        squared_errors = np.vecdot(residuals, residuals)
        squared_inlier_error = max(float(np.percentile(squared_errors, _INLIER_PERCENTILE)), min_error**2)
        squared_width = _KERNEL_WIDTH_RATIO * squared_inlier_error
        root_weights = (1 / (1 + squared_errors / squared_width) / np.sqrt(squared_width))[:, None]

        differences = [(compute_residuals(parameters + step) - residuals) * root_weights for step in steps]
        jacobian = np.reshape(differences, (len(steps), -1)).T / _DIFFERENCE_STEP
        covariance = np.linalg.inv(jacobian.T @ jacobian + np.diag(prior_precisions))
        gradient = jacobian.T @ (residuals * root_weights).ravel() + prior_precisions * parameters[free_indices]
        update = covariance @ gradient
        parameters[free_indices] -= update
        stds[free_indices] = np.sqrt(covariance.diagonal())
        if (np.abs(update) < _CONVERGED_STEP * stds[free_indices]).all():
            break
    return Solution(parameters, stds, float(np.sqrt(squared_inlier_error)))
