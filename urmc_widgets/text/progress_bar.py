"""The tqdm bar that `progress` shows. It is a separate module so that it can be imported lazily."""

from threading import RLock

from tqdm import tqdm  # type: ignore[import-untyped]


class ProgressBar(tqdm):  # type: ignore[misc]
    """A text bar on stderr, redrawn when its count changes and cleared when it is closed.

    It is text in a notebook too, where `tqdm.auto` would leave widget state in the saved file.
    """

    # tqdm's defaults start a monitor thread and a resource tracker process that outlive the bar.
    monitor_interval = 0
    _lock = RLock()

    def __init__(self, description: str, bar_format: str, count: int, total: int | None) -> None:
        super().__init__(
            desc=description,
            bar_format=bar_format,
            initial=count,
            total=total,
            leave=False,
            mininterval=0,
            miniters=1,
            smoothing=0,
            # Any other position needs cursor movement, which notebooks do not support.
            position=0,
        )
