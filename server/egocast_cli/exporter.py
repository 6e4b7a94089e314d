"""Selects the inputs and the writer for `export`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from egocast.atomic_write import write_atomically
from egocast.body.avatar import Avatar
from egocast.errors import InputError
from egocast_cli.output_validation import validate_output_files
from egocast_cli.room_recording.directory import RecordingDirectory
from egocast_engines.avatar import build_default_avatar_glb
from egocast_engines.motion import MotionStream
from egocast_engines.motion.bvh_writer import write_bvh
from egocast_engines.motion.glb_animation import RecordedParticipant, write_animated_glb, write_room_glb
from egocast_engines.motion.glb_reader import read_avatar
from egocast_engines.motion.npz_reader import read_motion_npz
from egocast_engines.motion.npz_writer import write_motion_npz
from egocast_engines.smpl import SmplTransfer, load_smpl_model


@dataclass(frozen=True)
class ExportOptions:
    """The options of `egocast export`. None stands for an omitted option."""

    output_path: Path
    participant_identity: str | None
    avatar_path: Path | None
    smpl_path: Path | None
    gender: str | None

    @property
    def output_suffix(self) -> str:
        """The lowercase suffix, which selects the output format."""
        return self.output_path.suffix.lower()

    def validate_output(self, suffixes: Sequence[str], source_paths: Iterable[Path]) -> None:
        """Check that the output has one of `suffixes`, and is neither in `source_paths` nor another input."""
        validate_output_files([(self.output_path, suffixes)], [*source_paths, self.avatar_path, self.smpl_path])


def export_source(source: Path, options: ExportOptions) -> None:
    """Export `source`: a room recording, a motion file or, if there is an SMPL model, an avatar."""
    if source.is_dir():
        _export_directory(RecordingDirectory(source), options)
    elif options.smpl_path and source.suffix.lower() in (".glb", ".vrm"):
        options.validate_output([".glb"], [source])
        avatar = read_avatar(source)
        transfer = SmplTransfer(load_smpl_model(options.smpl_path, options.gender), avatar.betas)
        with write_atomically(options.output_path) as path:
            path.write_bytes(transfer.convert_avatar(avatar))
    else:
        _export_motion_file(source, options)


def _export_motion_file(source: Path, options: ExportOptions) -> None:
    adjacent_avatar_path = source.with_suffix(".glb")
    has_adjacent_avatar = not options.avatar_path and adjacent_avatar_path.exists()
    suffixes = [".npz", ".glb"] if options.smpl_path else [".bvh", ".glb"]
    options.validate_output(suffixes, [source, adjacent_avatar_path] if has_adjacent_avatar else [source])
    motion = read_motion_npz(source)

    def load_avatar() -> Avatar:
        if has_adjacent_avatar:
            return read_avatar(adjacent_avatar_path)
        return Avatar.from_glb(build_default_avatar_glb(motion.betas))

    _export_motion(motion, load_avatar, options)


def _export_directory(directory: RecordingDirectory, options: ExportOptions) -> None:
    identity = options.participant_identity
    if identity is None and (options.smpl_path or options.avatar_path or options.output_suffix in (".bvh", ".npz")):
        raise InputError("--smpl, --avatar, and .bvh and .npz outputs apply to one body; select it with --participant")
    if identity is None:
        options.validate_output([".glb"], directory.list_paths())
        with write_atomically(options.output_path) as path:
            write_room_glb(path, list(directory.read_participants().values()))
    else:
        suffixes = [".npz", ".glb"] if options.smpl_path else [".bvh", ".glb", ".npz"]
        options.validate_output(suffixes, directory.list_paths())
        participant = _find_participant(directory, identity)
        _export_motion(participant.motion, lambda: Avatar.from_glb(participant.avatar_glb), options)


def _find_participant(directory: RecordingDirectory, identity: str) -> RecordedParticipant:
    participants = {participant.identity: participant for participant in directory.read_participants().values()}
    if identity not in participants:
        identities = ", ".join(map(repr, participants))
        raise InputError(f"{directory.path} has no participant {identity!r}; its identities are {identities}")
    return participants[identity]


def _export_motion(motion: MotionStream, load_default_avatar: Callable[[], Avatar], options: ExportOptions) -> None:
    """Write one body's motion. `load_default_avatar` is called only for a GLB output without --avatar."""
    with write_atomically(options.output_path) as path:
        if options.output_suffix == ".bvh":
            write_bvh(path, motion)
        elif options.output_suffix == ".npz":
            _write_npz(path, motion, options)
        else:
            avatar = read_avatar(options.avatar_path) if options.avatar_path else load_default_avatar()
            _write_glb(path, motion, avatar, options)


def _write_npz(path: Path, motion: MotionStream, options: ExportOptions) -> None:
    if not options.smpl_path:
        write_motion_npz(path, motion)
        return
    model = load_smpl_model(options.smpl_path, options.gender)
    if model.gender is None:
        raise InputError(
            f"neither the contents nor the name of {options.smpl_path} state its gender; "
            "add --gender female, male or neutral"
        )
    transfer = SmplTransfer(model, motion.betas)
    write_motion_npz(path, transfer.retarget_motion(motion), transfer.rest_joints, model.gender)


def _write_glb(path: Path, motion: MotionStream, avatar: Avatar, options: ExportOptions) -> None:
    if options.smpl_path:
        transfer = SmplTransfer(load_smpl_model(options.smpl_path, options.gender), avatar.betas)
        write_animated_glb(path, transfer.retarget_motion(motion), transfer.convert_avatar(avatar))
    else:
        write_animated_glb(path, motion, avatar.glb)
