"""Edge-case tables for export tests, and helpers that decode exported files."""

import gzip
import re
from base64 import b64decode
from pathlib import Path

import pandas as pd

EDGE_CASE_NAMES = [
    "</script><script>window.ran=1</script>",
    "<img src=x onerror=window.ran=1>",
    "<!--<script>",
    'it\'s "quoted" `too`',
    "$x$ and $y$",
    r"\(z\) R&D &amp; 5%_a",
    "{{< var x >}} {% raw %}",
    "🧲 مرحبا بالعالم",
]
PRIVATE_STRINGS = ["Diagnosis", "influenza", "Patient id", "90210417", "confidential"]


def create_edge_case_table():
    """Return a table of eight objects and four attributes, all named from `EDGE_CASE_NAMES`."""
    values = [[(7 * i * j + i * i + j) % 11 + 1 for j in range(1, 5)] for i in range(8)]
    return pd.DataFrame(
        values, index=EDGE_CASE_NAMES, columns=[EDGE_CASE_NAMES[i] + " a" for i in (0, 1, 4, 7)]
    )


def write_private_file(directory):
    """Write a CSV file whose name and excluded columns contain `PRIVATE_STRINGS`."""
    path = directory / "confidential.csv"
    rows = [f"Ward {i},{90210417 + i},influenza,{i * i % 7 + 1},{10 - i}" for i in range(6)]
    path.write_text("\n".join(["Ward,Patient id,Diagnosis,Beds,Staff", *rows]))
    return path


def decode_embedded_data(document):
    """Return the page or notebook `document`, followed by its decoded base64 payloads."""
    parts = re.findall(r"H4sI[A-Za-z0-9+/]+=*", document)
    assert parts
    contents = (gzip.decompress(b64decode(part)).decode(errors="replace") for part in parts)
    uncompressed_parts = re.findall(r'"data": ?"(?!H4sI)([A-Za-z0-9+/]+=*)"', document)
    return "\n".join([document, *contents, *(str(b64decode(part)) for part in uncompressed_parts)])


def read_embedding_snippet():
    """Return the HTML snippet in docs/publishing.md that embeds ranking.html in another page."""
    manual = (Path(__file__).parents[1] / "docs/publishing.md").read_text(encoding="utf-8")
    return re.search(r"```html\n(.*?)```", manual, re.DOTALL)[1]
