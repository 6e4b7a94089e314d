"""Front camera images of a hand that is drawn from a known pose."""

import cv2
import numpy as np

from egocast import Placement, Pose, Tracking
from egocast.body.skeleton import ELBOWS, SHOULDERS, WRISTS
from egocast.devices.rig import REFERENCE_RIG
from egocast.expression.hand import SIDES
from egocast.rotations import convert_matrix_to_quaternion
from egocast_engines.body_model import load_body_model
from support.hands import FINGERTIPS, make_skeleton

CAMERA = REFERENCE_RIG.front.scale_to_size(768, 768)
BETAS = np.zeros(10)
BACKGROUND = np.full((768, 768, 3), (70, 90, 120), np.uint8)
SKIN_COLOR = np.array([215, 160, 130])


def make_pose(time_s=0.0):
    """Return a body whose forearms point forward, with the palms up."""
    rotvecs = np.zeros((24, 3))
    rotvecs[SHOULDERS] = (0, 0, -1.35), (0, 0, 1.35)
    rotvecs[ELBOWS] = (0, -1.8, 0), (0, 1.8, 0)
    rotvecs[WRISTS] = (-1.6, 0, 0)
    return Pose(time_s, np.array([0, 1.0, 0]), rotvecs)


def draw_hand(hand, side):
    """Draw a forearm and `hand` as shaded spheres, from far to near."""
    skeleton = load_body_model().compute_skeleton(BETAS)
    rotations, joints = make_pose().compute_forward_kinematics(skeleton.joints)
    wrist, elbow = WRISTS[SIDES.index(side)], ELBOWS[SIDES.index(side)]
    points = make_skeleton(side).compute_points(hand.angles, hand.pinch) @ rotations[wrist].T + joints[wrist]
    points = CAMERA.transform_from_headset(
        skeleton.transform_to_headset(np.vstack([points, joints[elbow]]), rotations, joints)
    )
    bones = [(0, 21, 0.027), *((0, knuckle, 0.015) for knuckle in (2, 5, 9, 13, 17))]
    bones += [(point, point + 1, 0.009) for point in range(1, 20) if point % 4]
    spheres = [(center, radius_m) for *ends, radius_m in bones for center in np.linspace(*points[ends], 24)]
    image = BACKGROUND.copy()
    depths_m = np.full(image.shape[:2], np.inf)
    for center, radius_m in spheres:
        distance_m = np.linalg.norm(center)
        column, row = CAMERA.project_points(center)
        radius_px = radius_m / distance_m * CAMERA.fx
        window = np.s_[
            int(row - radius_px) : int(row + radius_px) + 2, int(column - radius_px) : int(column + radius_px) + 2
        ]
        rows, columns = np.mgrid[window]
        heights = np.sqrt((1 - ((rows - row) ** 2 + (columns - column) ** 2) / radius_px**2).clip(0))
        is_nearer = (heights > 0) & (distance_m - radius_m * heights < depths_m[window])
        depths_m[window][is_nearer] = distance_m - radius_m * heights[is_nearer]
        image[window][is_nearer] = SKIN_COLOR * (0.5 + 0.5 * heights[is_nearer, None])
    return cv2.GaussianBlur(image, (0, 0), 0.7)


def make_tracking(time_s):
    """Return the head's pose and the wrists' positions in `make_pose`."""
    skeleton = load_body_model().compute_skeleton(BETAS)
    rotations, joints = make_pose().compute_forward_kinematics(skeleton.joints)
    rotation, position = skeleton.compute_headset_transform(rotations, joints)
    head = Placement(position, convert_matrix_to_quaternion(rotation))
    return Tracking(time_s, head, *map(Placement, joints[WRISTS]))


def compute_tip_error_m(hand, expected):
    points, expected_points = (make_skeleton().compute_points(pose.angles, pose.pinch) for pose in (hand, expected))
    return np.linalg.norm(points - expected_points, axis=1)[FINGERTIPS].mean()
