"""Room names and identities, qualified by the issuer of their token."""

import hashlib
import json
from typing import NamedTuple


class ScopedName(NamedTuple):
    """A room name or an identity. Equal names from different issuers are unrelated."""

    issuer: str
    name: str

    def compute_storage_key(self, kind: str, *qualifiers: str) -> str:
        """Return `HASH.kind`, which is safe as a file name, a NATS key or a subject. The hash is a stored format."""
        digest = hashlib.sha256(json.dumps([*self, *qualifiers]).encode()).hexdigest()
        return f"{digest}.{kind}"
