"""Writes avatars and their motion as a GLB file with one animation, named `motion`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from egocast.body.glb import ACCESSOR_TYPES, CHUNK_HEADER, FILE_HEADER, Glb
from egocast.body.skeleton import PELVIS
from egocast.errors import InputError
from egocast_engines.motion.glb_channels import AvatarChannels, Channel
from egocast_engines.motion.glb_merging import append_avatar, create_empty_scene
from egocast_engines.motion.sequence import MAX_FRAME_COUNT, MotionStream, Timeline

_MAX_FILE_BYTES = 2**32 - 1
_FLOAT_COMPONENT_TYPE = 5126
_KEYFRAME_DTYPE = np.dtype("<f4")
_MIN_HIDDEN_DURATION_S = 2.0


@dataclass(frozen=True)
class RecordedParticipant:
    """One participant of a room recording. All participants' motions have the same uniform times, from 0."""

    identity: str
    name: str
    avatar_glb: bytes
    motion: MotionStream


def write_animated_glb(path: Path, motion: MotionStream, avatar_glb: bytes) -> None:
    """Write the avatar `avatar_glb` to `path`, with `motion` as its only animation, starting at time 0."""
    glb = Glb.from_bytes(avatar_glb)
    _AnimationWriter(glb).write_file(path, [AvatarChannels(glb.document, motion.resample_uniformly())])


def write_room_glb(path: Path, participants: Sequence[RecordedParticipant]) -> None:
    """Write one scene with all `participants` to `path`. Each is hidden while absent, since seats are reused."""
    scene = create_empty_scene()
    writer = _AnimationWriter(scene)
    avatars = []
    for participant in participants:
        extras = {"identity": participant.identity, "name": participant.name}
        document = Glb.from_bytes(participant.avatar_glb).document
        avatars.append(AvatarChannels(document, participant.motion, len(scene.document.get("nodes", []))))
        joint_nodes = append_avatar(scene, participant.avatar_glb, participant.identity, extras)
        visibility = _compute_visibility_keyframes(participant.motion)
        if visibility != {0: True}:
            writer.add_visibility_channel(joint_nodes[PELVIS], visibility)
    writer.write_file(path, avatars)


def _compute_visibility_keyframes(motion: MotionStream) -> dict[float, bool]:
    """Return the visibility from each time at which it changes. A long interval with a confidence of 0 is hidden."""
    is_present = np.concatenate([chunk.confidence > 0 for chunk in motion.read_chunks()])
    keyframes = {0.0: True}
    if not is_present.any():
        return keyframes
    transitions = np.flatnonzero(np.diff(is_present, prepend=True, append=True))
    for start_index, end_index in transitions.reshape(-1, 2).tolist():
        if end_index - start_index >= _MIN_HIDDEN_DURATION_S * motion.fps:
            keyframes[start_index / motion.fps] = False
            if end_index < motion.frame_count:
                keyframes[end_index / motion.fps] = True
    return keyframes


