"""Compiles CUDA kernels for the CPU, so that their logic can be tested without a GPU. A warp has one thread."""

import ctypes
import re
import subprocess

import torch

_CUDA_EMULATION = """
#include <cmath>
#include <cstring>
#define __device__
#define __global__
struct Index { int x, y; };
static Index blockIdx, threadIdx = {0, 0}, blockDim = {1, 1};
const int warpSize = 1;
unsigned __ballot_sync(unsigned, bool vote) { return vote; }
int __ffs(unsigned bits) { return __builtin_ffs(bits); }
unsigned __float_as_uint(float value) { unsigned bits; memcpy(&bits, &value, 4); return bits; }
void atomicMax(unsigned long long* target, unsigned long long value) { if (value > *target) *target = value; }
"""
_LAUNCHER = """
extern "C" void launch_{name}(int thread_count, int frame_count, {parameters}) {{
  for (blockIdx.y = 0; blockIdx.y < frame_count; blockIdx.y++)
    for (blockIdx.x = 0; blockIdx.x < thread_count; blockIdx.x++) {name}({arguments});
}}
"""


def compile_host_kernels(source, directory):
    """Return a `KernelLauncher` for the kernels in `source`, which takes tensors on the CPU."""
    launchers = [
        _LAUNCHER.format(name=name, parameters=parameters, arguments=",".join(re.findall(r"(\w+)(?:,|$)", parameters)))
        for name, parameters in re.findall(r"__global__ void (\w+)\(([^)]*)\)", source)
    ]
    library_path = directory / "kernels.so"
    command = ["g++", "-O2", "-shared", "-fPIC", "-x", "c++", "-o", library_path, "-"]
    subprocess.run(command, input="".join([_CUDA_EMULATION, source, *launchers]), text=True, check=True)
    library = ctypes.CDLL(library_path)

    def launch_kernel(name, thread_count, frame_count, arguments):
        assert all(value.is_contiguous() for value in arguments if torch.is_tensor(value))
        values = [ctypes.c_void_p(value.data_ptr()) if torch.is_tensor(value) else value for value in arguments]
        library[f"launch_{name}"](thread_count, frame_count, *values)

    return launch_kernel
