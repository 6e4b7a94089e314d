"""`egocast bench`: measure a server under the load of simulated headsets and viewers."""

import argparse
import json
from contextlib import AsyncExitStack

from egocast_cli.arguments import parse_positive_float, parse_positive_int
from egocast_cli.key_arguments import add_key_arguments, read_signing_key
from egocast_cli.runtime import run_event_loop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the command's options to `parser`."""
    parser.add_argument(
        "--headsets",
        type=parse_positive_int,
        default=1,
        metavar="COUNT",
        help="the number of simulated headsets, each of which streams a bundled recording (default: %(default)s)",
    )
    parser.add_argument(
        "--viewers",
        type=parse_positive_int,
        default=1,
        metavar="COUNT",
        help="the number of clients that receive the poses (default: %(default)s)",
    )
    parser.add_argument(
        "--seconds",
        type=parse_positive_float,
        default=10.0,
        help="the duration of the measurement, which starts once the avatars are built and the rigs checked "
        "(default: %(default)g)",
    )
    parser.add_argument(
        "--url",
        help="the server to measure; tokens are signed with the key that the options below select "
        "(default: start a temporary server)",
    )
    parser.add_argument("--json", action="store_true", help="print the metrics as one JSON object")
    add_key_arguments(parser)


def run_command(args: argparse.Namespace) -> None:
    """Run the load test and print its metrics."""
    run_event_loop(_run_benchmark(args))


async def _run_benchmark(args: argparse.Namespace) -> None:
    from egocast_cli.simulation.load_generator import run_load_test
    from egocast_cli.simulation.server_process import ServerEndpoint, start_server_process

    async with AsyncExitStack() as stack:
        if args.url:
            server = ServerEndpoint(args.url, read_signing_key(args))
        else:
            options = ("--port", "0", "--max-headsets", str(args.headsets))
            server = await stack.enter_async_context(start_server_process(*options))
        metrics = await run_load_test(server, args.headsets, args.viewers, args.seconds)
    if args.json:
        print(json.dumps(metrics))
    else:
        for name, value in metrics.items():
            print(f"{name:<26}{'not measured' if value is None else value}")
