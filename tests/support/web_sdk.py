"""An empty page that exposes the TypeScript SDK, three.js and three-vrm as the globals `sdk`, `THREE` and `vrm`."""

import base64
import functools
import subprocess

from support.paths import WEB_DIRECTORY
from support.waiting import DEFAULT_TIMEOUT_S

_ENTRY_POINT = """
import * as vrm from "@pixiv/three-vrm";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import * as core from "./src/index.ts";
import * as threeSdk from "./src/three/index.ts";

const decodeBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
Object.assign(window, { sdk: { ...core, ...threeSdk }, THREE, GLTFLoader, vrm, decodeBase64 });
"""
# The scene is updated in each frame but not rendered, because rendering on the CPU would limit the frame rate.
_JOIN_ROOM = """async ([url, token, latencyHint, options]) => {
  THREE.AudioContext.setContext(new AudioContext({ latencyHint }));
  window.room = new sdk.Room(url, token, options);
  window.crowd = new sdk.Crowd(room);
  crowd.firstPerson = false;
  window.listener = new THREE.AudioListener();
  window.voices = new sdk.SpatialVoices(crowd, listener);
  window.getAvatar = (identity) => crowd.avatars.get(room.participants.get(identity));
  window.events = [];
  for (const name of ["mutedByHost", "removed", "microphoneEnded", "close"]) {
    room.on(name, (value) => events.push([name, value?.code ?? value ?? null]));
  }
  const scene = new THREE.Scene().add(crowd, listener);
  const updateScene = () => {
    crowd.update(sdk.nowS());
    voices.update();
    scene.updateMatrixWorld();
    window.onFrame?.();
    requestAnimationFrame(updateScene);
  };
  requestAnimationFrame(updateScene);
  await listener.context.resume();
  await room.connect();
}"""


@functools.cache
def _bundle_sdk():
    command = [WEB_DIRECTORY / "node_modules/.bin/esbuild", "--bundle", "--format=iife", "--target=es2024"]
    return subprocess.run(
        command, input=_ENTRY_POINT, cwd=WEB_DIRECTORY, capture_output=True, text=True, check=True
    ).stdout


async def open_sdk_page(page, server):
    """Load the SDK into a document on the server's origin, and click it so that it may play audio."""
    await page.goto(f"{server.url}/healthz")
    await page.evaluate(_bundle_sdk())
    await page.mouse.click(1, 1)


async def join_room(page, server, token, latency_hint="interactive", **options):
    """Open the page, and create the globals `room`, `crowd`, `listener`, `voices`, `events` and `getAvatar`."""
    await open_sdk_page(page, server)
    default_options = {"voice": True, "timeoutS": DEFAULT_TIMEOUT_S, "silenceS": DEFAULT_TIMEOUT_S}
    await page.evaluate(_JOIN_ROOM, [server.url, token, latency_hint, default_options | options])


async def load_glb(page, glb):
    """Assign the file to the global `glb`, and its `ThreeAvatar` to `avatar`."""
    script = "async (text) => { window.glb = decodeBase64(text); window.avatar = await sdk.ThreeAvatar.fromGlb(glb); }"
    await page.evaluate(script, base64.b64encode(glb).decode())
