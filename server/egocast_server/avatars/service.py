"""Decides when an avatar is captured and which build is stored, and applies its owner's changes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from egocast.errors import EgocastError, FullError, InputError
from egocast_engines.avatar import AppearanceLayers, BuildInput, BuiltAvatar
from egocast_engines.calibration.rig_monitor import RigMonitor
from egocast_engines.paths import ModelPaths
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.build_queue import BuildQueue, Job
from egocast_server.avatars.builders import (
    AvatarBuildFunction,
    PhotoUpload,
    WearerComparison,
    build_avatar_from_layers,
    build_avatar_from_upload,
    compare_wearer_in_subprocess,
    import_avatar_in_subprocess,
    run_rig_diagnosis,
)
from egocast_server.avatars.editor import AvatarEditor, AvatarUpdate
from egocast_server.avatars.placeholders import PlaceholderCache
from egocast_server.avatars.policy import (
    create_uploaded_record,
    is_build_required,
    is_replaceable_automatically,
    should_replace_avatar,
)
from egocast_server.avatars.subprocess_runner import BuilderProcess, call_in_subprocess
from egocast_server.avatars.subscriptions import AvatarSubscriber, AvatarSubscriptions
from egocast_server.cluster.requests import ApplyAvatarChange, AvatarChange, GetBuildState
from egocast_server.cluster.rpc import ClusterRpc
from egocast_server.errors import CapacityError
from egocast_server.monitoring import metrics
from egocast_server.monitoring.status import AvatarState
from egocast_server.storage.blob_store import BlobStore
from egocast_server.storage.records import AvatarRecord
from egocast_server.storage.repositories import AvatarRepository

_MAX_UPDATE_ATTEMPTS = 4
_PLACEHOLDER_TIMEOUT_S = 4.0
_log = logging.getLogger(__name__)


class AvatarService:
    """Keeps the stored avatars and the connected headsets consistent, on this node and on its peers."""

    def __init__(
        self,
        store: AvatarRepository,
        builder: BuilderProcess,
        build_function: AvatarBuildFunction,
        placeholder_glb: bytes,
        model_paths: ModelPaths,
        rpc: ClusterRpc,
        shared_blobs: BlobStore | None,
    ) -> None:
        self.store = store
        self.on_update: Callable[[ScopedName, AvatarRecord], None] = lambda owner, record: None
        """Called once in the cluster for each change of an avatar or of its visibility, with the stored record."""
        self._builder = builder
        self.editor = AvatarEditor(store, self._builder)
        self.placeholders = PlaceholderCache(
            partial(build_avatar_from_layers, self._builder), placeholder_glb, shared_blobs
        )
        self._build_function = build_function
        self._model_paths = model_paths
        self._rpc = rpc
        self._queue = BuildQueue()
        self._subscriptions = AvatarSubscriptions(self.placeholders)
        # Jobs are canceled only while this lock is held, so a cancellation never interrupts a save.
        self._record_lock = asyncio.Lock()
        self._diagnosis_lock = asyncio.Lock()
        rpc.register_handler(ApplyAvatarChange, self._handle_change_request)
        rpc.register_handler(GetBuildState, self._handle_build_state_request)

    def get_visible_avatar(self, owner: ScopedName, record: AvatarRecord) -> AvatarRecord:
        """Return the avatar that the room sees: `record`, or the owner's placeholder."""
        return self._subscriptions.get_visible_avatar(owner, record)

    @asynccontextmanager
    async def subscribe_session(self, owner: ScopedName, subscriber: AvatarSubscriber) -> AsyncIterator[None]:
        """Apply the owner's current avatar and capture state to `subscriber`, until the context exits."""
        async with self._record_lock:
            await self._subscriptions.add_subscriber(owner, subscriber, await self.store.load_avatar(owner))
        self._queue.enqueue_placeholder_job(owner, partial(self._show_own_placeholder, owner))
        try:
            yield
        finally:
            self._subscriptions.remove_subscriber(owner, subscriber)

    async def wait_for_placeholder(self, owner: ScopedName) -> None:
        """Wait a limited time for the owner's placeholder, which may be queued behind other builds."""
        task = self._queue.enqueue_placeholder_job(owner, partial(self._show_own_placeholder, owner))
        await asyncio.wait([task], timeout=_PLACEHOLDER_TIMEOUT_S)

    def get_override_state(self, owner: ScopedName) -> AvatarState | None:
        """Return whether a subscribed owner's avatar is hidden, deleted or being built, which its quality omits."""
        return self._subscriptions.get_hidden_state(owner) or ("building" if self.is_building(owner) else None)

    def is_building(self, owner: ScopedName) -> bool:
        """Return whether a build for `owner` is running or waiting on this node."""
        return self._queue.has_job(owner)

    async def is_building_in_cluster(self, owner: ScopedName) -> bool:
        """Return whether a build for `owner` is running or waiting on any node."""
        return any(await self._rpc.call_all_nodes(GetBuildState(*owner)))

    def can_enqueue_build(self, owner: ScopedName) -> bool:
        """Return whether the queue has capacity for a build from the owner's video."""
        return self._queue.can_enqueue_video_job(owner)

    def start_build(self, owner: ScopedName, build_input: BuildInput) -> None:
        """Build from video in the background, unless a build for `owner` is already pending."""
        self._queue.enqueue_video_job(owner, partial(self._run_video_build, owner, build_input))

    async def build_from_photo(self, owner: ScopedName, receive_photo: Callable[[], Awaitable[PhotoUpload]]) -> None:
        """Combine a photo with the stored layers. After an error, the avatar is unchanged.

        `receive_photo` is called only if the queue has capacity, which bounds the memory that uploads use.
        """
        await self.run_upload(owner, partial(self._run_photo_build, owner, receive_photo))

    async def call_builder[Argument, Result](
        self, function: Callable[[Argument], Result], argument: Argument
    ) -> Result:
        """Return `function(argument)`, computed in a new process after the earlier builds."""
        return await self._queue.run_serialized_call(partial(call_in_subprocess, function, argument))

    async def diagnose_rig(self, monitor: RigMonitor, is_obsolete: Callable[[], bool]) -> RigMonitor:
        """Return `monitor` after its diagnosis, which is skipped if it is obsolete when its turn comes."""
        async with self._diagnosis_lock:  # A build or an edit waits for at most one diagnosis.
            return monitor if is_obsolete() else await self._builder.call_function(run_rig_diagnosis, monitor)

    async def run_upload(self, owner: ScopedName, job: Job[None]) -> None:
        """Run `job`, which receives and processes a file, if the queue has capacity for it."""
        task = self._queue.enqueue_photo_job(owner, job)
        await asyncio.wait([task])
        if task.cancelled():
            raise InputError("the upload was discarded: the avatar was deleted, hidden or rebuilt, or the node stopped")
        task.result()

    async def import_file(self, owner: ScopedName, receive_file: Callable[[], Awaitable[bytes]]) -> None:
        """Replace the avatar with a converted VRM or GLB. The layers are kept, so that an edit returns to them."""

        async def convert_file(content: bytes, previous: AvatarRecord) -> AvatarUpdate:
            betas = () if previous.height_source == "assumed" else previous.betas
            built = await self._queue.run_serialized_build(partial(import_avatar_in_subprocess, content, betas))
            layers = await self.editor.load_layers(owner, previous)
            return AvatarUpdate(create_uploaded_record(previous, built, betas), layers)

        async def receive_and_convert() -> None:
            await self._commit_update(owner, partial(convert_file, await receive_file()))

        await self.run_upload(owner, receive_and_convert)

    async def edit_appearance(self, owner: ScopedName, patch: object) -> None:
        """Apply the JSON merge patch `patch` to the owner's edits, and show the resulting avatar."""
        AppearanceLayers().with_patch(patch)  # An invalid patch fails without waiting.
        apply_patch = partial(self.editor.apply_patch, owner, patch)
        await self._queue.run_serialized_edit(owner, partial(self._commit_update, owner, apply_patch))

    async def verify_wearer(self, owner: ScopedName, build_input: BuildInput) -> WearerComparison:
        """Compare the wearer with their automatic avatar, and capture a new one if they clearly differ.

        Returns:
            `same` also for an avatar that is hidden, deleted or from a photo, because video never replaces those.
            `unknown` if the keyframes are inconclusive, the queue is full or the comparison failed.
        """
        task = self._queue.enqueue_comparison_job(owner, partial(self._run_wearer_comparison, owner, build_input))
        if task is None:
            return "unknown"
        await asyncio.wait([task])
        return "unknown" if task.cancelled() else task.result()

    async def apply_measured_height(self, owner: ScopedName, eye_height_m: float) -> None:
        """Rescale a photo avatar whose height was assumed, to the eye height that the owner's headset measured."""
        # The session may end meanwhile, which must not interrupt the save.
        await asyncio.shield(self._commit_update(owner, partial(self.editor.apply_height, owner, eye_height_m)))

    async def apply_change(self, owner: ScopedName, change: AvatarChange) -> None:
        """Apply `change` on this node and on every peer that has a session or a build for `owner`."""
        try:
            await self._apply_local_change(owner, change)
            if change != "rebuild":
                self.on_update(owner, await self.store.load_avatar(owner))
        finally:
            await self._rpc.broadcast_command(ApplyAvatarChange(*owner, change))

    async def close(self) -> None:
        """Cancel all builds."""
        async with self._record_lock:
            tasks = self._queue.cancel_all_jobs()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _handle_change_request(self, request: ApplyAvatarChange) -> None:
        owner = ScopedName(request.issuer, request.identity)
        if self._subscriptions.has_subscriber(owner) or self.is_building(owner) or self._queue.has_edit(owner):
            await self._apply_local_change(owner, request.change)
        elif request.change == "delete":  # A release 0.1.0 node does not know the layers.
            await self.store.erase_layers(owner)

    async def _handle_build_state_request(self, request: GetBuildState) -> bool:
        return self.is_building(ScopedName(request.issuer, request.identity))

    async def _apply_local_change(self, owner: ScopedName, change: AvatarChange) -> None:
        async with self._record_lock:
            match change:
                case "rebuild":
                    await self._request_rebuild(owner)
                case "delete":
                    await self._delete_avatar(owner)
                case "hide" | "show":
                    await self._set_placeholder_chosen(owner, change == "hide")
                case "built":
                    await self._subscriptions.publish_record(owner, await self.store.load_avatar(owner))

    async def _request_rebuild(self, owner: ScopedName) -> None:
        record = await self.store.load_avatar(owner)
        await self.store.save_avatar(owner, replace(record, rebuild_requested=True, is_deleted=False))
        self._queue.cancel_jobs(owner)
        self._subscriptions.set_capture_enabled(owner, True)

    async def _delete_avatar(self, owner: ScopedName) -> None:
        self._queue.cancel_jobs(owner)
        self._subscriptions.set_capture_enabled(owner, False)
        await self._subscriptions.apply_record(owner, AvatarRecord(is_deleted=True))
        record = await self.store.load_avatar(owner)
        await self.store.delete_avatar(owner, record.placeholder_chosen)

    async def _set_placeholder_chosen(self, owner: ScopedName, is_chosen: bool) -> None:
        stored = await self.store.load_avatar(owner)
        record = replace(stored, placeholder_chosen=is_chosen)
        if is_chosen:
            record = replace(record, rebuild_requested=False)
            self._queue.cancel_jobs(owner)
        # Publish before saving, so that a full disk cannot keep the avatar visible or the capture running.
        await self._subscriptions.publish_record(owner, record)
        if record != stored:
            await self.store.save_avatar(owner, record)
        if is_build_required(record):
            self._subscriptions.set_capture_enabled(owner, True)

    async def _run_wearer_comparison(self, owner: ScopedName, build_input: BuildInput) -> WearerComparison:
        try:
            compared = await self.store.load_avatar(owner)
            if not is_replaceable_automatically(compared):
                return "same"
            layers = await self.editor.load_applied_layers(owner, compared)
            compare = partial(
                compare_wearer_in_subprocess, self._builder, compared, layers, build_input, self._model_paths
            )
            result = await self._queue.run_serialized_call(compare)
            if result != "different":
                return result
            async with self._record_lock:
                record = await self.store.load_avatar(owner)
                if record != compared:  # The owner has changed the avatar during the comparison.
                    return "same"
                await self.store.save_avatar(owner, replace(record, rebuild_requested=True))
                self._subscriptions.set_capture_enabled(owner, True)
        except (EgocastError, OSError) as error:
            _log.warning("could not compare %r with their avatar: %s", owner.name, error)
            return "unknown"
        fields = {"event": "wearer_changed", "issuer": owner.issuer, "identity": owner.name}
        _log.info("%r no longer matches their avatar; capturing a new one", owner.name, extra=fields)
        return "different"

    async def _show_own_placeholder(self, owner: ScopedName) -> None:
        """Replace the default placeholder once the owner's is built."""
        initial = self.placeholders.get_available_placeholder(owner.name)
        await self.placeholders.prepare_placeholder(owner.name)
        if self.placeholders.get_available_placeholder(owner.name).hash == initial.hash:
            return
        self.placeholders.discard_unused_placeholders(self._subscriptions.list_identities())
        with suppress(EgocastError, OSError):  # The default placeholder then stays.
            async with self._record_lock:
                await self._subscriptions.refresh_placeholder(owner, await self.store.load_avatar(owner))

    async def _run_video_build(self, owner: ScopedName, build_input: BuildInput) -> None:
        try:
            built = await self._queue.run_serialized_build(partial(self._build_function, build_input, owner.name))
            if built.quality == "fallback":
                raise InputError("no avatar could be built: the cameras show no body; check the lenses and the rig")
            await self._store_build_result(owner, built, is_from_photo=False)
        except (EgocastError, OSError) as error:
            _record_build_failure(error)
            fields = {"event": "avatar_failed", "issuer": owner.issuer, "identity": owner.name, "reason": str(error)}
            _log.warning("no avatar for %r: %s", owner.name, error, extra=fields)
            client_error = error if isinstance(error, EgocastError) else EgocastError("the avatar build failed")
            self._subscriptions.report_error(owner, client_error)

    async def _run_photo_build(self, owner: ScopedName, receive_photo: Callable[[], Awaitable[PhotoUpload]]) -> None:
        photo = await receive_photo()
        try:
            built = await self._queue.run_serialized_build(
                partial(build_avatar_from_upload, photo, owner.name, self._model_paths)
            )
            await self._store_build_result(owner, built, is_from_photo=True)
        except (EgocastError, OSError) as error:
            _record_build_failure(error)
            raise

    async def _store_build_result(self, owner: ScopedName, built: BuiltAvatar, is_from_photo: bool) -> None:
        async def combine_with_stored_layers(previous: AvatarRecord) -> AvatarUpdate | None:
            if is_from_photo or should_replace_avatar(previous, built, self._subscriptions.is_newly_joined(owner)):
                return await self.editor.apply_build(owner, built, previous)
            return None

        if record := await self._commit_update(owner, combine_with_stored_layers):
            self._subscriptions.clear_newly_joined(owner)
            fields = {
                "event": "avatar_built",
                "issuer": owner.issuer,
                "identity": owner.name,
                "quality": record.quality,
            }
            _log.info("built a %s avatar for %r", record.quality, owner.name, extra=fields)
        metrics.BUILDS["built"].inc()

    async def _commit_update(
        self, owner: ScopedName, create_update: Callable[[AvatarRecord], Awaitable[AvatarUpdate | None]]
    ) -> AvatarRecord | None:
        """Store and publish the update that `create_update` derives from the stored record, unless that is None.

        `create_update` may be slow, so it runs without the lock, and again if the record has changed meanwhile.
        """
        for _ in range(_MAX_UPDATE_ATTEMPTS):
            previous = await self.store.load_avatar(owner)
            update = await create_update(previous)
            async with self._record_lock:
                if await self.store.load_avatar(owner) != previous:
                    continue
                if update is None:
                    await self._subscriptions.publish_record(owner, previous)
                    return None
                await self.editor.save_update(owner, previous, update)
                self.on_update(owner, update.record)
                await self._subscriptions.publish_record(owner, update.record)
            await self._announce_new_avatar(owner)
            return update.record
        raise CapacityError("other requests keep changing this avatar; try again")

    async def _announce_new_avatar(self, owner: ScopedName) -> None:
        try:
            await self._rpc.broadcast_command(ApplyAvatarChange(*owner, "built"))
        except FullError as error:  # The avatar is stored, so the owner's next join on any node loads it.
            _log.warning("another node was not notified of the new avatar of %r: %s", owner.name, error)


def _record_build_failure(error: Exception) -> None:
    metrics.BUILDS["no_body" if isinstance(error, InputError) else "failed"].inc()
