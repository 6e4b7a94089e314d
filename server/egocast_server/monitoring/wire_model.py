"""The base of pydantic models whose serialized keys are independent of their attribute names."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class WireModel(BaseModel):
    """Each field declares its key with `declare_key`. Unknown keys are ignored."""

    model_config = ConfigDict(
        validate_by_name=True, serialize_by_alias=True, json_schema_serialization_defaults_required=True
    )


def declare_key(key: str, default: Any = ...) -> Any:
    """Return a field that is serialized as `key`. It is required unless `default` is given."""
    return Field(default, alias=key)


def declare_optional_key(key: str) -> Any:
    """Return a field that is serialized as `key`, or omitted if it is None, as in a release 0.1.0 node's status."""
    return Field(None, alias=key, exclude_if=lambda value: value is None)
