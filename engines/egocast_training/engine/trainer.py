"""The training loop of every network. It resumes, is limited by time, and runs on a CPU, a GPU or under torchrun."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, Dataset, default_collate
from tqdm import tqdm

from egocast.atomic_write import write_atomically
from egocast_training.engine.cuda_graph import CudaGraphStep
from egocast_training.engine.optimizer import MuonAdamW

ArrayDict = dict[str, Any]
TensorDict = dict[str, Tensor]

_CHECKPOINT_INTERVAL_S = 60
_MICROBATCHES_PER_GPU_STEP = 8
_STEPS_PER_GPU_SYNCHRONIZATION = 8
_MAX_GRADIENT_NORM = 2.0
_WARM_UP_STEP_COUNT = 100
_DECAY_FRACTION = 0.8
"""The learning rate falls linearly over this last fraction of the time."""
_FINAL_LEARNING_RATE_FRACTION = 0.003


@dataclass(frozen=True)
class TrainingConfig:
    """The duration and optimizer settings of one run. `MuonAdamW` describes the last two."""

    minutes: float
    learning_rate: float
    weight_decay: float = 0.05
    get_learning_rate_scale: Callable[[str], float] = lambda _: 1.0


class Task(Protocol):
    """The batches and losses that `train_model` optimizes."""

    supports_cuda_graph: ClassVar[bool]
    """Whether `compute_losses` meets the conditions of `CudaGraphStep`."""

    def iterate_batches(self, first_step: int, device: torch.device) -> Iterator[TensorDict]:
        """Yield random batches on `device` without end. `first_step` seeds them, so a resumed run gets new ones."""
        ...

    @property
    def compute_losses(self) -> Callable[[TensorDict], TensorDict]:
        """Map a batch to scalars. `loss` is minimized, and the others are only displayed."""
        ...


@dataclass(frozen=True)
class TrainingTask(Dataset[dict[str, NDArray[Any]]]):
    """A `Task` whose batches are sampled with NumPy. For a GPU, worker processes sample several for each step."""

    sample_batch: Callable[[np.random.Generator], dict[str, NDArray[Any]]]
    """Returns random examples along the first axis."""
    compute_losses: Callable[[TensorDict], TensorDict]
    supports_cuda_graph: ClassVar[bool] = False

    @classmethod
    def from_example_sampler(
        cls,
        sample_example: Callable[[np.random.Generator], ArrayDict],
        batch_size: int,
        compute_losses: Callable[[TensorDict], TensorDict],
    ) -> Self:
        """Create a task from a function that samples one example."""
        return cls(lambda rng: stack_examples([sample_example(rng) for _ in range(batch_size)]), compute_losses)

    def __getitem__(self, seed: int) -> dict[str, NDArray[Any]]:
        return self.sample_batch(np.random.default_rng([get_rank(), seed]))

    def iterate_batches(self, first_step: int, device: torch.device) -> Iterator[TensorDict]:
        """See `Task.iterate_batches`."""
        microbatch_count = _MICROBATCHES_PER_GPU_STEP if device.type == "cuda" else 1
        for microbatches in create_data_loader(self, first_step * microbatch_count, microbatch_count, device):
            yield {name: values.flatten(0, 1).to(device) for name, values in microbatches.items()}


def stack_examples(examples: list[ArrayDict]) -> ArrayDict:
    """Stack the examples' arrays along a new first axis, with floating-point values as float32."""
    arrays = {name: np.array([example[name] for example in examples]) for name in examples[0]}
    return {
        name: array.astype(np.float32, copy=False) if array.dtype.kind == "f" else array
        for name, array in arrays.items()
    }


def create_data_loader(
    dataset: Dataset[Any], first_seed: int, batch_size: int | None, device: torch.device
) -> DataLoader[Any]:
    """Load the items of a dataset that is indexed by seed. For a GPU, each spare core runs a worker process."""
    spare_core_count = (os.cpu_count() or 1) // int(os.environ.get("LOCAL_WORLD_SIZE", 1)) - 1
    worker_count = max(spare_core_count, 0) if device.type == "cuda" else 0
    return DataLoader(
        dataset,
        batch_size,
        sampler=range(first_seed, 1 << 62),
        num_workers=worker_count,
        collate_fn=default_collate if batch_size else None,
        pin_memory=device.type == "cuda",
        multiprocessing_context="fork" if worker_count else None,
    )


def get_rank() -> int:
    """Return the index of this process under torchrun, or 0."""
    return int(os.environ.get("RANK", 0))


def initialize_distributed() -> tuple[torch.device, int]:
    """Join torchrun's process group, if there is one. Return the device and the rank of this process."""
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
        torch.backends.cudnn.benchmark = True
    if "RANK" in os.environ and not distributed.is_initialized():
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    return device, get_rank()


def create_autocast_context(device: torch.device) -> torch.autocast:
    """Compute in bfloat16 where the hardware supports it."""
    is_supported = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    # A CUDA graph cannot capture the cache of converted weights.
    return torch.autocast(device.type, torch.bfloat16, is_supported, cache_enabled=False)


