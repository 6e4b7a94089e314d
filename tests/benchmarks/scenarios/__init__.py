"""The benchmark scenarios. Each `measure_*` coroutine takes a duration in seconds and returns `BenchmarkResult`s."""
