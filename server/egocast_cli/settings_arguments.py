"""The options of `egocast serve`, one for each field of `Settings`."""

import argparse

from egocast_server.settings import Settings


def add_settings_arguments(parser: argparse.ArgumentParser) -> None:
    """Add an option for each setting. `Settings` applies the environment and the defaults to omitted options."""
    for name, field in Settings.model_fields.items():
        default = field.get_default(call_default_factory=True)
        default_text = "" if default is None else f"; default {default}"
        help_text = f"{field.description} (EGOCAST_{name.upper()}{default_text})"
        parser.add_argument(f"--{name.replace('_', '-')}", default=argparse.SUPPRESS, help=help_text.replace("%", "%%"))


def read_settings(args: argparse.Namespace) -> Settings:
    """Return the settings for the parsed options, or raise `InputError`."""
    return Settings(**{name: value for name, value in vars(args).items() if name in Settings.model_fields})
