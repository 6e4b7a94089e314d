"""Tests of `Recording`, on the bundled samples and on images that OpenCV writes."""

import shutil

import av
import cv2
import numpy as np
import pytest

from egocast import REFERENCE_RIG, InputError, Placement, Recording, Rig, Tracking, TrackingFormat
from egocast.recording.tracking_csv import read_tracking_csv, write_tracking_csv
from egocast.recording.video_file import write_video
from egocast_engines.samples import SAMPLES


@pytest.fixture
def recording_directory(tmp_path):
    return shutil.copytree(SAMPLES["presenting"], tmp_path / "recording")


def test_moments_pair_cameras_with_tracking(recording_directory):
    recording = Recording.open(recording_directory)
    sensor_frames = list(recording.moments())
    assert (recording.fps, recording.frame_count, len(sensor_frames)) == (30, 180, 180)
    assert sensor_frames[30].time_s == pytest.approx(1)
    assert repr(sensor_frames[30].tracking.head) == repr(recording.tracking[30].head)
    assert {name: frame.shape for name, frame in sensor_frames[-1].frames.items()} == dict.fromkeys(
        ("front", "back"), (384, 384, 3)
    )


def test_cameras_at_different_rates_are_paired_by_time(tmp_path):
    for name, fps in (("front", 30), ("back", 10)):
        write_video(tmp_path / f"{name}.mkv", (np.full((64, 64, 3), 200 * i / fps, np.uint8) for i in range(fps)), fps)
    recording = Recording.open(tmp_path)
    assert recording.rig.back == REFERENCE_RIG.back.scale_to_size(64, 64)
    middle = list(recording.moments())[15]
    assert middle.frames["back"].mean() == pytest.approx(100, abs=4) == middle.frames["front"].mean()


def test_recording_without_video_yields_each_sample(recording_directory):
    for video in recording_directory.glob("*.mp4"):
        video.unlink()
    recording = Recording.open(recording_directory)
    assert (recording.rig.cameras, recording.fps, len(list(recording.moments()))) == ({}, 30, 180)


