"""A server with a memory cap enforces each limit on sizes and counts, and its meeting continues."""

import asyncio

import av
import PIL.Image
import psutil
import pytest
import pytest_asyncio

from egocast import REFERENCE_RIG, FullError, Headset, LimitError
from egocast.protocol.messages import encode_message
from support.media import SMALL_RIG, make_solid_frames
from support.meeting import share_meeting
from support.photo_factory import encode_image
from support.server import start_server_process
from support.waiting import DEFAULT_TIMEOUT_S, collect_events, wait_until

LIMIT_OPTIONS = ("--max-headsets", 2, "--max-room-size", 3, "--max-clients", 4, "--max-fps", 2)
MEMORY_HEADROOM_BYTES = 128 << 20

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def meeting(tmp_path_factory):
    options = (*LIMIT_OPTIONS, "--data-dir", tmp_path_factory.mktemp("data"))
    async with share_meeting(lambda: start_server_process(*options)) as shared_meeting:
        node = psutil.Process(shared_meeting.server.child.pid)
        cap = node.memory_info().data + MEMORY_HEADROOM_BYTES
        node.rlimit(psutil.RLIMIT_DATA, (cap, cap))
        yield shared_meeting


@pytest_asyncio.fixture(loop_scope="module")
async def server(meeting):
    async with meeting.open_test_scope() as handle:
        yield handle


def encode_oversized_keyframe():
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width = 8192
    encoder.height = 8192
    encoder.pix_fmt = "yuv420p"
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "51"}
    encoder.thread_count = 1
    frame = av.VideoFrame(8192, 8192, "yuv420p")
    for plane in frame.planes:
        plane.update(bytes(plane.buffer_size))
    return bytes(encoder.encode(frame)[0])


@pytest.mark.parametrize(
    ("route", "sent_mebibytes"),
    [("POST /v1/join", 1), ("PUT /v1/rig", 1), ("POST /v1/tracking", 1), ("PUT /v1/avatar/photo", 33)],
)
async def test_unending_body_is_rejected(server, route, sent_mebibytes):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    headers = f"Host: a\r\nAuthorization: Bearer {server.create_token('speaker')}\r\nTransfer-Encoding: chunked"
    writer.write(f"{route} HTTP/1.1\r\n{headers}\r\n\r\n{1 << 30:x}\r\n".encode() + b"x" * (sent_mebibytes << 20))
    status_line = await asyncio.wait_for(reader.readline(), DEFAULT_TIMEOUT_S)
    writer.transport.abort()
    assert b" 413 " in status_line


async def test_oversized_rig_is_rejected(server):
    rig = {"cameras": {"front": {**REFERENCE_RIG.to_dict()["cameras"]["front"], "size": [10**6, 10**6]}}}
    response = await server.send_request("PUT", "/v1/rig", server.create_token("sender"), json=rig)
    assert "the limit is 2048 a side" in response.json()["message"]


async def test_oversized_photo_is_rejected(server):
    photo = encode_image(PIL.Image.new("1", (8000, 8000)))
    response = await server.send_request("PUT", "/v1/avatar/photo", server.create_token("sender"), content=photo)
    assert "the limit is 50 megapixels" in response.json()["message"]


async def test_oversized_frame_and_message_are_rejected(server):
    sender = await server.connect_client(Headset, "sender", SMALL_RIG, h264="stacked")
    errors = collect_events(sender.on_error)
    sender.send_h264(await asyncio.to_thread(encode_oversized_keyframe))
    sender._connection.peer.control.send(encode_message(type="ping", padding=bytes(250_000)))
    await wait_until(lambda: all(any(text in str(error) for error in errors) for text in ("2048 px", "is 65536")))


async def test_excessive_frame_rate_closes_connection(server):
    sender = await server.connect_headset("sender")
    frames = make_solid_frames(SMALL_RIG)
    await wait_until(lambda: not sender.connected, lambda: sender.connected and sender.send_frames(frames))
    with pytest.raises(LimitError, match="limit is 2 fps"):
        await sender.wait_closed()


async def test_joins_beyond_each_count_are_rejected(server):
    await server.connect_headset("sender")
    with pytest.raises(FullError, match="limit is 3 people"):
        await server.connect_viewer()
    with pytest.raises(FullError, match="track 2 headsets"):
        await server.connect_headset("third", room="another")
    await server.connect_viewer(room="another")
    with pytest.raises(FullError, match="limit is 4 clients"):
        await server.connect_viewer("fifth", room="another")
