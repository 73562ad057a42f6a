"""The binary format in which payloads are sent to the view and stored in notebooks and pages."""

import gzip
import json
from collections.abc import Mapping
from typing import Any

import numpy as np


def pack_payload(fields: Mapping[str, object]) -> bytes:
    """Return `fields` gzipped: the header's length, a JSON header, then the arrays' numbers.

    Arrays are encoded as flat little-endian doubles, which preserve full precision and NaN. Other
    values are encoded in the header.
    """
    arrays = {name: value for name, value in fields.items() if isinstance(value, np.ndarray)}
    json_fields = {name: value for name, value in fields.items() if name not in arrays}
    sizes = {name: array.size for name, array in arrays.items()}
    header = json.dumps({"plain": json_fields, "arrays": sizes}, allow_nan=False).encode()
    # A typed array in the browser has to start on a multiple of its element's size.
    header += b" " * (-(len(header) + 4) % 8)
    buffers = (np.asarray(array, dtype="<f8").tobytes() for array in arrays.values())
    body = b"".join([len(header).to_bytes(4, "little"), header, *buffers])
    return gzip.compress(body, compresslevel=4, mtime=0)


def unpack_payload(packed: bytes) -> dict[str, Any]:
    """Return the fields that were packed, with each array flat."""
    body = gzip.decompress(packed)
    offset = 4 + int.from_bytes(body[:4], "little")
    header = json.loads(body[4:offset])
    fields: dict[str, Any] = header["plain"]
    for name, size in header["arrays"].items():
        fields[name] = np.frombuffer(body, "<f8", size, offset)
        offset += 8 * size
    return fields
