"""Stream the ranking to the browser as a CSV file."""

from ..publish.export_table import ExportTable
from ..publish.file_export import encode_csv
from ..ranking.ranking import Ranking
from .rpc.protocol import ProgressCallback

# Well under the 10 MiB at which some servers drop a message.
MAX_CHUNK_BYTES = 4 * 2**20


def send_csv(ranking: Ranking, send_progress: ProgressCallback) -> int:
    """Send the command line's CSV output in chunks, and return its size in bytes."""
    fractions, byte_count = [0.0], 0
    for chunk in encode_csv(ExportTable(ranking, fractions.append)):
        for start in range(0, len(chunk), MAX_CHUNK_BYTES):
            send_progress({"fraction": fractions[-1]}, chunk[start : start + MAX_CHUNK_BYTES])
        byte_count += len(chunk)
    return byte_count