@torch.inference_mode()
def run_inference(model: nn.Module, examples: list[ArrayDict]) -> list[NDArray[Any]]:
    """Return a trained model's outputs for `examples`, whose keys are the names of its parameters."""
    device = next(model.parameters()).device
    inputs = {name: torch.from_numpy(array).to(device) for name, array in stack_examples(examples).items()}
    with create_autocast_context(device):
        outputs = model.eval()(**inputs)
    return [output.float().cpu().numpy() for output in (outputs if isinstance(outputs, tuple) else [outputs])]


class _LossModule(nn.Module):
    """Presents a task's losses as the forward pass of its model, which `DistributedDataParallel` requires."""

    def __init__(self, model: nn.Module, task: Task) -> None:
        super().__init__()
        self.model = model
        self.compute_losses = task.compute_losses

    def forward(self, batch: TensorDict) -> TensorDict:
        losses = self.compute_losses(batch)
        return {name: value if name == "loss" else value.detach() for name, value in losses.items()}


def _create_step(
    model: nn.Module, task: Task, optimizer: MuonAdamW, device: torch.device
) -> Callable[[TensorDict], TensorDict]:
    """Return a function that updates `model` from one batch and returns the batch's losses."""
    loss_module: nn.Module = _LossModule(model, task)
    if distributed.is_initialized():
        loss_module = DistributedDataParallel(loss_module, find_unused_parameters=True)

    def run_step(batch: TensorDict) -> TensorDict:
        model.zero_grad()
        with create_autocast_context(device):
            losses = loss_module(batch)
        losses["loss"].backward()
        # Skipping a step with a non-finite gradient would need a branch, and so a wait for the GPU.
        for parameter in model.parameters():
            if parameter.grad is not None:
                parameter.grad.nan_to_num_(0, 0, 0)
        nn.utils.clip_grad_norm_(model.parameters(), _MAX_GRADIENT_NORM)
        optimizer.step()
        return {name: value.detach() for name, value in losses.items()}

    if task.supports_cuda_graph and device.type == "cuda" and not distributed.is_initialized():
        return CudaGraphStep(run_step)
    return run_step


def compute_learning_rate_factor(step: int, elapsed_fraction: float) -> float:
    """Return the schedule's factor: a linear warm-up by steps, a plateau, and a linear decay by time."""
    decay = (1 - elapsed_fraction) / _DECAY_FRACTION + _FINAL_LEARNING_RATE_FRACTION
    return min(step / _WARM_UP_STEP_COUNT, 1, decay)


def _average_across_processes(value: float, device: torch.device) -> float:
    if not distributed.is_initialized():
        return value
    total = torch.tensor(value, device=device)
    distributed.all_reduce(total)
    return float(total) / distributed.get_world_size()


def train_model(model: nn.Module, task: Task, config: TrainingConfig, checkpoint_path: Path) -> None:
    """Train `model`, which is on this process's device, for `config.minutes`, counting those in the checkpoint."""
    device, rank = initialize_distributed()
    optimizer = MuonAdamW(model, config.weight_decay, config.get_learning_rate_scale)
    elapsed_s, step = 0.0, 0
    if checkpoint_path.exists():
        checkpoint = torch.load(checkpoint_path, device)
        model.load_state_dict(checkpoint["model"])
        optimizer.load_state(checkpoint["optimiser"])
        elapsed_s, step = checkpoint["spent_s"], checkpoint["step"]
    model.train()
    run_step = _create_step(model, task, optimizer, device)
    batches = task.iterate_batches(step, device)

    duration_s, next_checkpoint_s = config.minutes * 60, elapsed_s + _CHECKPOINT_INTERVAL_S
    # On a CPU only this thread's own time counts, so that a busy machine trains as far as an idle one.
    read_clock = time.monotonic if device.type == "cuda" else time.thread_time
    steps_per_synchronization = _STEPS_PER_GPU_SYNCHRONIZATION if device.type == "cuda" else 1
    loss_history: list[dict[str, float]] = []
    with tqdm(desc=checkpoint_path.stem, total=round(duration_s), unit="s", disable=rank > 0) as progress:
        while elapsed_s < duration_s:
            start_s = read_clock()
            for _ in range(steps_per_synchronization):
                step += 1
                factor = compute_learning_rate_factor(step, elapsed_s / duration_s)
                optimizer.learning_rate.fill_(config.learning_rate * factor)
                losses = run_step(next(batches))
            loss_history.append({name: value.item() for name, value in losses.items()})
            elapsed_s += _average_across_processes(read_clock() - start_s, device)
            if rank == 0 and elapsed_s >= min(next_checkpoint_s, duration_s):
                states = {"model": model.state_dict(), "optimiser": optimizer.get_state()}
                with write_atomically(checkpoint_path) as temporary_path:
                    torch.save(states | {"spent_s": elapsed_s, "step": step}, temporary_path)
                means = {name: f"{np.mean([row[name] for row in loss_history]):.3g}" for name in losses}
                progress.set_postfix({"step": step} | means, refresh=False)
                next_checkpoint_s = elapsed_s + _CHECKPOINT_INTERVAL_S
                loss_history.clear()
            progress.update(int(min(elapsed_s, duration_s)) - progress.n)
