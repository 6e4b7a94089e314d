"""A JetStream context for the object store, which overwrites removed objects on NATS's disk."""

from contextlib import suppress

from nats.js import JetStreamContext
from nats.js.errors import APIError, NotFoundError


class ErasingJetStreamContext(JetStreamContext):
    """The object store purges an object's chunks when it deletes or replaces it.

    A purge only drops them from the index, and leaves their bytes in the stream's files. Deleting a single message
    overwrites it with random bytes.
    """

    async def purge_stream(
        self, name: str, seq: int | None = None, subject: str | None = None, keep: int | None = None
    ) -> bool:
        """Erase every message on `subject`, which is the only form of purge that the object store uses."""
        assert subject is not None
        next_sequence = 1
        with suppress(NotFoundError):
            while True:
                message = await self.get_msg(name, seq=next_sequence, subject=subject, next=True)
                assert message.seq is not None
                await self._erase_message(name, message.seq)
                next_sequence = message.seq + 1
        return True

    async def _erase_message(self, stream_name: str, sequence: int) -> None:
        try:
            await self.delete_msg(stream_name, sequence)
        except APIError:
            # If another node has erased the message concurrently, it is no longer found.
            with suppress(NotFoundError):
                await self.get_msg(stream_name, sequence)
                raise
