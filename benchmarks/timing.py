"""Timing helpers and the result type shared by all benchmarks."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """One measurement, with its optional target and whether the target was met."""

    name: str
    measurement: str
    target: str = ""
    is_target_met: bool | None = None


def measure_min_time(call: Callable[[], object], repeat_count: int = 5) -> float:
    """Return the minimum duration in seconds of `repeat_count` calls."""
    times = []
    for _ in range(repeat_count):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def format_duration(seconds: float) -> str:
    """Format `seconds` to about three significant digits, in s or ms."""
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def create_time_result(name: str, seconds: float, max_seconds: float | None = None) -> Result:
    """Return the result for a duration, with `max_seconds` as its target if it is not None."""
    if max_seconds is None:
        return Result(name, format_duration(seconds))
    return Result(
        name,
        format_duration(seconds),
        f"at most {format_duration(max_seconds)}",
        seconds <= max_seconds,
    )
