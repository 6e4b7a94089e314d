"""The files of a room recording: a journal while it is in progress or after a crash, and .npz files afterwards."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import batched, islice
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, StringConstraints, TypeAdapter, ValidationError

from egocast.array_types import FloatArray
from egocast.body.avatar import Avatar
from egocast.errors import InputError
from egocast_cli.room_recording.journal import read_records
from egocast_cli.room_recording.voice import OpusPacket, read_ogg_opus, read_voice_stream
from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.motion import MotionSequence, MotionStream
from egocast_engines.motion.expression_resampling import ExpressionChunks, attach_expressions
from egocast_engines.motion.expression_rows import EXPRESSION_VALUE_COUNT
from egocast_engines.motion.glb_animation import RecordedParticipant
from egocast_engines.motion.glb_reader import read_avatar
from egocast_engines.motion.npz_reader import read_motion_npz
from egocast_engines.motion.sequence import CHUNK_FRAME_COUNT, POSE_VALUE_COUNT, Timeline

INFO_STREAM = "info"
"""`ParticipantInfo` as JSON. The last record is the current one."""
POSE_STREAM = "poses"
"""Rows from `flatten_pose`, as `POSE_DTYPE`."""
POSE_DTYPE = np.dtype("<f4")
EXPRESSION_STREAM = "expressions"
"""Rows from `flatten_expression`, as `EXPRESSION_DTYPE`."""
EXPRESSION_DTYPE = np.dtype("<f2")
VOICE_STREAM = "voice"
"""Records from `create_voice_record`."""
_MAX_POSE_GAP_S = 0.5
_MAX_JSON_BYTES = 16 * 2**20

type _Motions = dict[str, MotionStream]
type _Voices = dict[str, Callable[[], Iterator[OpusPacket]]]
type _FileStem = Annotated[str, StringConstraints(pattern=r"^[^/\\\x00]+$")]


class ParticipantInfo(BaseModel):
    """An entry of people.json. `place` is set only for a speaker who has no motion."""

    identity: str
    name: str
    place: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


@dataclass(frozen=True)
class RecordedMember:
    """All that was recorded of one participant. The times of all members' motions and voices start from one 0."""

    info: ParticipantInfo
    avatar_glb: bytes
    motion: MotionStream | None
    read_voice: Callable[[], Iterator[OpusPacket]] | None


class JournalManifest(BaseModel):
    """The content of journal/manifest.json."""

    format: Literal[1]
    fps: float = Field(ge=1, le=1000)


