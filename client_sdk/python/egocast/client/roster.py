"""The participants of a room, as the server's control messages describe them."""

from egocast.array_types import FloatArray
from egocast.client.events import Signal
from egocast.client.expression_buffer import ExpressionBuffer
from egocast.client.participant import Participant
from egocast.expression.expression import Expression
from egocast.protocol.expression_codec import ExpressionUpdate
from egocast.protocol.messages import Member, Message
from egocast.protocol.pose_codec import PoseUpdate


class Roster:
    """Keeps one `Participant` for each identity, across that participant's reconnections and the local client's.

    `Room` exposes the attributes and signals, and documents them.
    """

    def __init__(self) -> None:
        """Create an empty roster."""
        # Each change replaces the dict, so that another thread may iterate over it.
        self.participants: dict[str, Participant] = {}
        self.local_participant: Participant | None = None
        self.on_join = Signal[[Participant]]()
        self.on_leave = Signal[[Participant]]()
        self.on_change = Signal[[Participant]]()
        self.on_speaking = Signal[[Participant]]()
        self.on_pose = Signal[[Participant, PoseUpdate]]()
        self.on_expression = Signal[[Participant, Expression]]()
        self.on_audio = Signal[[Participant, FloatArray]]()
        self.on_message = Signal[[Participant, str | bytes]]()
        self._participants_by_id: dict[int, Participant] = {}
        self._message_handlers = {
            "member": self._handle_member_update,
            "left": self._handle_member_left,
            "welcome": self._handle_welcome,
            "speakers": self._handle_speakers_update,
            "app": self._handle_app_message,
        }

    def clear_member_ids(self) -> None:
        """Discard the member ids, which are valid for one connection only."""
        self._participants_by_id.clear()

    def handle_message(self, message: Message) -> None:
        """Apply a control message. An unknown type is ignored."""
        if handler := self._message_handlers.get(message["type"]):
            handler(message)

    def handle_pose(self, update: PoseUpdate, arrival_s: float) -> None:
        """Add a pose to its participant's buffer. The pose of an unknown member is dropped."""
        participant = self._participants_by_id.get(update.member_id)
        if participant and participant.poses.add_pose(update.pose, arrival_s):
            self.on_pose.emit(participant, update)

    def find_participant(self, member_id: int) -> Participant | None:
        """Return the participant whose `Member.id` is `member_id`, if there is one."""
        return self._participants_by_id.get(member_id)

    def handle_expression(self, update: ExpressionUpdate) -> None:
        """Add an expression to its participant's buffer. The expression of an unknown member is dropped."""
        participant = self.find_participant(update.member_id)
        if participant and participant.expressions.add_expression(update.expression):
            self.on_expression.emit(participant, update.expression)

    def handle_audio(self, member_id: int, samples: FloatArray) -> None:
        """Emit decoded audio. The audio of an unknown member is dropped."""
        if participant := self.find_participant(member_id):
            self.on_audio.emit(participant, samples)

    def _handle_member_update(self, message: Message) -> None:
        member = Member.from_message(message)
        participant = self.participants.get(member.identity)
        if participant and participant.role == member.role:
            if member.session != participant.member.session:
                participant.expressions = ExpressionBuffer()
            participant.member = member
            self._participants_by_id[member.id] = participant
            self.on_change.emit(participant)
            return
        if participant:
            self._remove_participant(participant)
        participant = Participant(member)
        self._participants_by_id[member.id] = participant
        self.participants = {**self.participants, member.identity: participant}
        self.on_join.emit(participant)

    def _handle_member_left(self, message: Message) -> None:
        participant = self._participants_by_id.pop(message["id"], None)
        if participant and not message["replaced"]:
            self._remove_participant(participant)

    def _handle_welcome(self, message: Message) -> None:
        self.local_participant = self._participants_by_id[message["id"]]
        absent_participants = set(self.participants.values()) - set(self._participants_by_id.values())
        for participant in absent_participants:
            self._remove_participant(participant)

    def _handle_speakers_update(self, message: Message) -> None:
        for member_id, participant in self._participants_by_id.items():
            is_speaking = member_id in message["speaking"]
            if participant.speaking != is_speaking:
                participant.speaking = is_speaking
                self.on_speaking.emit(participant)

    def _handle_app_message(self, message: Message) -> None:
        if participant := self._participants_by_id.get(message["id"]):
            self.on_message.emit(participant, message["data"])

    def _remove_participant(self, participant: Participant) -> None:
        self.participants = {
            identity: other for identity, other in self.participants.items() if other is not participant
        }
        self.on_leave.emit(participant)
