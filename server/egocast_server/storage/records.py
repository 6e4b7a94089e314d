"""The stored formats: versioned msgpack maps, whose keys are independent of attribute names."""

import hashlib
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import msgpack

from egocast.errors import EgocastError
from egocast.protocol.messages import AvatarQuality, AvatarShape
from egocast_engines.avatar import AppearanceLayers

FORMAT_VERSION = 1
HeightSource = Literal["measured", "stated", "assumed"]
PARSE_ERRORS = (ValueError, TypeError, KeyError)
"""What parsing a malformed record raises. An unsupported format version raises `EgocastError` instead."""


@dataclass(frozen=True)
class AvatarRecord:
    """An identity's avatar and the owner's choices. The default is that of a new identity."""

    glb: bytes = field(default=b"", repr=False)
    hash: str = ""
    betas: tuple[float, ...] = ()
    quality: AvatarQuality = "placeholder"
    unobserved_parts: tuple[str, ...] = ()
    """The parts of the body that the cameras did not observe."""
    shape: AvatarShape | None = None
    placeholder_chosen: bool = False
    rebuild_requested: bool = False
    height_source: HeightSource | None = None
    """`measured` for an avatar from video; `stated` or `assumed` for one from a photo; None if it is unknown."""
    is_deleted: bool = False
    """Whether the avatar was deleted, and its owner has not requested a new one."""
    is_uploaded: bool = False
    """Whether the avatar was converted from its owner's file, and not built from an appearance."""

    def get_roster_fields(self) -> dict[str, Any]:
        """Return the keys of a `member` message that describe this avatar."""
        return {"avatar_hash": self.hash, "avatar_quality": self.quality, "avatar_shape": self.shape}

    def to_bytes(self) -> bytes:
        """Return the stored form, which omits the fields of `CaptureState`."""
        return encode_record(
            {
                "glb": self.glb,
                "hash": self.hash,
                "betas": self.betas,
                "quality": self.quality,
                "unseen": self.unobserved_parts,
                "shape": self.shape,
                "placeholder_chosen": self.placeholder_chosen,
                "rebuild_requested": self.rebuild_requested,
            }
        )

    @staticmethod
    def from_bytes(stored: bytes) -> AvatarRecord:
        """Parse the result of `to_bytes`. Malformed data raises one of `PARSE_ERRORS`."""
        values = decode_record(stored)
        record = AvatarRecord(
            glb=values["glb"],
            hash=values["hash"],
            betas=tuple(map(float, values.get("betas", ()))),
            quality=values.get("quality", "placeholder"),
            unobserved_parts=tuple(values.get("unseen", ())),
            shape=values.get("shape"),
            placeholder_chosen=values["placeholder_chosen"],
            rebuild_requested=bool(values.get("rebuild_requested", False)),
        )
        if record.hash != (compute_content_hash(record.glb) if record.glb else ""):
            raise ValueError("glb does not match hash")
        if record.quality not in get_args(AvatarQuality) or record.shape not in (None, *get_args(AvatarShape)):
            raise ValueError("quality or shape has an unknown value")
        if not isinstance(record.placeholder_chosen, bool):
            raise TypeError("placeholder_chosen is not a boolean")
        return record


@dataclass(frozen=True)
class CaptureState:
    """The fields of an `AvatarRecord` that release 0.1.0 lacks.

    They are stored separately, because a release 0.1.0 node in the same cluster would discard an avatar record with
    unknown keys. They apply only while the avatar's hash is `avatar_hash`.
    """

    avatar_hash: str
    height_source: HeightSource | None
    is_deleted: bool
    is_uploaded: bool = False

    def to_bytes(self) -> bytes:
        """Return the stored form."""
        return encode_record(
            {
                "hash": self.avatar_hash,
                "height_source": self.height_source,
                "deleted": self.is_deleted,
                "uploaded": self.is_uploaded,
            }
        )

    @staticmethod
    def from_bytes(stored: bytes) -> CaptureState:
        """Parse the result of `to_bytes`. Malformed data raises one of `PARSE_ERRORS`."""
        values = decode_record(stored)
        return CaptureState(
            values["hash"], values["height_source"], bool(values["deleted"]), bool(values.get("uploaded"))
        )


@dataclass(frozen=True)
class LayersRecord:
    """An identity's appearance layers, and the hashes of the GLBs that they apply to.

    A release 0.1.0 node replaces an avatar without updating its layers, which then match no stored GLB.
    """

    layers: AppearanceLayers
    avatar_hashes: tuple[str, ...]

    def matches_avatar(self, avatar: AvatarRecord) -> bool:
        """Return whether the layers were stored for the GLB of `avatar`."""
        return avatar.hash in self.avatar_hashes

    def to_bytes(self) -> bytes:
        """Return the stored form."""
        return encode_record({"layers": self.layers.to_bytes(), "hashes": self.avatar_hashes})

    @staticmethod
    def from_bytes(stored: bytes) -> LayersRecord:
        """Parse the result of `to_bytes`. Malformed data raises one of `PARSE_ERRORS`."""
        values = decode_record(stored)
        return LayersRecord(AppearanceLayers.from_bytes(values["layers"]), tuple(values["hashes"]))


def compute_content_hash(glb: bytes) -> str:
    """Return the SHA-256 of `glb` in hexadecimal, which names it in download URLs."""
    return hashlib.sha256(glb).hexdigest()


def encode_record(fields: dict[str, Any]) -> bytes:
    """Return `fields` as msgpack, with the format version."""
    packed: bytes = msgpack.packb({"format": FORMAT_VERSION, **fields})
    return packed


def decode_record(stored: bytes) -> dict[str, Any]:
    """Parse the result of `encode_record`. Another format version raises `EgocastError`."""
    fields = dict(msgpack.unpackb(stored, use_list=False))
    if (version := fields.pop("format")) != FORMAT_VERSION:
        raise EgocastError(f"the stored record has format {version}; this server reads {FORMAT_VERSION}")
    return fields
