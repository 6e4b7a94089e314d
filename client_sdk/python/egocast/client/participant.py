"""A client's view of one participant."""

from egocast.array_types import FloatArray
from egocast.body.avatar import Avatar
from egocast.body.pose import Pose
from egocast.body.room_transform import Place
from egocast.client.expression_buffer import ExpressionBuffer
from egocast.client.pose_buffer import PoseBuffer
from egocast.expression.expression import Expression
from egocast.protocol.messages import AvatarQuality, AvatarShape, Member, Role


class Participant:
    """A participant of a room. `Room` updates it, and any thread may read it and call its methods.

    Attributes:
        member: The roster entry.
        poses: The recent poses. `poses.latest` is the newest.
        expressions: The recent expressions. `expressions.latest` is the newest.
        avatar: The downloaded avatar. It is None without a body, and while no current avatar has been downloaded.
        avatar_hash: The SHA-256 of `avatar.glb`.
        avatar_quality: "placeholder", "provisional" or "final".
        avatar_shape: "clothed" or "fitted", or None for the placeholder.
        speaking: Whether the server detects speech in the participant's audio.
    """

    def __init__(self, member: Member) -> None:
        """Create a participant with no poses and no avatar."""
        self.member = member
        self.poses = PoseBuffer()
        self.expressions = ExpressionBuffer()
        self.avatar: Avatar | None = None
        self.avatar_hash: str | None = None
        self.avatar_quality: AvatarQuality | None = None
        self.avatar_shape: AvatarShape | None = None
        self.speaking = False

    def __repr__(self) -> str:
        """Show the identity and the role."""
        return f"Participant({self.identity!r}, {self.role})"

    @property
    def identity(self) -> str:
        """The identity in the participant's token, which is the same in every session."""
        return self.member.identity

    @property
    def name(self) -> str:
        """The display name. It is untrusted text, so escape it in markup, paths and logs."""
        return self.member.name

    @property
    def role(self) -> Role:
        """The role: a "headset" has poses, and a "viewer" has none."""
        return self.member.role

    @property
    def place(self) -> Place:
        """The participant's origin in the room: their seat, unless a host has moved them. Poses already include it."""
        return self.member.place

    @property
    def muted(self) -> bool:
        """Whether the participant is muted or has no microphone."""
        return self.member.muted

    @property
    def recording(self) -> bool:
        """Whether the participant has declared that they record the room."""
        return self.member.recording

    @property
    def recording_audio(self) -> bool:
        """Whether the participant has declared that they record the voices."""
        return self.member.recording_audio

    @property
    def playback(self) -> bool:
        """Whether the participant is replayed from a recording."""
        return self.member.playback

    @property
    def metadata(self) -> str:
        """The application's text about the participant. It is untrusted."""
        return self.member.metadata or ""

    @property
    def latency_s(self) -> float | None:
        """The smoothed time from capture to arrival at this client, or None before the first pose."""
        return self.poses.latency_s

    def pose_at(self, display_time_s: float, delay_s: float | None = None) -> Pose | None:
        """Sample the pose to render.

        Args:
            display_time_s: The time of the rendered frame, on the room's `clock`.
            delay_s: The playout delay. The default adapts to the latency and the jitter.

        Returns:
            The pose at `display_time_s - delay_s`, or None before the first pose arrives.
        """
        if delay_s is None:
            delay_s = self.poses.get_playout_delay_s(display_time_s)
        return self.poses.sample_pose(display_time_s - delay_s)

    def expression_at(self, display_time_s: float, delay_s: float | None = None) -> Expression | None:
        """Sample the hands, face and gaze at the time that `pose_at` does, or return None before the first arrives."""
        if delay_s is None:
            delay_s = self.poses.get_playout_delay_s(display_time_s)
        return self.expressions.sample_expression(display_time_s - delay_s)

    def vertices_at(self, display_time_s: float, delay_s: float | None = None) -> FloatArray | None:
        """Skin the avatar on the CPU, in the pose that `pose_at` returns for the same arguments.

        Returns:
            The vertices in the room, in meters, of shape (V, 3), or None without an avatar or a pose.
        """
        avatar = self.avatar
        pose = self.pose_at(display_time_s, delay_s)
        return avatar.compute_posed_vertices(pose) if avatar and pose else None
