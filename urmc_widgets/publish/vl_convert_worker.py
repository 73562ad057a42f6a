"""The worker of `vl_convert_client`. It serves pickled vl-convert calls until stdin closes.

Its only argument is the directory that contains the vl_convert package.
"""

import os
import pickle
import sys
from importlib import import_module


def serve_requests() -> None:
    """Read (name, arguments, options), and write the result or the exception."""
    sys.path.append(sys.argv[1])
    library = import_module("vl_convert")
    # Redirect stdout to stderr, so that Vega's output does not corrupt the responses.
    with os.fdopen(0, "rb") as requests, os.fdopen(os.dup(1), "wb") as responses:
        os.dup2(2, 1)
        while requests.peek():
            name, arguments, options = pickle.load(requests)
            try:
                response = getattr(library, name)(*arguments, **options)
            except ValueError as error:
                response = error
            pickle.dump(response, responses)
            responses.flush()


if __name__ == "__main__":
    serve_requests()
