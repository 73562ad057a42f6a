"""The view bundle, and the one hidden widget that carries it for all the others."""

from functools import cache
from hashlib import sha256

import anywidget
import traitlets

from ...bundle import read_bundle_file
from ..rpc.dispatcher import MessageSender


class AssetLoader:
    """Delivers the view bundle to one widget, whose own `_esm` is only a small loader script."""

    def __init__(self, sender: MessageSender) -> None:
        self._sender = sender

    def preload(self) -> None:
        """Send the shared bundle to the browser, unless it is there already."""
        open_asset()

    def handle_message(self, content: object) -> None:
        """Send the bundle to a view that cannot reach the asset. Other messages are ignored."""
        if content == {"type": "bundle"}:
            self._sender.send(content, [read_bundle_file("view.js.gz")])


class Asset(anywidget.AnyWidget):
    """Holds the gzipped view. Widgets share it, because a notebook saves each widget's code."""

    _esm = traitlets.Unicode().tag(sync=True)
    _asset = traitlets.Unicode().tag(sync=True)
    _bundle = traitlets.Bytes().tag(sync=True)

    def close(self) -> None:
        """Close the asset and its layout."""
        super().close()
        self.layout.close()


_asset: Asset | None = None


def open_asset() -> Asset:
    """Return the asset, which is sent to the browser unless it is open already."""
    global _asset
    if _asset is None or _asset.comm is None:
        _asset = Asset(
            _bundle=read_bundle_file("view.js.gz"),
            model_id=_compute_asset_id(),
            **get_loader_traits(),
        )
    return _asset


def get_loader_traits() -> dict[str, str]:
    """Return the loader script, `_esm`, and the reference by which it finds the asset, `_asset`."""
    # A string, because a trait that holds a closed widget would hang the page.
    return {
        "_esm": read_bundle_file("loader.js").decode(),
        "_asset": f"anywidget:{_compute_asset_id()}",
    }


@cache
def _compute_asset_id() -> str:
    # With a content hash as its id, the asset replaces earlier kernels' copies in a saved notebook.
    return sha256(read_bundle_file("view.js.gz")).hexdigest()[:32]
