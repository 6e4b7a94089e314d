"""`make bench`: runs benchmark scenarios, prints one table, and fails if a target is missed."""

import argparse
import sys
import time
import traceback
from pkgutil import resolve_name

import psutil

from benchmarks.results import format_table
from egocast_cli.arguments import parse_positive_float
from egocast_cli.runtime import run_event_loop

# The keys are the values of `make bench ONLY=`. A scenario is imported only after `run_event_loop` has limited the
# thread pools of the numerical libraries.
_DEFAULT_SCENARIOS = {
    "release_latency": "release_comparison:measure_latency",
    "release_cpu": "release_comparison:measure_cpu_time",
    "capacity": "capacity:measure_capacity",
    "newcomer": "avatar_build:measure_newcomer",
    "stages": "stage_latency:measure_stages",
    "latency": "baseline_comparison:measure_latency",
    "load": "baseline_comparison:measure_load",
    "overload": "overload:measure_overload",
    "crowd": "large_room:measure_large_room",
    "wire": "pose_encoding:measure_pose_encoding",
    "loss": "network_impairment:measure_packet_loss",
    "blackout": "network_impairment:measure_blackout",
    "uplink": "uplink_bitrate:measure_uplink_bitrate",
    "narrow_link": "narrow_link:measure_narrow_link",
    "link_step": "narrow_link:measure_link_step",
    "whip_loss": "narrow_link:measure_whip_loss",
    "lips": "expressions:measure_lips",
    "expression_size": "expressions:measure_expression_size",
    "expression_latency": "expressions:measure_expression_latency",
    "camera_fingers": "expressions:measure_camera_finger_latency",
    "viewer": "viewer:measure_viewer",
    "building": "avatar_build:measure_avatar_build",
    "starting": "startup:measure_startup",
}
SCENARIOS = _DEFAULT_SCENARIOS | {
    "full_size": "baseline_comparison:measure_full_size_latency",
    "streams": "stream_formats:measure_stream_formats",
    "commands": "cli_runtime:measure_commands",
    "memory": "memory:measure_memory",
}
_STEAL_WARNING_PERCENT = 0.5


async def _run_scenarios(names, duration_s, results_by_name):
    for name in names:
        start_s = time.monotonic()
        # Each call reports the interval since the previous call.
        psutil.cpu_times_percent()
        try:
            results_by_name[name] = await resolve_name(f"benchmarks.scenarios.{SCENARIOS[name]}")(duration_s)
        except Exception:
            traceback.print_exc()
        print(f"{name} took {time.monotonic() - start_s:.0f} s", file=sys.stderr, flush=True)
        steal_percent = psutil.cpu_times_percent().steal
        if steal_percent >= _STEAL_WARNING_PERCENT:
            print(f"CPU steal time was {steal_percent:g}% during {name}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("scenarios", nargs="*", choices=SCENARIOS)
    parser.add_argument(
        "--seconds", type=parse_positive_float, default=10, help="scales the duration of each scenario (default: 10)"
    )
    args = parser.parse_args()
    names = args.scenarios or list(_DEFAULT_SCENARIOS)
    results_by_name = {}
    try:
        run_event_loop(_run_scenarios(names, args.seconds, results_by_name))
    finally:
        print(format_table(results_by_name))
    results = [result for scenario_results in results_by_name.values() for result in scenario_results]
    is_complete = results_by_name.keys() == set(names)
    return 0 if is_complete and all(result.meets_targets for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
