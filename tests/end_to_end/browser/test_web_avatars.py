"""Generated avatars in three.js: `ThreeAvatar`, `AvatarAnimator`, `Crowd`, and three-vrm as an independent reader."""

import math
import time

import numpy as np
import pytest

from egocast import Expression, Headset, Rig
from egocast_engines.avatar import get_placeholder_glb
from support.golden_files import GOLDEN_DIRECTORY
from support.hands import FIST
from support.media import create_sine_generator
from support.waiting import wait_until
from support.web_sdk import join_room, load_glb, open_sdk_page

DEFINE_HELPERS = """() => {
  window.getTip = (name) => {
    const bone = avatar.getObjectByName(name);
    return bone.localToWorld(new THREE.Vector3(...bone.userData.tip));
  };
  window.getWeight = (name) => {
    const face = avatar.getObjectByName("face");
    return face.morphTargetInfluences[face.morphTargetDictionary[name]];
  };
}"""


def read_release_glb():
    """Return the GLB inside the largest avatar record that the release stored."""
    record = max((path.read_bytes() for path in GOLDEN_DIRECTORY.glob("data/avatars/*.avatar")), key=len)
    start = record.index(b"glTF")
    return record[start : start + int.from_bytes(record[start + 8 : start + 12], "little")]


@pytest.fixture
async def avatar_page(page, server):
    await open_sdk_page(page, server)
    await load_glb(page, get_placeholder_glb())
    await page.evaluate(DEFINE_HELPERS)
    return page


async def test_release_avatar_moves_and_ignores_hands_and_face(page, server):
    await open_sdk_page(page, server)
    await load_glb(page, read_release_glb())
    script = """() => {
      const expression = { leftHand: sdk.handFromController(1, 1), face: sdk.faceFromArkit({ jawOpen: 1 }) };
      const input = { timeS: 0, place: [5, 0, 0, 0], expression, gazeTarget: new THREE.Vector3(), visemes: [1] };
      new sdk.AvatarAnimator(avatar).update(input);
      avatar.updateMatrixWorld();
      const { min, max } = new THREE.Box3().setFromObject(avatar.meshes[0], true);
      return [min.x, max.x];
    }"""
    assert await page.evaluate(script) == pytest.approx([4.7, 5.3], abs=0.15)


@pytest.mark.parametrize("side", ["left", "right"])
async def test_set_hand_closes_a_pinch(avatar_page, side):
    script = """(side) => {
      const measureGapM = () => getTip(`${side}ThumbDistal`).distanceTo(getTip(`${side}IndexDistal`));
      const relaxedGapM = measureGapM();
      avatar.setHand(side, { ...sdk.handFromController(0.45, 0.15), pinch: [1, 0, 0, 0] });
      const pinchGapM = measureGapM();
      avatar.setHand(side, undefined);
      return [relaxedGapM, pinchGapM, measureGapM()];
    }"""
    relaxed_gap_m, pinch_gap_m, released_gap_m = await avatar_page.evaluate(script, side)
    assert pinch_gap_m < 0.003
    assert relaxed_gap_m > 0.02
    assert released_gap_m == pytest.approx(relaxed_gap_m)


async def test_tracked_face_and_gaze_override_generated_ones(avatar_page):
    script = """() => {
      const animator = new sdk.AvatarAnimator(avatar);
      const tracked = { face: sdk.faceFromArkit({ mouthPucker: 0.5 }), gaze: [0.3, 0] };
      return [undefined, tracked].map((expression, timeS) => {
        animator.update({ timeS, expression, visemes: [0.75], gazeTarget: new THREE.Vector3(0, 1.6, -9) });
        return [getWeight("viseme_aa"), getWeight("mouthPucker"), avatar.getObjectByName("leftEye").rotation.y];
      });
    }"""
    generated, tracked = await avatar_page.evaluate(script)
    assert generated == pytest.approx([0.75, 0, 0])
    assert tracked == pytest.approx([0, 0.5, 0.3])


