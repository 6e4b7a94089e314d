"""Simulated participants and a child server, for `demo`, `bench` and the benchmarks."""
