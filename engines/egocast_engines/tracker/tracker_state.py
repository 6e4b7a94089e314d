"""The tracker's state for one subject, which persists between time steps."""

import math

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.devices.rig import Rig
from egocast.devices.tracking import Tracking
from egocast_engines.body_model import SHAPE_COUNT
from egocast_engines.runtime.compiled_function import CompiledFunction
from egocast_engines.runtime.records import Packed, pack_record
from egocast_engines.tracker.features import Detections
from egocast_engines.tracker.filters.transition_filters import HeadDropoutFilter, IdlePoseBlender
from egocast_engines.tracker.fusion import FusionResult, TimeStep
from egocast_engines.tracker.input_filter import TrackingSample, create_initial_inputs, update_inputs
from egocast_engines.tracker.pose_solver import PoseSolver, SolvedPose

_NO_TRACKING = Tracking(0)
_update_inputs = CompiledFunction(update_inputs)
_solve_pose = CompiledFunction(PoseSolver.solve_pose)


class TrackerState:
    """One subject's state. Pass the same instance to `Tracker.track_batch` with each of that subject's frames.

    It can be pickled, and tracking then continues in any process that has the same networks.

    Args:
        rig: The subject's cameras.
        betas: The subject's shape coefficients, (10,), if they are known.
        foot_lock_strength: Below 1, planted feet are held less firmly, which suits feet that were smoothed already.

    Attributes:
        betas: The current estimate of the shape coefficients, (10,).
        posed_betas: The shape that poses are solved for. It follows `betas` until that has converged, or until
            `set_shape` is called.
        foot_contacts: Whether the left and the right foot are planted in the latest pose, (2,).
        head_filter: The state of the stage before the fusion network, with `inputs`.
        inputs: The latest step's measurements.
        recurrent_state: The fusion network's state, or None before the first step.
        solver: The state of the stage after the fusion network.
    """

    def __init__(self, rig: Rig, betas: FloatArray | None = None, *, foot_lock_strength: float = 1.0) -> None:
        self.rig = rig
        self.betas: FloatArray = np.zeros(SHAPE_COUNT) if betas is None else betas
        self.posed_betas = self.betas
        self.foot_contacts = np.zeros(2, bool)
        self.head_filter = pack_record(HeadDropoutFilter())
        self.inputs = pack_record(create_initial_inputs(rig))
        self.recurrent_state: FloatArray | None = None
        self.solver = pack_record(PoseSolver(betas, foot_lock_strength))
        self._time_s = -math.inf
        self._idle_blender = IdlePoseBlender()

    def set_shape(self, betas: FloatArray) -> None:
        """Solve all later poses for the shape `betas` (10,), which should be that of the avatar that peers render."""
        solver = self.solver.unpack_record()
        solver.set_shape(betas)
        self.solver = pack_record(solver)
        self.posed_betas = betas

    def advance_time(self, time_s: float, tracking: Tracking | None) -> TrackingSample:
        """Start the step at `time_s`, and return its `tracking` as a record."""
        elapsed_s = time_s - self._time_s
        self._time_s = time_s
        return TrackingSample.from_tracking(tracking or _NO_TRACKING, elapsed_s)

    def update_inputs(
        self, time_s: float, tracking: Tracking | None, detections: Detections | Packed[Detections]
    ) -> TimeStep:
        """Advance to `time_s`, and return the fusion network's inputs."""
        previous = self.inputs
        sample = self.advance_time(time_s, tracking)
        self.head_filter, self.inputs, step_s = _update_inputs(self.head_filter, previous, sample, detections)
        return TimeStep(time_s, self.inputs, previous, step_s.values.item())

    def solve_pose(self, step: TimeStep, result: FusionResult) -> Pose:
        """Return the pose at `step`, from the fusion network's `result` for it."""
        self.recurrent_state = result.recurrent_state
        self.solver, solved_pose = _solve_pose(self.solver, step.current, result.prediction, step.step_s)
        return self.finalize_pose(solved_pose.unpack_record(), step.time_s, step.step_s)

    def finalize_pose(self, solved: SolvedPose, time_s: float, step_s: float) -> Pose:
        """Return the `solved` pose, or the idle pose if there is no input."""
        self.betas = solved.betas.copy()
        self.posed_betas = solved.posed_betas.copy()
        self.foot_contacts = solved.foot_contacts > 0
        # The copies keep a stored pose from referencing all the results of its step.
        pose = Pose(time_s, solved.pelvis.copy(), solved.rotvecs.copy(), round(float(solved.confidence), 3))
        return self._idle_blender.blend_pose(pose, bool(solved.is_idle), self.posed_betas, step_s)
