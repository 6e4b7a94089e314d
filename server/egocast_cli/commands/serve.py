"""`egocast serve`: run one node until it receives SIGINT or SIGTERM."""

import argparse
import asyncio
import gc
import logging
import resource

from egocast_cli.runtime import READY_PREFIX, run_event_loop
from egocast_cli.settings_arguments import add_settings_arguments, read_settings
from egocast_server.monitoring.json_formatter import JsonFormatter
from egocast_server.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add an option for each setting."""
    add_settings_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Configure logging, raise the file descriptor limit, and serve."""
    settings = read_settings(args)
    logging.getLogger("egocast_server").setLevel(logging.INFO)
    if settings.log_format == "json":
        handler = logging.StreamHandler()
        handler.setFormatter(JsonFormatter())
        logging.basicConfig(handlers=[handler])
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    run_event_loop(_serve_until_cancelled(settings))


async def _serve_until_cancelled(settings: Settings) -> None:
    from egocast_server.runner import run_server

    async with run_server(settings) as (url, node):
        # The objects allocated so far are never freed. Scanning them would block the loop for tens of milliseconds.
        gc.freeze()
        print(f"{READY_PREFIX}{url} with media on UDP port {node.udp_mux.port}", flush=True)
        try:
            await asyncio.Event().wait()
        finally:
            await node.drain_clients()
