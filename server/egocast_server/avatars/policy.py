"""The rules for when video is captured, which build is stored, and what the stored record then says."""

from dataclasses import replace

from egocast.protocol.messages import AvatarQuality
from egocast_engines.avatar import AppearanceLayers, BuiltAvatar
from egocast_engines.avatar.appearance.layers import SOURCES
from egocast_server.storage.records import AvatarRecord, compute_content_hash


def is_build_required(record: AvatarRecord) -> bool:
    """Return whether the owner's video should be captured. Only a rebuild overrides the placeholder or a deletion."""
    if record.rebuild_requested:
        return True
    return not (record.placeholder_chosen or record.is_deleted or record.quality == "final")


def should_replace_avatar(record: AvatarRecord, built: BuiltAvatar, is_first_since_join: bool) -> bool:
    """Return whether to store a build from video.

    A provisional avatar with a measured body is kept until a final one replaces it. The first build after a join also
    replaces it, because the wearer may have changed, and an avatar without head tracking never becomes final.
    """
    if not is_build_required(record):
        return False
    return is_first_since_join or record.rebuild_requested or not record.betas or built.quality == "final"


def is_replaceable_automatically(record: AvatarRecord) -> bool:
    """Return whether a different wearer causes a new capture.

    A record from release 0.1.0 has no `height_source`. The comparison then determines whether it is from a photo.
    """
    return record.quality == "final" and not record.placeholder_chosen and record.height_source in ("measured", None)


def is_portrait(built: BuiltAvatar) -> bool:
    """Return whether a build from a photo describes only the head, so that it leaves the body to another source."""
    return bool(built.layers.get_layer("portrait") and not built.layers.get_layer("photo"))


def merge_layers(stored: AppearanceLayers, measured: AppearanceLayers) -> AppearanceLayers:
    """Return `stored` with the layers of a new build. A build from video also removes a full-length photo's layer."""
    merged = stored.with_layer("photo", None) if measured.get_layer("headset") else stored
    for source in SOURCES:
        if layer := measured.get_layer(source):
            merged = merged.with_layer(source, layer)
    return merged


def matches_layers(built: BuiltAvatar, layers: AppearanceLayers) -> bool:
    """Return whether `built`, which used only its own layers, is also the avatar of `layers`."""
    return all(layers.get_layer(source) is built.layers.get_layer(source) for source in SOURCES)


def create_measured_record(previous: AvatarRecord, built: BuiltAvatar) -> AvatarRecord:
    """Return the record of a build from video or from a full-length photo, which ends a requested rebuild."""
    return AvatarRecord(
        glb=built.glb,
        hash=compute_content_hash(built.glb),
        betas=tuple(map(float, built.betas)),
        quality="final" if built.quality == "final" else "provisional",
        unobserved_parts=built.unobserved_parts,
        shape=built.shape,
        placeholder_chosen=previous.placeholder_chosen,
        height_source=built.height_source,
    )


def create_uploaded_record(previous: AvatarRecord, built: BuiltAvatar, betas: tuple[float, ...]) -> AvatarRecord:
    """Return the record of a converted file. It is never rescaled, and video replaces it only after a rebuild."""
    return replace(create_measured_record(previous, built), betas=betas, height_source="stated", is_uploaded=True)


def create_edited_record(previous: AvatarRecord, built: BuiltAvatar) -> AvatarRecord:
    """Return the record after an edit or a portrait. It neither starts nor stops a capture."""
    layers = built.layers
    is_from_video = bool(layers.get_layer("headset") and not layers.get_layer("photo"))
    has_body = is_from_video or bool(layers.get_layer("photo"))
    quality: AvatarQuality = previous.quality
    if previous.is_deleted:
        quality = "final"
    elif quality == "placeholder" and layers.get_layer("portrait"):
        quality = "provisional"
    return replace(
        previous,
        glb=built.glb,
        hash=compute_content_hash(built.glb),
        betas=tuple(map(float, built.betas)) if has_body else (),  # The tracker must not adopt a default shape.
        quality=quality,
        shape=None if quality == "placeholder" else built.shape,
        height_source=previous.height_source or ("measured" if is_from_video else "stated"),
        is_deleted=False,
        is_uploaded=False,
    )
