"""Tests of reading recorded video: flags, frame rates, start times, sidecar files and limits."""

import json
import struct
import zlib
from fractions import Fraction

import av
import numpy as np
import pytest

from egocast import REFERENCE_RIG, InputError, Recording, Rig
from egocast.recording.video_file import VideoFile, is_video_file

IMAGE = np.kron(np.array([[20, 60, 100], [140, 180, 220]], np.uint8), np.ones((32, 32), np.uint8))


def encode_video(path, images, codec="libx264", fps=30, first_index=0, configure_stream=None, options=None):
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, fps, options)
        stream.codec_context.height, stream.codec_context.width = images[0].shape
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if configure_stream:
            configure_stream(stream)
        for index, image in enumerate(images, first_index):
            frame = av.VideoFrame.from_ndarray(image, "gray")
            frame.pts = index
            frame.time_base = Fraction(1, fps)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def encode_counter(path, indices, **options):
    """Write a video whose gray level is 4 times the frame index, and whose timestamps start at the first index."""
    images = [np.full((64, 64), 4 * (index % 60), np.uint8) for index in indices]
    return encode_video(path, images, first_index=indices[0], **options)


def write_tracking(directory, start_s, end_s):
    rows = [f"{time_s},0,1.6,0,0,0,0,1\n" for time_s in np.arange(start_s, end_s, 1 / 30)]
    header = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw\n"
    (directory / "tracking.csv").write_text(header + "".join(rows))


def assert_first_frame_equals(path, expected):
    video = VideoFile.from_path(path)
    _, image = next(video.decode_frames())
    assert video.size == expected.shape[::-1]
    assert np.abs(image[..., 1].astype(int) - expected).mean() < 4


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("hflip", [False, True])
def test_rotation_flag_is_applied(tmp_path, degrees, hflip):
    path = tmp_path / "clip.mp4"
    encode_video(path, [IMAGE] * 2, configure_stream=lambda stream: stream.set_display_rotation(degrees, hflip))
    rotated = np.rot90(IMAGE, degrees // 90)
    assert_first_frame_equals(path, rotated[:, ::-1] if hflip else rotated)


@pytest.mark.parametrize(
    ("orientation", "expected"),
    list(
        enumerate(
            [
                IMAGE,
                IMAGE[:, ::-1],
                IMAGE[::-1, ::-1],
                IMAGE[::-1],
                IMAGE.T,
                np.rot90(IMAGE, -1),
                IMAGE[::-1, ::-1].T,
                np.rot90(IMAGE),
            ],
            1,
        )
    ),
)
def test_exif_orientation_is_applied(tmp_path, orientation, expected):
    jpeg = encode_video(tmp_path / "plain.mjpeg", [IMAGE], "mjpeg").read_bytes()
    exif = b"Exif\0\0" + struct.pack(">2sHIHHHIHHI", b"MM", 42, 8, 1, 0x0112, 3, 1, orientation, 0, 0)
    (tmp_path / "frame.jpg").write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    assert_first_frame_equals(tmp_path / "frame.jpg", expected)


@pytest.mark.parametrize(("name", "codec"), [("clip.h264", "libx264"), ("clip.hevc", "libx265")])
@pytest.mark.parametrize("fps", [25, 60])
def test_elementary_stream_has_its_stated_frame_rate(tmp_path, name, codec, fps):
    video = VideoFile.from_path(encode_counter(tmp_path / name, range(7), codec=codec, fps=fps))
    assert video.fps == fps
    assert [time_s for time_s, _ in video.decode_frames()] == pytest.approx(np.arange(7) / fps)


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [("clip.mjpeg", "mjpeg", None), ("clip.hevc", "libx265", {"x265-params": "vui-timing-info=0"})],
)
def test_stream_without_frame_rate_requires_fps(tmp_path, name, codec, options):
    path = encode_counter(tmp_path / name, range(5), codec=codec, options=options)
    with pytest.raises(InputError, match="does not state its frame rate; give it with --fps"):
        Recording.open(path)
    assert [item.time_s for item in Recording.open(path, fps=10).moments()] == [0, 0.1, 0.2, 0.3, 0.4]


def test_fps_option_replaces_timestamps(tmp_path):
    recording = Recording.open(encode_counter(tmp_path / "clip.mp4", range(3)), fps=10)
    assert [item.time_s for item in recording.moments()] == [0, 0.1, 0.2]


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize(
    ("front_indices", "back_indices"),
    [(range(40, 60), range(60)), (range(10, 60), range(30)), (range(40), range(25, 60))],
)
def test_videos_are_paired_by_start_time(tmp_path, suffix, front_indices, back_indices):
    indices = {"front": front_indices, "back": back_indices}
    for name, camera_indices in indices.items():
        encode_counter(tmp_path / f"{name}.{suffix}", camera_indices)
    recording = Recording.open(tmp_path)
    sensor_frames = list(recording.moments())
    assert len(sensor_frames) == recording.frame_count == 60
    for index, sensor_frame in enumerate(sensor_frames):
        expected_levels = {name: 4 * index for name in indices if index in indices[name]}
        levels = {name: image.mean() for name, image in sensor_frame.frames.items()}
        assert sensor_frame.time_s == pytest.approx(index / 30, abs=0.002)
        assert levels == pytest.approx(expected_levels, abs=3)


