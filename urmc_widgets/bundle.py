"""Read the JavaScript bundle built by js/build.mjs, which widgets, charts and pages embed."""

from functools import cache
from pathlib import Path

STATIC_DIRECTORY = Path(__file__).parent / "widgets" / "static"


@cache
def read_bundle_file(name: str) -> bytes:
    """Return the contents of the file `name` in `STATIC_DIRECTORY`."""
    try:
        return (STATIC_DIRECTORY / name).read_bytes()
    except FileNotFoundError:
        raise FileNotFoundError(
            f"The widget's JavaScript ({name}) has not been built. "
            "Run `pip install .` in the checkout, which builds it."
        ) from None
