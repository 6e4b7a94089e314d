"""The avatar builds of one node. They run one at a time, and continue if their owner disconnects."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from egocast_engines.avatar import BuiltAvatar
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.errors import CapacityError
from egocast_server.monitoring import metrics

MAX_PENDING_PHOTOS = 4
_MAX_PENDING_VIDEO_JOBS = 8
_MAX_PENDING_COMPARISONS = 8
MAX_PENDING_EDITS_PER_OWNER = 4
_MAX_PENDING_EDITS = 32
type Job[Result] = Callable[[], Coroutine[Any, Any, Result]]


class BuildQueue:
    """Bounds the number of pending jobs, because each holds keyframes or a photo in memory."""

    def __init__(self) -> None:
        self._video_jobs: dict[ScopedName, asyncio.Task[None]] = {}
        self._photo_jobs: dict[ScopedName, asyncio.Task[None]] = {}
        self._comparison_jobs: dict[ScopedName, asyncio.Task[Any]] = {}
        self._placeholder_jobs: dict[ScopedName, asyncio.Task[None]] = {}
        self._pending_edit_counts = Counter[ScopedName]()
        self._build_lock = asyncio.Lock()
        self._edit_lock = asyncio.Lock()

    def has_job(self, owner: ScopedName) -> bool:
        """Return whether a build for `owner` is running or waiting."""
        return owner in self._video_jobs or owner in self._photo_jobs

    def has_edit(self, owner: ScopedName) -> bool:
        """Return whether an edit for `owner` is running or waiting."""
        return owner in self._pending_edit_counts

    def can_enqueue_video_job(self, owner: ScopedName) -> bool:
        """Return whether `owner` has no job and the queue is below its limit."""
        return not self.has_job(owner) and len(self._video_jobs) < _MAX_PENDING_VIDEO_JOBS

    def enqueue_video_job(self, owner: ScopedName, job: Job[None]) -> None:
        """Start `job` in the background, unless `owner` already has a job."""
        if not self.has_job(owner):
            _start_job(self._video_jobs, owner, job)

    def enqueue_photo_job(self, owner: ScopedName, job: Job[None]) -> asyncio.Task[None]:
        """Start `job` and return its task, or raise `CapacityError`."""
        if owner in self._photo_jobs:
            raise CapacityError("this identity is already sending a photo or a file; the limit is one at a time")
        if len(self._photo_jobs) >= MAX_PENDING_PHOTOS:
            raise CapacityError(f"too many photos and files are waiting; the limit is {MAX_PENDING_PHOTOS}")
        return _start_job(self._photo_jobs, owner, job)

    def enqueue_comparison_job[Result](self, owner: ScopedName, job: Job[Result]) -> asyncio.Task[Result] | None:
        """Start `job` and return its task. Return None if `owner` already has one, or the queue is at its limit."""
        if owner in self._comparison_jobs or len(self._comparison_jobs) >= _MAX_PENDING_COMPARISONS:
            return None
        return _start_job(self._comparison_jobs, owner, job)

    def enqueue_placeholder_job(self, owner: ScopedName, job: Job[None]) -> asyncio.Task[None]:
        """Start `job` unless `owner` already has one, and return the task of the owner's job."""
        return self._placeholder_jobs.get(owner) or _start_job(self._placeholder_jobs, owner, job)

    async def run_serialized_edit(self, owner: ScopedName, edit: Callable[[], Awaitable[object]]) -> None:
        """Run `edit` after the earlier edits and independently of the builds, or raise `CapacityError`."""
        if self._pending_edit_counts[owner] >= MAX_PENDING_EDITS_PER_OWNER:
            raise CapacityError(f"this identity has too many pending edits; the limit is {MAX_PENDING_EDITS_PER_OWNER}")
        if self._pending_edit_counts.total() >= _MAX_PENDING_EDITS:
            raise CapacityError(f"too many edits are waiting; the limit is {_MAX_PENDING_EDITS}")
        self._pending_edit_counts[owner] += 1
        try:
            async with self._edit_lock:
                await edit()
        finally:
            self._pending_edit_counts -= Counter([owner])

    async def run_serialized_call[Result](self, call: Callable[[], Awaitable[Result]]) -> Result:
        """Run `call` in turn with the builds, so that they use one core together, and an edit waits for at most one."""
        async with self._build_lock:
            return await call()

    async def run_serialized_build(self, build: Callable[[], Awaitable[BuiltAvatar]]) -> BuiltAvatar:
        """Call `build` after all earlier builds have ended, and record its duration."""
        async with self._build_lock:
            start_s = time.monotonic()
            built = await build()
            metrics.BUILD_DURATION.observe(time.monotonic() - start_s)
            return built

    def cancel_jobs(self, owner: ScopedName) -> None:
        """Cancel the jobs of `owner`."""
        for jobs in (self._video_jobs, self._photo_jobs, self._comparison_jobs):
            if owner in jobs:
                jobs[owner].cancel()

    def cancel_all_jobs(self) -> list[asyncio.Task[None]]:
        """Cancel every job, and return the tasks so that the caller can await them."""
        tasks = [
            *self._video_jobs.values(),
            *self._photo_jobs.values(),
            *self._comparison_jobs.values(),
            *self._placeholder_jobs.values(),
        ]
        for task in tasks:
            task.cancel()
        return tasks


def _start_job[Result](
    jobs: dict[ScopedName, asyncio.Task[Any]], owner: ScopedName, job: Job[Result]
) -> asyncio.Task[Result]:
    task = asyncio.create_task(job())
    jobs[owner] = task
    task.add_done_callback(lambda _: jobs.pop(owner))
    return task
