"""Writes a room's poses, expressions and voices to a journal, and converts the journal to finished files at the end."""

import asyncio
import json
import math
import os
import re
import shlex
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from egocast import Expression, Participant, Pose
from egocast.atomic_write import write_atomically
from egocast.errors import EgocastError, InputError
from egocast.webrtc.encoded_audio import VoicePacket
from egocast_cli.room_recording.directory import (
    EXPRESSION_DTYPE,
    EXPRESSION_STREAM,
    INFO_STREAM,
    POSE_DTYPE,
    POSE_STREAM,
    VOICE_STREAM,
    JournalManifest,
    RecordingDirectory,
)
from egocast_cli.room_recording.journal import Record, append_record
from egocast_cli.room_recording.recording_room import RecordingRoom
from egocast_cli.room_recording.voice import create_voice_record, write_ogg_opus
from egocast_engines.motion.expression_rows import flatten_expression
from egocast_engines.motion.npz_writer import write_motion_npz
from egocast_engines.motion.sequence import flatten_pose

_SYNC_INTERVAL_S = 0.5
_MAX_STEM_LENGTH = 48
_WINDOWS_RESERVED_NAME_PATTERN = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def choose_file_stem(identity: str, used_stems: Collection[str]) -> str:
    """Return a file name for `identity` that is valid on any file system and not in `used_stems`, ignoring case."""
    base = re.sub(r"[^A-Za-z0-9_-]+", "_", identity)[:_MAX_STEM_LENGTH].strip("_-") or "person"
    lowercase_stems = {stem.lower() for stem in used_stems}
    candidates = chain([base], (f"{base}-{number}" for number in count(2)))
    return next(
        stem
        for stem in candidates
        if stem.lower() not in lowercase_stems and not _WINDOWS_RESERVED_NAME_PATTERN.fullmatch(stem)
    )


@dataclass
class _ParticipantState:
    stem: str
    info: dict[str, object] | None = None
    last_time_s: float = -math.inf
    last_expression_time_s: float = -math.inf
    avatar_hash: str | None = None


@dataclass
class _PendingWrites:
    """The work for the next synchronization. Avatars are by destination path."""

    unsynced_paths: set[Path] = field(default_factory=set)
    avatar_glbs: dict[Path, bytes] = field(default_factory=dict)


