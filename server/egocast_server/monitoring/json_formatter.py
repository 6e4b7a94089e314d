"""The JSON log format: one object per line."""

import json
import logging
from datetime import UTC, datetime

_ALLOWED_EXTRA_FIELDS = ("event", "issuer", "room", "identity", "role", "reason", "quality", "host")


class JsonFormatter(logging.Formatter):
    """Includes only known extra fields, so that a library cannot add a request's headers to the log."""

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in _ALLOWED_EXTRA_FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return json.dumps(line)
