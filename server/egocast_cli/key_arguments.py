"""The options that locate the signing key. They bypass `Settings`, so that `egocast token` does not load pydantic."""

import argparse
import os
from pathlib import Path

from egocast_server.defaults import get_default_data_directory

_HELP_BY_NAME = {
    "data_dir": "the server's data directory, which holds the generated key",
    "secret": "key that signs tokens",
    "secret_file": "file with one key per line; the first key signs",
}


def add_key_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --data-dir, --secret and --secret-file."""
    for name, help_text in _HELP_BY_NAME.items():
        variable = f"EGOCAST_{name.upper()}"
        option = f"--{name.replace('_', '-')}"
        parser.add_argument(option, default=os.environ.get(variable), help=f"{help_text} ({variable})")


def read_signing_key(args: argparse.Namespace) -> str:
    """Return the key that signs new tokens, according to the options of `add_key_arguments`."""
    from egocast_server.auth.signing_keys import SigningKeyProvider

    data_directory = Path(args.data_dir or get_default_data_directory())
    secret_file = Path(args.secret_file) if args.secret_file else None
    return SigningKeyProvider(data_directory, args.secret, secret_file).get_signing_key()
