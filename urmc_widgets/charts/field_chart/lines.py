"""Field lines as SVG paths: attraction lines join two poles, and repulsion lines curve away.

Points are complex numbers, so that one multiplication rotates a shape to lie between two poles.
"""

from collections.abc import Iterable
from math import copysign


def build_pair_path(first: complex, second: complex, r: float, pole_width: float) -> str:
    """Return all field lines of one pair. Their count and spread increase with `abs(r)`."""
    lines_per_side = 2 + int(abs(r) * 3.99)
    # Vertically aligned poles cover the space between them, so their lines spread wider.
    verticality = abs((second - first).imag) / abs(second - first)
    spread = 12 + 34 * abs(r) + 0.3 * pole_width * verticality**2
    fractions = [
        (line + 0.5 - lines_per_side) / (lines_per_side - 0.5) for line in range(2 * lines_per_side)
    ]
    if r > 0:
        return "".join(
            _build_attraction_path(first, second, fraction * spread) for fraction in fractions
        )
    return "".join(_build_repulsion_path(first, second, fraction, spread) for fraction in fractions)


def build_sweep_path(first: complex, second: complex, r: float, offset: float) -> str:
    """Return the single line of one pair in a sweep. For repulsion, it has two segments."""
    if r > 0:
        return _build_attraction_path(first, second, offset)
    shape = [0, 0.42, complex(0.44, offset)]
    return _format_svg_path("Q", first, second, shape) + _format_svg_path("Q", second, first, shape)


def _build_attraction_path(first: complex, second: complex, offset: float) -> str:
    return _format_svg_path(
        "C", first, second, [0, complex(0.15, 1.33 * offset), complex(0.85, 1.33 * offset), 1]
    )


def _build_repulsion_path(first: complex, second: complex, fraction: float, spread: float) -> str:
    # Inner lines come closer to the midpoint before they curve away.
    turning_point, bend = 0.5 - 0.16 * abs(fraction), 0.3j * fraction * spread
    shape = [
        0,
        0.85 * turning_point + bend,
        turning_point + bend,
        complex(turning_point, copysign(1.3 * spread, fraction)),
    ]
    return _format_svg_path("C", first, second, shape) + _format_svg_path("C", second, first, shape)


def _format_svg_path(command: str, start: complex, end: complex, shape: Iterable[complex]) -> str:
    """Return a path from `start` toward `end`.

    For each point of `shape`, the real part is a fraction of the distance from `start` to `end`,
    and the imaginary part is a perpendicular offset in pixels.
    """
    direction = end - start
    points = [
        start + direction * point.real + 1j * direction / abs(direction) * point.imag
        for point in shape
    ]
    first_point, *rest = (f"{point.real:.1f} {point.imag:.1f}" for point in points)
    return f"M{first_point}{command}{' '.join(rest)}"