async def test_first_person_moves_only_the_head_to_the_third_person_layer(avatar_page):
    script = """() => [true, false].map((isFirstPerson) => {
      avatar.firstPerson = isFirstPerson;
      const defaultLayers = new THREE.Layers();
      const meshes = [avatar.meshes[0], ...avatar.attachments].filter(({ layers }) => layers.test(defaultLayers));
      return meshes.map(({ name }) => name).sort();
    })"""
    first_person_names, third_person_names = await avatar_page.evaluate(script)
    assert first_person_names == ["body", "hands"]
    assert third_person_names == ["body", "face", "hair", "hands"]


async def test_crowd_turns_a_listener_s_eyes_toward_the_speaker(page, server):
    await server.connect_headset("silent", Rig())
    speaker = await server.connect_client(Headset, "speaker", Rig(), voice=True)
    await server.connect_headset("bystander", Rig())
    await join_room(page, server, server.create_token("viewer"))
    await wait_until(lambda: page.evaluate("getAvatar('silent')?.visible && getAvatar('speaker')?.visible"))
    script = """() => {
      const [eyes, target] = ["silent", "speaker"].map((name) => getAvatar(name).getEyePosition(new THREE.Vector3()));
      const direction = getAvatar("silent").getObjectByName("leftEye").getWorldDirection(new THREE.Vector3());
      return room.participants.get("speaker").speaking ? direction.angleTo(target.sub(eyes)) : Math.PI;
    }"""
    generate_audio = create_sine_generator(300)

    async def is_looking_at_speaker():
        return await page.evaluate(script) < math.radians(3)

    await wait_until(is_looking_at_speaker, lambda: speaker.send_audio(generate_audio()))


async def test_crowd_animates_the_fingers_of_a_distant_avatar(page, server):
    headset = await server.connect_headset("distant", Rig())
    await join_room(page, server, server.create_token("viewer"))
    await page.evaluate("crowd.viewpoint = new THREE.Object3D(); crowd.viewpoint.position.z = 20")
    script = "getAvatar('distant')?.getObjectByName('leftIndexProximal').quaternion.w < 0.95"
    await wait_until(lambda: page.evaluate(script), lambda: headset.send_expression(Expression(time.monotonic(), FIST)))
    assert not await page.evaluate("getAvatar('distant').getObjectByName('hands').castShadow")


async def test_three_vrm_drives_expressions_and_look_at(avatar_page):
    script = """async () => {
      const loader = new GLTFLoader().register((parser) => new vrm.VRMLoaderPlugin(parser));
      const model = (await loader.parseAsync(glb, "")).userData.vrm;
      const face = model.scene.getObjectByName("face");
      const getVertices = () => Array.from({ length: face.geometry.attributes.position.count }, (_, index) =>
        face.getVertexPosition(index, new THREE.Vector3()),
      );
      model.scene.updateMatrixWorld();
      const restVertices = getVertices();
      const presetNames = ["aa", "ih", "ou", "ee", "oh", "blink", "happy", "angry", "sad", "surprised"];
      const displacementsM = presetNames.map((name) => {
        model.expressionManager.resetValues();
        model.expressionManager.setValue(name, 1);
        model.update(0);
        return Math.max(...getVertices().map((vertex, index) => vertex.distanceTo(restVertices[index])));
      });
      const eye = model.humanoid.getRawBoneNode("leftEye");
      const eyeDirections = [[1, 0, 2], [-1, 0, 2], [0, 1, 2], [0, -1, 2]].map((offset) => {
        model.lookAt.lookAt(eye.getWorldPosition(new THREE.Vector3()).add(new THREE.Vector3(...offset)));
        model.update(0);
        return eye.getWorldDirection(new THREE.Vector3()).toArray();
      });
      return [displacementsM, eyeDirections];
    }"""
    displacements_m, eye_directions = await avatar_page.evaluate(script)
    assert min(displacements_m) > 0.002
    expected_directions = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    assert (np.array(eye_directions)[:, :2] * expected_directions).sum(1).min() > 0.05
