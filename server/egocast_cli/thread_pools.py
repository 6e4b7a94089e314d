"""Limits the thread pools of numerical libraries."""

import os

_THREAD_COUNT_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def limit_thread_pools() -> None:
    """Default each pool to one thread: the arrays are small, so further threads would only busy-wait.

    The libraries read these variables when they are loaded, so call this before importing NumPy or OpenCV.
    """
    for variable in _THREAD_COUNT_VARIABLES:
        os.environ.setdefault(variable, "1")
