"""The location of release 0.1.0's golden files, and the values from which they were written."""

from pathlib import Path

from egocast.body.room_transform import Place
from egocast.devices.rig import Camera, Rig
from egocast.protocol.messages import Member
from egocast_server.auth.tokens import TokenClaims

GOLDEN_DIRECTORY = Path(__file__).parents[1] / "golden/release_1"
BETAS = (-0.5, -0.375, -0.25, -0.125, 0.0, 0.125, 0.25, 0.375, 0.5, 0.625)
GRANT = TokenClaims("lobby", "zoë", "Zoë", ("headset", "host"), "app", 1700000001.5)
MEMBER = Member(
    7, "zoë", "Zoë", "headset", "ab" * 32, "final", "clothed", 2, Place(1.0, 0.25, -2.0, 0.5), False, True, "session-1"
)
RIG = Rig(
    Camera(
        "opencv_fisheye",
        (640, 480),
        210.5,
        211.5,
        319.25,
        239.75,
        (0.01, -0.02, 0.003, -0.004),
        (0.01, -0.05, -0.1),
        (0.6, 0.0, 0.0, 0.8),
    ),
    Camera(
        "opencv_pinhole",
        (320, 240),
        150.0,
        151.0,
        160.5,
        120.5,
        (0.1, -0.05, 0.001, 0.002, 0.01),
        (0.0, 0.02, 0.27),
        (0.8, 0.0, 0.0, 0.6),
    ),
)


def read_golden(relative_path):
    return (GOLDEN_DIRECTORY / relative_path).read_bytes()