class RoomRecorder:
    """Records into the directory `path`. A participant who leaves and returns has one motion.

    Appending a pose reaches only the page cache, so it runs on the event loop. Synchronizing to disk and writing
    avatars run on a worker thread. The first failed write ends the recording, and the journal is kept.

    Raises:
        InputError: `path` is not a new or empty directory, or another recorder is using it.
    """

    def __init__(self, path: Path, fps: float) -> None:
        self._directory = RecordingDirectory(path)
        self._states: dict[str, _ParticipantState] = {}
        self._pending = _PendingWrites()
        self._sync_executor = ThreadPoolExecutor(max_workers=1)
        self._write_error: OSError | None = None
        self._create_journal(fps)

    async def record_room(self, room: RecordingRoom, duration_s: float | None) -> None:
        """Record `room` until it closes, `duration_s` elapses or a write fails. Call `save_files` afterwards."""
        room.on_pose(lambda participant, update: self.add_pose(participant, update.pose))
        room.on_expression(self.add_expression)
        room.on_voice_packet(self.add_voice_packet)
        room.on_avatar(self._queue_avatar)
        room.on_leave(lambda participant: self._end_expression(participant, room.clock()))
        for participant in room.participants.values():
            if expression := participant.expressions.latest:
                self.add_expression(participant, expression)
        with suppress(TimeoutError):
            async with asyncio.timeout(duration_s):
                while not room.closed and not self._write_error:
                    await asyncio.sleep(_SYNC_INTERVAL_S)
                    # A canceled batch would lose its avatars, so it is shielded.
                    await asyncio.shield(asyncio.wrap_future(self._submit_pending_writes()))
        if room.closed:
            await room.wait_closed()

    def add_pose(self, participant: Participant, pose: Pose) -> None:
        """Append `pose` to the journal, unless it is not newer than the participant's previous pose."""
        state = self._update_participant(participant, pose.time_s)
        if pose.time_s > state.last_time_s:
            state.last_time_s = pose.time_s
            payload = flatten_pose(pose).astype(POSE_DTYPE).tobytes()
            self._append_record(state, POSE_STREAM, Record(pose.time_s, payload))

    def add_expression(self, participant: Participant, expression: Expression) -> None:
        """Append `expression` to the journal, unless it is not newer than the participant's previous one."""
        state = self._update_participant(participant, expression.time_s)
        is_first = math.isinf(state.last_expression_time_s)
        if expression.time_s > state.last_expression_time_s and not (is_first and expression.is_empty):
            state.last_expression_time_s = expression.time_s
            payload = flatten_expression(expression).astype(EXPRESSION_DTYPE).tobytes()
            self._append_record(state, EXPRESSION_STREAM, Record(expression.time_s, payload))

    def add_voice_packet(self, participant: Participant, packet: VoicePacket, sent_s: float) -> None:
        """Append `packet`, which `participant` sent at `sent_s`, to the journal."""
        state = self._update_participant(participant, sent_s)
        self._append_record(state, VOICE_STREAM, create_voice_record(packet, sent_s))

    def save_files(self) -> list[Path]:
        """Replace the journal with each participant's files and people.json, and return the .npz and .opus paths.

        Raises:
            EgocastError: A write failed, now or during the recording. The journal is kept.
        """
        self._submit_pending_writes()
        self._sync_executor.shutdown()
        saved_paths = []
        if not self._write_error:
            with self._capture_write_error():
                saved_paths = self._convert_journal() if self._states else []
                # Readers prefer the journal while its manifest exists, so they never see it partly deleted.
                self._directory.manifest_path.unlink()
                shutil.rmtree(self._directory.journal_path)
        if self._write_error:
            path = self._directory.path
            raise EgocastError(
                f"cannot write to {path}: {self._write_error.strerror}; the motion recorded so far is kept, and "
                f"`egocast export {shlex.quote(str(path))} -o meeting.glb` reads it"
            )
        return saved_paths

    def _update_participant(self, participant: Participant, time_s: float) -> _ParticipantState:
        """Return the participant's state, after recording any change of their name, place or avatar."""
        if participant.identity not in self._states:
            used_stems = [state.stem for state in self._states.values()]
            self._states[participant.identity] = _ParticipantState(choose_file_stem(participant.identity, used_stems))
        state = self._states[participant.identity]
        info: dict[str, object] = {
            "identity": participant.identity,
            "name": participant.name,
            "place": participant.place,
        }
        if info != state.info:
            state.info = info
            self._append_record(state, INFO_STREAM, Record(time_s, json.dumps(info).encode()))
        self._queue_avatar(participant)
        return state

    def _end_expression(self, participant: Participant, time_s: float) -> None:
        """Record that nothing is tracked, so that the last expression does not hold when the participant returns."""
        if participant.expressions.latest:
            self.add_expression(participant, Expression(time_s))

    def _create_journal(self, fps: float) -> None:
        """Claim the directory. `mkdir` is atomic, so only one of several concurrent recorders succeeds."""
        path = self._directory.path
        journal_path = self._directory.journal_path
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is not a directory; choose a new or empty directory")
        path.mkdir(parents=True, exist_ok=True)
        try:
            journal_path.mkdir()
        except FileExistsError:
            raise InputError(
                f"{path} contains the journal of a running or interrupted recorder; choose a new or empty directory"
            ) from None
        try:
            if any(entry != journal_path for entry in path.iterdir()):
                raise InputError(f"{path} is not empty; choose a new or empty directory")
            with write_atomically(self._directory.manifest_path) as manifest_path:
                manifest_path.write_text(JournalManifest(format=1, fps=fps).model_dump_json() + "\n")
        except InputError, OSError:
            shutil.rmtree(journal_path)
            raise
        self._pending.unsynced_paths.add(path)

    @contextmanager
    def _capture_write_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._write_error = self._write_error or error

    def _append_record(self, state: _ParticipantState, stream_name: str, record: Record) -> None:
        if self._write_error:
            return  # A record that follows a partial one would be unreadable.
        path = self._directory.get_stream_path(state.stem, stream_name)
        with self._capture_write_error():
            append_record(path, record)
            self._pending.unsynced_paths |= {path, path.parent}

    def _queue_avatar(self, participant: Participant) -> None:
        state = self._states.get(participant.identity)
        if state and participant.avatar and participant.avatar_hash != state.avatar_hash:
            state.avatar_hash = participant.avatar_hash
            self._pending.avatar_glbs[self._directory.get_avatar_path(state.stem)] = participant.avatar.glb

    def _submit_pending_writes(self) -> Future[None]:
        pending = self._pending
        self._pending = _PendingWrites()
        return self._sync_executor.submit(self._sync_files, pending)

    def _sync_files(self, pending: _PendingWrites) -> None:
        with self._capture_write_error():
            for path in pending.unsynced_paths:
                descriptor = os.open(path, os.O_RDONLY)
                try:
                    os.fsync(descriptor)
                finally:
                    os.close(descriptor)
            for path, glb in pending.avatar_glbs.items():
                with write_atomically(path) as temporary_path:
                    temporary_path.write_bytes(glb)

    def _convert_journal(self) -> list[Path]:
        directory = self._directory
        index = {}
        saved_paths = []
        for stem, member in directory.read_members().items():
            if member.motion:
                with write_atomically(directory.get_motion_path(stem)) as path:
                    write_motion_npz(path, member.motion)
                saved_paths.append(directory.get_motion_path(stem))
            if member.read_voice:
                with write_atomically(directory.get_voice_path(stem)) as path:
                    write_ogg_opus(path, member.read_voice())
                saved_paths.append(directory.get_voice_path(stem))
            if not directory.get_avatar_path(stem).exists():
                with write_atomically(directory.get_avatar_path(stem)) as path:
                    path.write_bytes(member.avatar_glb)
            index[stem] = member.info.model_dump(exclude={"place"} if member.motion else None)
        with write_atomically(directory.index_path) as path:
            path.write_text(json.dumps(index, indent=2) + "\n")
        return saved_paths
