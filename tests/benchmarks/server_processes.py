"""Starts the servers under test, reads their memory use, and pins them to cores."""

import os
from collections import Counter
from contextlib import contextmanager, suppress

import psutil

from egocast_cli.simulation.server_process import start_server_process


def start_egocast_server(*options):
    return start_server_process("--port", "0", "--max-headsets", "8", *options)


def start_instrumented_server(*options):
    return start_server_process(*map(str, options), program=["benchmarks.instrumented_server"])


def start_baseline_server():
    return start_server_process(program=["benchmarks.baseline.server"])


def _list_processes(server):
    process = psutil.Process(server.pid)
    return [process, *process.children(recursive=True)]


def runs_module(process, module_name):
    """Return whether `process` is running a module whose name ends with `module_name`."""
    with suppress(psutil.NoSuchProcess):
        return any(word.endswith(module_name) for word in process.cmdline())
    return False


def find_child_process(server, module_name):
    return next(process for process in _list_processes(server) if runs_module(process, module_name))


def get_memory_mb(server):
    """Return the resident memory of the server's processes. A library that several of them map counts once."""
    anonymous_bytes = 0
    file_bytes_by_path = Counter()
    for process in _list_processes(server):
        mappings = process.memory_maps()
        anonymous_bytes += sum(mapping.anonymous for mapping in mappings)
        file_bytes_by_path |= Counter({mapping.path: mapping.rss - mapping.anonymous for mapping in mappings})
    return (anonymous_bytes + file_bytes_by_path.total()) / 1e6


def _set_affinity(pid, cores):
    with suppress(psutil.NoSuchProcess):
        for thread in psutil.Process(pid).threads():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, cores)


@contextmanager
def pin_server_to_one_core(server):
    """Pin the server to one core, and this process, which runs the clients, to the others."""
    cores = sorted(os.sched_getaffinity(0))
    for process in _list_processes(server):
        _set_affinity(process.pid, cores[:1])
    _set_affinity(os.getpid(), cores[1:] or cores)
    try:
        yield
    finally:
        _set_affinity(os.getpid(), cores)
