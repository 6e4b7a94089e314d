"""Conversion of pydantic's validation errors to `InputError`."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError

from egocast.errors import InputError


def convert_validation_errors(errors: Iterable[Mapping[str, Any]]) -> InputError:
    """Return an error that names each invalid field. It omits the values, which may be secrets."""
    descriptions = []
    for error in errors:
        reason = error["msg"].removeprefix("Value error, ")
        descriptions.append(f"{error['loc'][-1]}: {reason}" if error["loc"] else reason)
    return InputError("; ".join(descriptions))


def validate_document[Model: BaseModel](model: type[Model], document: object) -> Model:
    """Return `document` as an instance of `model`, or raise `InputError`."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        raise convert_validation_errors(error.errors()) from None
