"""The meeting page in VR, on a Quest 3 that IWER emulates."""

import math

import numpy as np

from egocast import Rig, Room
from egocast.body.skeleton import WRISTS
from egocast.rotations import convert_rotvec_to_matrix
from support.browser import open_viewer, wait_for_expression, wait_for_text
from support.paths import WEB_DIRECTORY
from support.waiting import wait_until

# IWER marks every controller pose as emulated, and the SDK does not send such a pose.
INSTALL_EMULATOR_SCRIPT = """
Object.defineProperty(IWER.XRPose.prototype, "emulatedPosition", { get: () => false });
window.device = new IWER.XRDevice(IWER.metaQuest3);
device.installRuntime({ forceInstall: true });
"""
HEAD_POSITION = (0.5, 1.6, 0)
CONTROLLER_POSITIONS = [(0.2, 1.7, -0.3), (0.75, 1.0, -0.1)]
MOVE_DEVICE_SCRIPT = """([head, left, right]) => {
  device.position.set(...head);
  device.controllers.left.position.set(...left);
  device.controllers.right.position.set(...right);
}"""
GET_EYE_AND_HEAD_POSITIONS_SCRIPT = """[viewer.stage.camera, viewer.crowd.avatars.get(viewer.room.me)?.head]
  .map((object) => object?.getWorldPosition(object.position.clone()).toArray())"""
# The first count is that of a default camera, and the second that of a camera with the third-person layer.
COUNT_TRIANGLES_BY_LAYER_SCRIPT = """() => {
  const { renderer } = viewer.stage;
  const camera = new viewer.stage.camera.constructor();
  const avatar = viewer.crowd.avatars.get(viewer.room.me);
  avatar.lod.getWorldPosition(camera.position).z += 3;
  renderer.xr.enabled = false;
  const triangleCounts = [0, 10].map((layer) => {
    camera.layers.enable(layer);
    renderer.render(avatar, camera);
    return renderer.info.render.triangles;
  });
  renderer.xr.enabled = true;
  return triangleCounts;
}"""
# The controller is 1 m above the floor, and points forward and 45° down.
AIM_AT_FLOOR_SCRIPT = """() => {
  device.controllers.right.quaternion.set(-Math.sin(Math.PI / 8), 0, 0, Math.cos(Math.PI / 8));
  device.controllers.right.updateButtonValue("trigger", 1);
}"""
TELEPORT_DESTINATION = (0.75, 0, -1.1)


async def test_vr_user_has_tracked_body_teleports_and_sees_recording_notice(page, server, tracker_inputs):
    observer = await server.connect_headset("observer", Rig())
    emulator_source = (WEB_DIRECTORY / "node_modules/iwer/build/iwer.min.js").read_text()
    await page.add_init_script(f"{emulator_source};{INSTALL_EMULATOR_SCRIPT}")
    await open_viewer(page, server, server.create_token("quest"))
    await page.click("#vr")

    def find_tracked_participant():
        participant = observer.participants.get("quest")
        return participant if participant and participant.avatar and participant.poses.latest else None

    participant = await wait_until(find_tracked_participant)
    assert participant.member.seat == 1

    def are_wrists_at_controllers():
        local_pose = participant.place.compute_inverse().transform_pose(participant.poses.latest)
        wrists = participant.avatar.compute_posed_joints(local_pose)[WRISTS]
        return np.linalg.norm(wrists - CONTROLLER_POSITIONS, axis=1).max() < 0.2

    await page.evaluate(MOVE_DEVICE_SCRIPT, [HEAD_POSITION, *CONTROLLER_POSITIONS])
    await wait_until(are_wrists_at_controllers)

    async def get_eye_position_within_head():
        eye_position, head_position = await page.evaluate(GET_EYE_AND_HEAD_POSITIONS_SCRIPT)
        return eye_position if head_position and math.dist(eye_position, head_position) < 0.25 else None

    assert math.dist(await wait_until(get_eye_position_within_head), HEAD_POSITION) > 1
    first_person_count, third_person_count = await page.evaluate(COUNT_TRIANGLES_BY_LAYER_SCRIPT)
    assert 0.3 * third_person_count < first_person_count < 0.95 * third_person_count

    seat = participant.place
    await page.evaluate(AIM_AT_FLOOR_SCRIPT)
    await wait_for_expression(page, "Boolean(viewer.stage.origin.getObjectByProperty('isLine', true))")
    await page.evaluate("device.controllers.right.updateButtonValue('trigger', 0)")
    await wait_until(lambda: participant.place != seat)
    local_offset_m = np.subtract(TELEPORT_DESTINATION, HEAD_POSITION) * (1, 0, 1)
    *_, yaw_rad = seat
    expected_offset_m = convert_rotvec_to_matrix(np.array([0, yaw_rad, 0])) @ local_offset_m
    np.testing.assert_allclose(np.subtract(participant.place[:3], seat[:3]), expected_offset_m, atol=0.05)

    def get_raised_right_wrist():
        tracking = tracker_inputs[-1].tracking
        wrist = tracking and tracking.right_wrist
        return wrist if wrist and wrist.position[1] > 1.6 else None

    hand_position = (0.8, 1.8, -0.2)
    await page.evaluate(f"device.primaryInputMode = 'hand'; void device.hands.right.position.set{hand_position}")
    wrist = await wait_until(get_raised_right_wrist)
    assert wrist.rotation[:, 0] @ (wrist.position - hand_position) > 0  # The right hand's fingers point along its -X.

    await server.connect_client(Room, "recorder", recording=True)
    await wait_for_expression(page, "viewer.stage.camera.getObjectByName('notice').visible")

    await page.evaluate("viewer.stage.renderer.xr.getSession().end()")
    await wait_until(lambda: getattr(observer.participants.get("quest"), "role", None) == "viewer")
    await wait_for_text(page, "#vr", "Enter VR")