@dataclass(frozen=True)
class RecordingDirectory:
    """The directory of one recording. A participant's files share a stem."""

    path: Path

    @property
    def index_path(self) -> Path:
        """people.json, which maps each stem to its `ParticipantInfo`. It is written last."""
        return self.path / "people.json"

    @property
    def journal_path(self) -> Path:
        """The directory of the manifest and the streams."""
        return self.path / "journal"

    @property
    def manifest_path(self) -> Path:
        """The journal's `JournalManifest`. While it exists, the journal is the authoritative data."""
        return self.journal_path / "manifest.json"

    def get_motion_path(self, stem: str) -> Path:
        """Return the path of a participant's finished motion."""
        return self.path / f"{stem}.npz"

    def get_avatar_path(self, stem: str) -> Path:
        """Return the path of a participant's latest avatar."""
        return self.path / f"{stem}.glb"

    def get_voice_path(self, stem: str) -> Path:
        """Return the path of a participant's finished voice."""
        return self.path / f"{stem}.opus"

    def get_stream_path(self, stem: str, stream_name: str) -> Path:
        """Return the path of one of a participant's journal streams."""
        return self.journal_path / f"{stem}.{stream_name}"

    def list_paths(self) -> list[Path]:
        """List the files that belong to the recording, including those that a recorder has yet to write."""
        paths = [self.index_path, *self.journal_path.glob("*")]
        for stem in self._read_index():
            paths += [self.get_motion_path(stem), self.get_avatar_path(stem), self.get_voice_path(stem)]
        return paths

    def read_participants(self) -> dict[str, RecordedParticipant]:
        """Return the participants by stem, in order of appearance, with their motions on one timeline.

        Raises:
            InputError: The directory is not a recording, is damaged, or has no poses.
        """
        participants = {
            stem: RecordedParticipant(member.info.identity, member.info.name, member.avatar_glb, member.motion)
            for stem, member in self.read_members().items()
            if member.motion
        }
        if not participants:
            raise InputError(f"{self.path} contains no poses")
        return participants

    def read_members(self) -> dict[str, RecordedMember]:
        """Return those who have a motion, in order of appearance, and then those who have only a voice, by stem.

        Raises:
            InputError: The directory is not a recording, or is damaged.
        """
        index = self._read_index()
        avatar_glbs = {}
        betas = {}
        for stem in index:
            avatar = self._read_avatar(stem)
            avatar_glbs[stem] = avatar.glb
            betas[stem] = avatar.betas
        motions, voices = self._read_journal(betas) if self.manifest_path.exists() else self._read_finished_files(index)
        return {
            stem: RecordedMember(index[stem], avatar_glbs[stem], motions.get(stem), voices.get(stem))
            for stem in [*motions, *voices]
        }

    def _read_index(self) -> dict[str, ParticipantInfo]:
        if self.manifest_path.exists():
            return {
                path.stem: _parse_json(record.payload, TypeAdapter(ParticipantInfo), path)
                for path in sorted(self.journal_path.glob(f"*.{INFO_STREAM}"))
                for record in read_records(path)
            }
        if not self.index_path.exists():
            raise InputError(
                f"{self.path} is not a directory from `egocast record`: it has neither people.json nor a journal"
            )
        return _read_json(self.index_path, TypeAdapter(dict[_FileStem, ParticipantInfo]))

    def _read_avatar(self, stem: str) -> Avatar:
        """Return the participant's avatar, or the placeholder if the recorder had not downloaded one."""
        path = self.get_avatar_path(stem)
        return read_avatar(path) if path.exists() else Avatar.from_glb(get_placeholder_glb())

    def _read_finished_files(self, index: dict[str, ParticipantInfo]) -> tuple[_Motions, _Voices]:
        motions = {stem: read_motion_npz(self.get_motion_path(stem)) for stem, info in index.items() if not info.place}
        # The recorder writes identical times, but the files may have been trimmed since.
        start_s = min((motion.start_s for motion in motions.values()), default=0.0)
        voices: _Voices = {
            stem: partial(read_ogg_opus, path, start_s)
            for stem in index
            if (path := self.get_voice_path(stem)).exists()
        }
        if not motions:
            return {}, voices
        timeline = Timeline.from_time_range(
            start_s=start_s,
            end_s=max(motion.end_s for motion in motions.values()),
            fps=max(motion.fps for motion in motions.values()),
        )
        for stem, motion in motions.items():
            motions[stem] = motion.resample_on_timeline(timeline, _MAX_POSE_GAP_S + 1 / motion.fps)
        return motions, voices

    def _read_journal(self, betas: dict[str, FloatArray]) -> tuple[_Motions, _Voices]:
        fps = _read_json(self.manifest_path, TypeAdapter(JournalManifest)).fps
        pose_streams = {
            stem: motion
            for stem in betas
            if (motion := _open_pose_stream(self.get_stream_path(stem, POSE_STREAM), betas[stem], fps))
        }
        voice_start_times_s = {
            stem: record.time_s
            for stem in betas
            if (path := self.get_stream_path(stem, VOICE_STREAM)).exists()
            for record in islice(read_records(path), 1)
        }
        start_s = min([*(motion.start_s for motion in pose_streams.values()), *voice_start_times_s.values()], default=0)
        voices: _Voices = {
            stem: partial(read_voice_stream, self.get_stream_path(stem, VOICE_STREAM), start_s)
            for stem in voice_start_times_s
        }
        end_s = max((motion.end_s for motion in pose_streams.values()), default=start_s)
        timeline = Timeline(start_s, 1 + int((end_s - start_s) * fps), fps)
        motions = {}
        for stem in sorted(pose_streams, key=lambda stem: pose_streams[stem].start_s):
            motions[stem] = pose_streams[stem].resample_on_timeline(timeline, _MAX_POSE_GAP_S)
            if (path := self.get_stream_path(stem, EXPRESSION_STREAM)).exists():
                motions[stem] = attach_expressions(motions[stem], partial(_read_expression_stream, path), start_s)
        return motions, voices


def _read_expression_stream(path: Path) -> ExpressionChunks:
    for records in batched(read_records(path), CHUNK_FRAME_COUNT, strict=False):
        if any(len(record.payload) != EXPRESSION_VALUE_COUNT * EXPRESSION_DTYPE.itemsize for record in records):
            raise InputError(f"{path} has a record that is not an expression")
        values = np.frombuffer(b"".join(record.payload for record in records), EXPRESSION_DTYPE).astype(float)
        yield np.array([record.time_s for record in records]), values.reshape(len(records), -1)


def _open_pose_stream(path: Path, betas: FloatArray, fps: float) -> MotionStream | None:
    """Return the poses that `path` holds now, or None if there are none. A recorder may still be appending."""
    if not path.exists():
        return None
    pose_count = 0
    start_s = math.inf
    end_s = -math.inf
    for time_s, payload in read_records(path):
        if len(payload) != POSE_VALUE_COUNT * POSE_DTYPE.itemsize or not end_s < time_s < math.inf:
            raise InputError(f"{path}: record {pose_count} is not a pose that follows the previous one")
        pose_count += 1
        start_s = min(start_s, time_s)
        end_s = time_s

    def read_chunks() -> Iterator[MotionSequence]:
        for records in batched(islice(read_records(path), pose_count), CHUNK_FRAME_COUNT, strict=False):
            times_s = np.array([record.time_s for record in records])
            values = np.frombuffer(b"".join(record.payload for record in records), POSE_DTYPE).astype(float)
            yield MotionSequence.from_flat_poses(times_s, values.reshape(-1, POSE_VALUE_COUNT), betas, fps)

    return MotionStream(read_chunks, pose_count, start_s, end_s, betas, fps) if pose_count else None


def _read_json[Value](path: Path, adapter: TypeAdapter[Value]) -> Value:
    if path.stat().st_size > _MAX_JSON_BYTES:
        raise InputError(f"{path} is over the limit of {_MAX_JSON_BYTES // 2**20} MiB")
    return _parse_json(path.read_bytes(), adapter, path)


def _parse_json[Value](content: bytes, adapter: TypeAdapter[Value], path: Path) -> Value:
    try:
        return adapter.validate_python(json.loads(content))
    except ValidationError as error:
        detail = error.errors()[0]
        location = ".".join(map(str, detail["loc"])) or "the document"
        raise InputError(f"{path}: {location!r} is invalid: {detail['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
