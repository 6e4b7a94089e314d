"""Tests of the training loop and its optimizer."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from egocast_training.engine.optimizer import MuonAdamW
from egocast_training.engine.tensors import TensorSampler
from egocast_training.engine.trainer import TrainingConfig, TrainingTask, compute_learning_rate_factor, train_model

CPU = torch.device("cpu")


def sample_inputs(rng):
    return {"inputs": rng.standard_normal((16, 4), np.float32)}


def train_linear_model(checkpoint_path, minutes, loss_scale=1.0):
    """Fit a constant. Return the bias before each step, and the trained model."""
    model = torch.nn.Linear(4, 1)
    biases = []

    def compute_losses(batch):
        biases.append(model.bias.item())
        return {"loss": loss_scale * (model(batch["inputs"]) - 3).square().mean()}

    train_model(model, TrainingTask(sample_inputs, compute_losses), TrainingConfig(minutes, 0.05), checkpoint_path)
    return biases, model


def test_training_minimizes_loss(tmp_path):
    _, model = train_linear_model(tmp_path / "model.pt", 0.02)
    assert model.bias.item() == pytest.approx(3, abs=0.05)


def test_training_resumes_from_checkpoint(tmp_path):
    first_biases, first_model = train_linear_model(tmp_path / "model.pt", 0.005)
    later_biases, _ = train_linear_model(tmp_path / "model.pt", 0.01)
    assert later_biases[0] == first_model.bias.item()
    assert torch.load(tmp_path / "model.pt")["step"] == len(first_biases) + len(later_biases)


def test_finished_training_takes_no_more_steps(tmp_path):
    train_linear_model(tmp_path / "model.pt", 0.002)
    assert train_linear_model(tmp_path / "model.pt", 0.002)[0] == []


def test_training_resumes_from_version_0_1_checkpoint(tmp_path):
    model = torch.nn.Linear(4, 1)
    optimizers = [torch.optim.Muon([model.weight]), torch.optim.AdamW([model.bias], fused=True)]
    model(torch.ones(4)).backward()
    for optimizer in optimizers:
        optimizer.step()
    states = [optimizer.state_dict() for optimizer in optimizers]
    torch.save({"model": model.state_dict(), "optimiser": states, "spent_s": 0.1, "step": 500}, tmp_path / "model.pt")
    biases, trained_model = train_linear_model(tmp_path / "model.pt", 0.02)
    assert biases[0] == model.bias.item()
    assert trained_model.bias.item() == pytest.approx(3, abs=0.05)


def test_non_finite_loss_leaves_weights_finite(tmp_path):
    _, model = train_linear_model(tmp_path / "model.pt", 0.002, loss_scale=float("nan"))
    assert all(parameter.isfinite().all() for parameter in model.parameters())


def test_resumed_batches_continue_the_sequence():
    task = TrainingTask(sample_inputs, None)
    uninterrupted = task.iterate_batches(0, CPU)
    first, second = next(uninterrupted)["inputs"], next(uninterrupted)["inputs"]
    assert torch.equal(next(task.iterate_batches(1, CPU))["inputs"], second)
    assert not torch.equal(first, second)


@pytest.mark.parametrize("shape", [(8, 24), (24, 8)], ids=["wide", "tall"])
def test_muon_step_matches_torch_muon(shape):
    torch.manual_seed(0)
    actual_model = torch.nn.Linear(*shape)
    expected_model = deepcopy(actual_model)
    actual_optimizer = MuonAdamW(actual_model, 0.1, lambda _: 1.0)
    actual_optimizer.learning_rate.fill_(0.1)
    expected_optimizer = torch.optim.Muon([expected_model.weight], 0.1, 0.1, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        actual_model.weight.grad = expected_model.weight.grad = torch.randn_like(actual_model.weight)
        actual_optimizer.step()
        expected_optimizer.step()
    # PyTorch orthogonalizes in bfloat16. The weights move by about 0.04.
    torch.testing.assert_close(actual_model.weight, expected_model.weight, atol=0.004, rtol=0)


@pytest.mark.parametrize("memory_format", [torch.contiguous_format, torch.channels_last])
def test_muon_step_moves_kernel_against_its_gradient(memory_format):
    torch.manual_seed(0)
    model = torch.nn.Conv2d(5, 4, 3).to(memory_format=memory_format)
    initial_weight = model.weight.detach().clone()
    optimizer = MuonAdamW(model, 0, lambda _: 1.0)
    optimizer.learning_rate.fill_(0.1)
    model.weight.grad = torch.randn_like(model.weight)
    optimizer.step()
    assert torch.cosine_similarity((initial_weight - model.weight).flatten(), model.weight.grad.flatten(), 0) > 0.9


@pytest.mark.parametrize(
    ("step", "elapsed_fraction", "expected"), [(10, 0, 0.1), (1000, 0.1, 1), (1000, 0.6, 0.503), (1000, 1, 0.003)]
)
def test_learning_rate_warms_up_and_decays(step, elapsed_fraction, expected):
    assert compute_learning_rate_factor(step, elapsed_fraction) == pytest.approx(expected)


def test_exclusive_masks_have_their_probabilities_and_never_overlap():
    torch.manual_seed(0)
    masks = torch.stack(TensorSampler(CPU, 20_000).sample_exclusive_masks(0.1, 0.3))
    assert masks.float().mean(1).tolist() == pytest.approx([0.1, 0.3], abs=0.015)
    assert masks.sum(0).max() == 1
