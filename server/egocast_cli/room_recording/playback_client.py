"""The connection of one replayed participant. docs/protocol.md describes the playback role."""

from typing import Any

from egocast import Pose, PoseUpdate, Room
from egocast.protocol.messages import encode_message
from egocast.protocol.pose_codec import encode_pose
from egocast.webrtc.peer import Peer


class PlaybackClient(Room):
    """Sends finished poses, which the server forwards without tracking. `playback_id` is distinct for each client."""

    def __init__(self, url: str, token: str, playback_id: int, name: str, *, has_voice: bool) -> None:
        super().__init__(url, token, name=name, voice=has_voice, download_avatars=False)
        self._playback_id = playback_id

    async def upload_recorded_avatar(self, glb: bytes) -> None:
        """Show `glb` as this participant's avatar until they leave."""
        await self.api.send_request("PUT", f"playback/avatar?id={self._playback_id}", content=glb)

    def send_pose(self, pose: Pose) -> None:
        """Send `pose`, in the room's coordinates and on `clock`. Call it from the event loop."""
        encoded_pose = encode_pose(PoseUpdate(0, pose, from_video=False))
        self._require_connection().peer.send_tracking(encode_message(time_s=pose.time_s, pose=encoded_pose))

    def _prepare_peer(self, peer: Peer) -> dict[str, Any]:
        return {"playback": {"id": str(self._playback_id)}, "watch": False}
