"""The most recently generated sequences, on the training device."""

from collections.abc import Iterator
from queue import Queue
from threading import Thread

import torch
from torch import Tensor

from egocast_training.engine.trainer import TensorDict, create_data_loader
from egocast_training.synthetic.online.sequence_source import SequenceSource

_PREFETCHED_GROUP_COUNT = 12


class RingBuffer:
    """Named tensors with one row for each of the latest `capacity` items, a multiple of the number added at once."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.capacity = capacity
        self.device = device
        self.tensors: TensorDict = {}
        self.added_count = 0

    def __len__(self) -> int:
        return min(self.added_count, self.capacity)

    def add_rows(self, rows: TensorDict) -> range:
        """Replace the oldest rows, and return their indices."""
        start = self.added_count % self.capacity
        indices = range(start, start + len(next(iter(rows.values()))))
        for name, values in rows.items():
            if name not in self.tensors:
                self.tensors[name] = values.new_empty((self.capacity, *values.shape[1:]), device=self.device)
            self.tensors[name][indices.start : indices.stop].copy_(values, non_blocking=True)
        self.added_count += len(indices)
        return indices


class SequencePool(RingBuffer):
    """Holds the arrays of `SequenceSource`, and each sequence's mesh.

    For a GPU, worker processes generate sequences ahead. `tensors["meshes"]` has the `Mesh` structs of rasterizer.cu.
    """

    def __init__(self, source: SequenceSource, group_count: int, first_seed: int, device: torch.device) -> None:
        super().__init__(group_count * source.group_size, device)
        self.assets = source.assets
        self.meshes: dict[int, tuple[Tensor, Tensor]] = {}
        """The packed vertices and faces, by row index."""
        self._groups: Iterator[TensorDict] = iter(create_data_loader(source, first_seed, None, device))
        self._prefetched_groups: Queue[TensorDict | Exception] | None = None
        if device.type == "cuda":
            self._prefetched_groups = Queue(_PREFETCHED_GROUP_COUNT)
            Thread(target=self._prefetch_groups, args=[self._prefetched_groups], daemon=True).start()

    def _prefetch_groups(self, queue: Queue[TensorDict | Exception]) -> None:
        try:
            for group in self._groups:
                queue.put(group)
        except Exception as error:
            queue.put(error)

    def is_group_ready(self) -> bool:
        """Whether `add_group` would return without waiting for a worker process."""
        return self._prefetched_groups is None or not self._prefetched_groups.empty()

    def add_group(self) -> Tensor:
        """Replace the oldest sequences with one new group, and return their row indices."""
        group = next(self._groups) if self._prefetched_groups is None else self._prefetched_groups.get()
        if isinstance(group, Exception):
            raise group
        vertex_counts, face_counts = group.pop("mesh_sizes").T.tolist()
        vertices = group.pop("vertices").to(self.device, non_blocking=True).split(vertex_counts)
        faces = group.pop("faces").to(self.device, non_blocking=True).split(face_counts)
        meshes = list(zip(vertices, faces, strict=True))
        structs = [[*(part.data_ptr() for part in mesh), *map(len, mesh)] for mesh in meshes]
        indices = self.add_rows(group | {"meshes": torch.tensor(structs, pin_memory=self.device.type == "cuda")})
        self.meshes.update(zip(indices, meshes, strict=True))
        return torch.arange(indices.start, indices.stop, device=self.device)