class _AnimationWriter:
    """Appends an animation to `glb`. Per-frame data goes directly to the file, after the existing binary data."""

    def __init__(self, glb: Glb) -> None:
        self._glb = glb
        self._animation: dict[str, Any] = {"name": "motion", "samplers": [], "channels": []}
        self._reserved_byte_count = 0
        glb.document["animations"] = [self._animation]

    def add_visibility_channel(self, node: int, visibility: dict[float, bool]) -> None:
        """Switch the scale of `node` between 0 and 1, which hides its descendants without a glTF extension."""
        times = self._glb.add_accessor(np.array(list(visibility)))
        scales = self._glb.add_accessor(np.outer(list(visibility.values()), np.ones(3)))
        self._add_channel(node, "scale", {"input": times, "output": scales, "interpolation": "STEP"})

    def write_file(self, path: Path, avatars: Sequence[AvatarChannels]) -> None:
        """Write the file. The motions of all `avatars` have the same times."""
        first_motion = avatars[0].motion
        timeline = Timeline(0, first_motion.frame_count, first_motion.fps)
        if timeline.frame_count > MAX_FRAME_COUNT:
            raise InputError(f"the motion has {timeline.frame_count:,} frames; the limit is {MAX_FRAME_COUNT:,}")
        end_s = float(np.float32(first_motion.end_s))
        times = self._reserve_accessor(timeline.frame_count, 1, min=[0], max=[end_s])
        accessors = [
            [self._reserve_channel(channel, times, timeline.frame_count) for channel in avatar.channels]
            for avatar in avatars
        ]
        header = self._encode_header()

        with open(path, "wb") as file:
            file.write(header)
            file.write(self._glb.binary)
            for offsets_s in timeline.iterate_offsets_s(0, timeline.frame_count):
                file.write(offsets_s.astype(_KEYFRAME_DTYPE).tobytes())
            for avatar_accessors, avatar in zip(accessors, avatars, strict=True):
                positions = [len(header) + self._get_byte_offset(accessor) for accessor in avatar_accessors]
                _write_channels(file, positions, avatar)

    def _add_channel(self, node: int, property_name: str, sampler: dict[str, Any]) -> None:
        target = {"node": node, "path": property_name}
        self._animation["channels"].append({"sampler": len(self._animation["samplers"]), "target": target})
        self._animation["samplers"].append(sampler)

    def _reserve_channel(self, channel: Channel, times: int, frame_count: int) -> int:
        """Add `channel`, with the input accessor `times`, and return its output accessor."""
        if channel.property_name == "weights":
            output = self._reserve_accessor(frame_count * channel.value_count, 1)
        else:
            output = self._reserve_accessor(frame_count, channel.value_count)
        self._add_channel(channel.node, channel.property_name, {"input": times, "output": output})
        return output

    def _reserve_accessor(self, element_count: int, component_count: int, **properties: list[float]) -> int:
        byte_count = element_count * component_count * _KEYFRAME_DTYPE.itemsize
        view = {"buffer": 0, "byteOffset": len(self._glb.binary) + self._reserved_byte_count, "byteLength": byte_count}
        self._reserved_byte_count += byte_count
        accessor = {
            "bufferView": self._glb.append_item("bufferViews", view),
            "componentType": _FLOAT_COMPONENT_TYPE,
            "count": element_count,
            "type": ACCESSOR_TYPES[component_count],
        }
        return self._glb.append_item("accessors", accessor | properties)

    def _get_byte_offset(self, accessor: int) -> int:
        view = self._glb.document["accessors"][accessor]["bufferView"]
        return int(self._glb.document["bufferViews"][view]["byteOffset"])

    def _encode_header(self) -> bytes:
        """Return the bytes that precede the binary data. `Glb.to_bytes` would need all of that data in memory."""
        binary_byte_count = len(self._glb.binary) + self._reserved_byte_count
        document = self._glb.document | {"buffers": [{"byteLength": binary_byte_count}]}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        file_byte_count = FILE_HEADER.size + 2 * CHUNK_HEADER.size + len(text) + binary_byte_count
        if file_byte_count > _MAX_FILE_BYTES:
            raise InputError(
                f"the animation needs {file_byte_count / 2**30:.1f} GiB, and the limit of the GLB format is 4 GiB; "
                "export each participant separately with --participant"
            )
        return b"".join(
            [
                FILE_HEADER.pack(b"glTF", 2, file_byte_count),
                CHUNK_HEADER.pack(len(text), b"JSON"),
                text,
                CHUNK_HEADER.pack(binary_byte_count, b"BIN\0"),
            ]
        )


def _write_channels(file: IO[bytes], positions: list[int], avatar: AvatarChannels) -> None:
    """Write each channel of `avatar` contiguously, starting at its byte offset in `positions`."""
    for channel_values in avatar.compute_values():
        for channel, values in enumerate(channel_values):
            file.seek(positions[channel])
            positions[channel] += file.write(values.astype(_KEYFRAME_DTYPE).tobytes())
