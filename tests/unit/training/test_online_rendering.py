"""Tests of the data that is generated while the tracker trains."""

import shutil

import numpy as np
import pytest
import torch

from egocast.body.joint_limits import clamp_to_joint_limits
from egocast.body.pose import Pose
from egocast.body.skeleton import ELBOWS, HEAD, PELVIS, WRISTS
from egocast.errors import InputError
from egocast_engines.body_model import load_body_model
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_training.synthetic.online.batch_renderer import (
    CpuBatchRenderer,
    CudaBatchRenderer,
    FrameSelection,
    read_kernel_source,
)
from egocast_training.synthetic.online.cameras import Cameras, mount_cameras
from egocast_training.synthetic.online.frame_sampler import FrameSampler
from egocast_training.synthetic.online.motion_variation import pose_arms_for_typing
from egocast_training.synthetic.online.sequence_pool import RingBuffer, SequencePool
from egocast_training.synthetic.online.sequence_source import STEP_COUNT, SequenceSource, sample_step_frames
from support.host_kernels import compile_host_kernels

CPU = torch.device("cpu")
SEQUENCE_COUNT = 6


def create_pool(dataset, device):
    pool = SequencePool(SequenceSource(dataset, SEQUENCE_COUNT), 1, 0, device)
    pool.add_group()
    return pool


@pytest.fixture(scope="module")
def pool(dataset):
    return create_pool(dataset, CPU)


@pytest.fixture(scope="module")
def labeled_views(pool):
    torch.manual_seed(0)
    return FrameSampler(pool).sample_frames(64)


def assert_renderer_matches_cpu(render_frames, device, cpu_pool):
    indices = torch.arange(SEQUENCE_COUNT)
    frames = FrameSelection(indices, 7 * indices, indices.flip(0), indices == 2)
    head = cpu_pool.tensors["global_rotations"][indices, frames.step_indices, HEAD]
    eyes = cpu_pool.tensors["eyes"][indices, frames.step_indices]
    zoom = torch.tensor([1.0, 1.3]).expand(SEQUENCE_COUNT, 2)
    cameras = mount_cameras(head, eyes, cpu_pool.tensors["camera_positions"], torch.zeros(SEQUENCE_COUNT, 2, 3), zoom)
    expected_views = CpuBatchRenderer(cpu_pool)(frames, cameras)
    actual_views = render_frames(
        FrameSelection(*(values.to(device) for values in frames)), Cameras(*(values.to(device) for values in cameras))
    )
    for actual, expected in zip(actual_views, expected_views, strict=True):
        assert expected.segmentation.count_nonzero() > 1000
        assert (actual.segmentation.cpu() == expected.segmentation).float().mean() > 0.999
        # The two shadow maps are rotated differently about the sun's direction, which changes the edges of shadows.
        assert (actual.radiance.cpu() - expected.radiance).abs().mean() < 0.004


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_cuda_kernels_compiled_for_host_match_cpu_renderer(pool, tmp_path):
    assert_renderer_matches_cpu(
        CudaBatchRenderer(pool, compile_host_kernels(read_kernel_source(), tmp_path)), CPU, pool
    )


def test_cuda_kernels_compile_with_nvrtc():
    nvrtc = pytest.importorskip("cuda.bindings.nvrtc")
    _, program = nvrtc.nvrtcCreateProgram(read_kernel_source().encode(), b"rasterizer.cu", 0, [], [])
    assert nvrtc.nvrtcCompileProgram(program, 1, [b"-arch=sm_90"]) == (nvrtc.nvrtcResult.NVRTC_SUCCESS,)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_cuda_renderer_matches_cpu_renderer(dataset, pool):
    device = torch.device("cuda", 0)
    assert_renderer_matches_cpu(CudaBatchRenderer(create_pool(dataset, device)), device, pool)


def test_arm_labels_fall_on_rendered_subject(labeled_views):
    labels = labeled_views["front"]
    size = labels.segmentation.shape[1]
    is_on_subject = []
    for index in labels.has_person.nonzero()[:, 0]:
        for column, row in ((labels.keypoints[index, ELBOWS + WRISTS, :2] + 1) / 2 * size).int().clamp(1, size - 2):
            if labels.images[index, 2 * row, 2 * column].max() > 40:
                is_on_subject.append(labels.segmentation[index, row - 1 : row + 2, column - 1 : column + 2].any())
    assert len(is_on_subject) > 60
    assert np.mean(is_on_subject) > 0.9


def test_gravity_label_points_from_pelvis_toward_camera(labeled_views):
    labels = labeled_views["front"]
    pelvis_rays = CANONICAL_VIEWS["front"].unproject_coordinates(labels.keypoints[:, PELVIS, :2], torch)
    assert (pelvis_rays * labels.gravity[:, :3]).sum(1)[labels.has_person].median() < -0.85


@pytest.mark.parametrize("view_name", CANONICAL_VIEWS)
def test_no_image_repeats(labeled_views, view_name):
    images = labeled_views[view_name].images[labeled_views[view_name].has_person]
    assert len(images.unique(dim=0)) == len(images)


@pytest.mark.parametrize("frame_count", [2, 30, 210])
def test_step_frames_increase_and_stay_within_clip(frame_count):
    rng = np.random.default_rng(0)
    frames = np.array([sample_step_frames(frame_count, rng)[0] for _ in range(100)])
    assert frames.shape == (100, STEP_COUNT)
    assert (np.diff(frames) > 0).all()
    assert 0 <= frames.min() < frames.max() <= frame_count - 1 + 1e-9


def test_typing_pose_holds_hands_forward_with_palms_down():
    rotvecs = np.zeros((1, 24, 3))
    pose_arms_for_typing(rotvecs, np.random.default_rng(0))
    rest_joints = load_body_model().compute_skeleton(np.zeros(10)).joints
    rotations, joints = Pose(0, np.zeros(3), clamp_to_joint_limits(rotvecs[0])).compute_forward_kinematics(rest_joints)
    assert (joints[WRISTS, 2] > 0.25).all()
    assert (rotations[WRISTS, 1, 1] > 0.7).all()


def test_ring_buffer_replaces_oldest_rows():
    buffer = RingBuffer(4, CPU)
    for start in (0, 2, 4):
        buffer.add_rows({"values": torch.arange(start, start + 2)})
    assert len(buffer) == 4
    assert buffer.tensors["values"].tolist() == [4, 5, 2, 3]


def test_dataset_without_assets_names_the_command_that_adds_them(dataset, tmp_path):
    shutil.copy(dataset / "motion.npz", tmp_path)
    with pytest.raises(InputError, match=f"egocast dataset SOURCE -o {tmp_path}"):
        SequenceSource(tmp_path, 1)