@pytest.mark.parametrize(
    ("name", "options"), [("front.mp4", {}), ("front.mov", {"movflags": "faststart"}), ("front.mkv", {})]
)
def test_truncated_video_is_rejected(recording_directory, name, options):
    (recording_directory / "front.mp4").unlink()
    with (
        av.open(SAMPLES["presenting"] / "front.mp4") as source,
        av.open(recording_directory / name, "w", options=options) as copy,
    ):
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux(video=0)):
            packet.stream = stream
            copy.mux(packet)
    assert Recording.open(recording_directory).videos["front"].frame_count == 180
    content = (recording_directory / name).read_bytes()
    (recording_directory / name).write_bytes(content[: len(content) // 2])
    with pytest.raises(InputError, match=f"{name}.*truncated"):
        Recording.open(recording_directory)


def test_corrupt_video_error_names_frame(recording_directory):
    data = bytearray((recording_directory / "front.mp4").read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = np.random.default_rng(0).bytes(3000)
    (recording_directory / "front.mp4").write_bytes(data)
    with pytest.raises(InputError, match=r"front.mp4 is corrupt at frame \d+"):
        list(Recording.open(recording_directory).moments())


@pytest.mark.parametrize(
    ("offset_s", "scale", "expected_option"), [(1.7e9, 1, "--tracking-start-time"), (0, 1000, "--tracking-time-unit")]
)
def test_tracking_on_another_clock_is_rejected(recording_directory, offset_s, scale, expected_option):
    samples = read_tracking_csv(recording_directory / "tracking.csv")
    write_tracking_csv(
        recording_directory / "tracking.csv",
        [Tracking(offset_s + scale * sample.time_s, sample.head) for sample in samples],
    )
    with pytest.raises(InputError, match=expected_option):
        Recording.open(recording_directory)


def test_start_time_option_aligns_unix_times(recording_directory):
    samples = read_tracking_csv(recording_directory / "tracking.csv")
    write_tracking_csv(
        recording_directory / "tracking.csv", [Tracking(1.7e9 + sample.time_s, sample.head) for sample in samples]
    )
    recording = Recording.open(recording_directory, tracking_format=TrackingFormat(start_time=1.7e9 + 1))
    np.testing.assert_allclose(next(recording.moments()).tracking.head.position, samples[30].head.position)


def test_tracking_option_without_tracking_file_is_rejected(recording_directory):
    with pytest.raises(InputError, match="has no tracking file"):
        Recording.open(recording_directory / "front.mp4", tracking_format=TrackingFormat(axes="unity"))


@pytest.mark.parametrize("name", ["tracking.csv", "rig.json"])
def test_file_with_appended_txt_extension_is_not_ignored(recording_directory, name):
    (recording_directory / name).rename(recording_directory / f"{name}.txt")
    with pytest.raises(InputError, match=f"save it as {name}"):
        Recording.open(recording_directory)


@pytest.mark.parametrize("sample_name", SAMPLES)
@pytest.mark.parametrize(
    ("is_mirrored", "axes", "expects_warning"), [(False, None, False), (True, None, True), (True, "unity", False)]
)
def test_left_handed_tracking_logs_warning(tmp_path, caplog, sample_name, is_mirrored, axes, expects_warning):
    samples = read_tracking_csv(SAMPLES[sample_name] / "tracking.csv", TrackingFormat("unity" if is_mirrored else None))
    write_tracking_csv(tmp_path / "tracking.csv", samples)
    Recording.open(tmp_path, tracking_format=TrackingFormat(axes))
    assert ("--tracking-axes unity" in caplog.text) == expects_warning


def test_empty_directory_is_rejected(tmp_path):
    with pytest.raises(InputError, match="holds none of"):
        Recording.open(tmp_path)


def write_black_video(path, width, height):
    write_video(path, [np.zeros((height, width, 3), np.uint8)] * 3, 30)
    return path


def test_separate_files_equal_directory(recording_directory):
    files = {
        "back": recording_directory / "back.mp4",
        "rig": Rig.load(recording_directory / "rig.json"),
        "tracking": recording_directory / "tracking.csv",
    }
    actual = Recording.open(recording_directory / "front.mp4", **files)
    expected = Recording.open(recording_directory)
    assert (actual.rig, actual.videos) == (expected.rig, expected.videos)
    assert repr(actual.tracking[:]) == repr(expected.tracking[:])


def test_video_file_ignores_sibling_files(recording_directory):
    recording = Recording.open(recording_directory / "front.mp4")
    assert (list(recording.videos), list(recording.tracking)) == (["front"], [])


def test_arguments_override_directory_files(recording_directory, tmp_path):
    (recording_directory / "rig.json").write_text("invalid")
    recording = Recording.open(
        recording_directory, back=write_black_video(tmp_path / "rear.mp4", 64, 64), rig=REFERENCE_RIG
    )
    assert recording.rig == Rig(REFERENCE_RIG.front, REFERENCE_RIG.back.scale_to_size(64, 64))


@pytest.mark.parametrize("name", ["frame.jpg", "frame.PNG", "frame 100%.bmp"])
def test_still_image_has_one_rgb_frame(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), np.full((65, 65, 3), (10, 90, 200), np.uint8))
    write_tracking_csv(tmp_path / "tracking.csv", [Tracking(0, Placement((0.1, 1.6, 0.2), (0, 0, 0, 1)))])
    recording = Recording.open(tmp_path / name, tracking=tmp_path / "tracking.csv")
    (sensor_frame,) = recording.moments()
    assert recording.is_still
    assert sensor_frame.tracking.head.position.tolist() == [0.1, 1.6, 0.2]
    np.testing.assert_allclose(sensor_frame.frames["front"][32, 32], (200, 90, 10), atol=3)


def test_jpeg_with_appended_image_is_still(tmp_path):
    images = [cv2.imencode(".jpg", np.zeros((side, side, 3), np.uint8))[1].tobytes() for side in (64, 32)]
    (tmp_path / "frame.jpg").write_bytes(b"".join(images))
    (sensor_frame,) = Recording.open(tmp_path / "frame.jpg").moments()
    assert sensor_frame.frames["front"].shape == (64, 64, 3)


@pytest.mark.parametrize(("content", "message"), [(None, "does not exist"), (b"", "corrupt"), (b"text", "corrupt")])
def test_unreadable_image_is_rejected(tmp_path, content, message):
    if content is not None:
        (tmp_path / "frame.jpg").write_bytes(content)
    with pytest.raises(InputError, match=f"frame.jpg.* {message}"):
        list(Recording.open(tmp_path / "frame.jpg").moments())


def test_image_with_back_video_is_rejected(recording_directory):
    cv2.imwrite(str(recording_directory / "frame.png"), np.zeros((64, 64, 3), np.uint8))
    with pytest.raises(InputError, match="two videos or two images"):
        Recording.open(recording_directory / "frame.png", back=recording_directory / "back.mp4")


@pytest.mark.parametrize(("width", "height"), [(128, 72), (72, 128), (160, 128)])
def test_aspect_ratio_mismatch_names_both_sizes(tmp_path, width, height):
    write_black_video(tmp_path / "front.mp4", width, height)
    with pytest.raises(InputError, match=f"front.mp4 is {width}×{height} .*reference rig.* 384×384 .*--rig"):
        Recording.open(tmp_path)
    with pytest.raises(InputError, match=f"front.mp4 is {width}×{height} .* 640×480 .*--center-crop"):
        Recording.open(tmp_path, rig=Rig(REFERENCE_RIG.front.scale_to_size(640, 480)))


def test_aspect_ratio_allows_rounding(tmp_path):
    path = write_black_video(tmp_path / "clip.mp4", 426, 240)
    assert Recording.open(path, rig=Rig(REFERENCE_RIG.front.scale_to_size(1920, 1080))).rig.front.size == (426, 240)


@pytest.mark.parametrize(("size", "offset"), [((192, 108), (0, 84)), ((96, 192), (96, 0))])
def test_center_crop_shifts_and_scales_projection(tmp_path, size, offset):
    camera = Recording.open(write_black_video(tmp_path / "clip.mp4", *size), center_crop=True).rig.front
    points = np.array([[0.3, -0.2, 1], [-0.4, 0.1, 1]])
    expected = (REFERENCE_RIG.front.project_points(points) - offset + 0.5) / 2 - 0.5
    np.testing.assert_allclose(camera.project_points(points), expected)


@pytest.fixture(params=[(sample, camera) for sample in SAMPLES for camera in ("front", "back")], ids=str)
def fisheye_view(request):
    sample_name, camera_name = request.param
    recording = Recording.open(SAMPLES[sample_name])
    return next(recording.moments()).frames[camera_name], recording.rig.cameras[camera_name]


@pytest.mark.parametrize("size", [(512, 384), (640, 360)])
def test_stretched_fisheye_image_scales_each_axis(tmp_path, fisheye_view, size):
    image, camera = fisheye_view
    cv2.imwrite(str(tmp_path / "frame.png"), cv2.resize(image, size))
    assert Recording.open(tmp_path / "frame.png", rig=Rig(camera)).rig.front == camera.scale_to_size(*size)


@pytest.mark.parametrize("margin_px", [-48, 8, 24, 48, 84])
def test_cropped_or_padded_fisheye_image_is_rejected(tmp_path, fisheye_view, margin_px):
    image, camera = fisheye_view
    padded = np.pad(image, ((48, 48), (0, 0), (0, 0)))
    cv2.imwrite(str(tmp_path / "frame.png"), padded[48 + margin_px : len(padded) - 48 - margin_px])
    with pytest.raises(InputError, match="--center-crop"):
        Recording.open(tmp_path / "frame.png", rig=Rig(camera))