def test_videos_on_unrelated_clocks_start_together(tmp_path):
    encode_counter(tmp_path / "front.mkv", range(9000, 9010))
    encode_counter(tmp_path / "back.mkv", range(10))
    assert [len(item.frames) for item in Recording.open(tmp_path).moments()] == [2] * 10


@pytest.mark.parametrize(
    ("name", "tracking_range_s", "expected_start_s"),
    [
        ("front.mp4", (0, 3), 1),
        ("front.mp4", (1, 2), 1),
        ("front.mp4", (0, 1), 0),
        ("front.ts", (0, 3), 0),
        ("front.ts", (1, 2.1), 1),
    ],
)
def test_start_time_is_interpreted_on_clock_of_tracking(tmp_path, name, tracking_range_s, expected_start_s):
    encode_counter(tmp_path / name, range(30, 60))
    write_tracking(tmp_path, *tracking_range_s)
    assert next(Recording.open(tmp_path).moments()).time_s == pytest.approx(expected_start_s)


def test_concatenated_streams_with_restarting_timestamps_are_rejected(tmp_path):
    path = encode_counter(tmp_path / "clip.ts", range(30))
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(InputError, match=r"step back|corrupt"):
        list(Recording.open(path).moments())


def test_sidecar_files_are_ignored(tmp_path):
    video_path = encode_counter(tmp_path / "front.MP4", range(3))
    (tmp_path / "front.LRV").write_bytes(video_path.read_bytes())
    (tmp_path / "front.THM").write_bytes(encode_video(tmp_path / "x.mjpeg", [IMAGE], "mjpeg").read_bytes())
    (tmp_path / "front.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nISO 100\n")
    for name in ("front.xmp", "front.pts", "front.txt", "front.json", "back.gcsv", "front.wav", "front.log"):
        (tmp_path / name).write_text("0.000\n33.333\n" * 500)
    (tmp_path / "front").mkdir()
    assert Recording.open(tmp_path).input_paths == [video_path]


def test_two_videos_of_one_camera_are_rejected(tmp_path):
    encode_counter(tmp_path / "front.mp4", range(3))
    encode_counter(tmp_path / "front.mkv", range(3))
    with pytest.raises(InputError, match="are both the front camera's video"):
        Recording.open(tmp_path)


def test_large_frames_and_calibration_are_scaled_down(tmp_path):
    large_image = np.kron(IMAGE, np.ones((24, 24), np.uint8))
    encode_video(tmp_path / "front.mp4", [large_image] * 2, options={"preset": "ultrafast"})
    camera = REFERENCE_RIG.front.scale_to_size(2304, 1536)
    (tmp_path / "rig.json").write_text(json.dumps(Rig(camera).to_dict()))
    recording = Recording.open(tmp_path)
    assert recording.rig.front == camera.scale_to_size(2048, 1365)
    image = next(recording.moments()).frames["front"]
    np.testing.assert_allclose(image[300::700, 300::700, 1], IMAGE[::32, ::32], atol=4)


def test_anamorphic_video_matches_camera_of_its_displayed_aspect_ratio(tmp_path):
    def set_pixel_aspect_ratio(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2, 3)

    path = encode_video(tmp_path / "clip.mp4", [IMAGE] * 2, configure_stream=set_pixel_aspect_ratio)
    assert Recording.open(path).rig.front == REFERENCE_RIG.front.scale_to_size(96, 64)


def test_image_over_pixel_limit_is_rejected(tmp_path):
    def encode_chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 12_000, 12_000, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(b""), b"IEND"]
    (tmp_path / "frame.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(encode_chunk, chunks)))
    with pytest.raises(InputError, match="limit of 67,108,864 pixels"):
        Recording.open(tmp_path / "frame.png")


def test_relative_path_with_colon_is_a_file(tmp_path, monkeypatch):
    encode_counter(tmp_path / "clip.mp4", range(3)).rename(tmp_path / "take1:front.mp4")
    monkeypatch.chdir(tmp_path)
    assert Recording.open("take1:front.mp4").frame_count == 3


def test_file_without_extension_is_classified_by_content(tmp_path):
    assert is_video_file(encode_counter(tmp_path / "clip.mp4", range(3)).rename(tmp_path / "clip"))
    assert not is_video_file(encode_video(tmp_path / "photo.mjpeg", [IMAGE], "mjpeg").rename(tmp_path / "photo"))
