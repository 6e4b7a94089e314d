"""Writes one motion in the conventions of different BVH exporters. The arms hang, and the left elbow bends forward."""

import numpy as np
from scipy.spatial.transform import Rotation

MIXAMO = "{side}UpLeg {side}Leg {side}Foot {side}Shoulder {side}Arm {side}ForeArm {side}Hand"
FRAME_COUNT = 60
"""The length of the motion at 30 fps."""
SPEED_CM_PER_S = 89
LEG_LENGTH_CM = 84
ARM_ANGLE_RAD = 1.3
_HIP_HEIGHT_CM = 97
# Indices into a list of joint names such as MIXAMO, and into the offsets.
_LEG = range(3)
_ARM = range(3, 7)
_SHOULDER = 4
_ELBOW = 5
_LIMB_OFFSETS_CM = [(9, -5, 0), (0, -42, 0), (0, -42, 0), (3, 18, 0), (14, 0, 0), (27, 0, 0), (25, 0, 0)]


def make_bvh_text(limb_names=MIXAMO, rotation_order="ZXY", units_per_cm=1.0, fps=30, z_up=False):
    file_from_y_up = Rotation.from_euler("x", 90 * z_up, degrees=True)
    times_s = np.arange(round(FRAME_COUNT * fps / 30)) / fps
    root_positions_cm = np.outer(times_s, [0, 0, SPEED_CM_PER_S]) + np.array([0, _HIP_HEIGHT_CM, 0])
    lines = ["HIERARCHY"]
    columns = [file_from_y_up.apply(root_positions_cm) * units_per_cm]

    def open_joint(name, offset_cm, rotvec=(0, 0, 0)):
        is_root = len(lines) == 1
        position_channels = [f"{axis}position" for axis in "XYZ" if is_root]
        channels = position_channels + [f"{axis}rotation" for axis in rotation_order]
        lines.extend([f"{'ROOT' if is_root else 'JOINT'} {name}", "{"])
        lines.append("OFFSET " + " ".join(map(str, file_from_y_up.apply(offset_cm) * units_per_cm)))
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        rotvecs = file_from_y_up.apply(np.broadcast_to(rotvec, (len(times_s), 3)).astype(float))
        columns.append(Rotation.from_rotvec(rotvecs).as_euler(rotation_order, degrees=True, suppress_warnings=True))

    def add_limbs(indices):
        for side, sign, elbow_angle_rad in (("Left", 1, -np.pi / 2), ("Right", -1, 0)):
            names = limb_names.format(side=side, s=side[0]).split()
            rotvecs = {
                _SHOULDER: (0, 0, -ARM_ANGLE_RAD * sign),
                _ELBOW: np.outer(np.minimum(times_s, 1), [0, elbow_angle_rad, 0]),
            }
            for index in indices:
                offset_cm = np.multiply(_LIMB_OFFSETS_CM[index], (sign, 1, 1))
                open_joint(names[index], offset_cm, rotvecs.get(index, (0, 0, 0)))
            lines.extend(["End Site", "{", "OFFSET 0 0 0", *"}" * (len(indices) + 1)])

    open_joint("Hips", (0, 0, 0))
    add_limbs(_LEG)
    open_joint("Chest", (0, 28, 0))
    add_limbs(_ARM)
    open_joint("Head", (0, 30, 0))
    lines.extend([*"}}}", "MOTION", f"Frames: {len(times_s)}", f"Frame Time: {1 / fps}"])
    return "\n".join(lines + [" ".join(map(str, row)) for row in np.hstack(columns)]) + "\n"
