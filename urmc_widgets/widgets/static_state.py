"""The state of an exported page: a widget's traits, plus precomputed responses."""

import gzip
from dataclasses import dataclass, field
from typing import Any, Self

from ..steps.timeline import Timeline
from ..text.phrase_formatting import format_label
from .download import send_csv
from .payloads.objects import build_full_table_payload
from .payloads.serialization import pack_payload, unpack_payload
lazy from .panels.precomputed import precompute_panels

# Up to these sizes a page embeds the full table, which takes about 12 MB with its CSV.
MAX_PAGE_OBJECTS = 50_000
MAX_PAGE_CELLS = 500_000


@dataclass(frozen=True)
class StaticState:
    """A page's `traits` and analysis `panels`, and an `excerpt_message` if it omits objects."""

    traits: dict[str, Any]
    panels: dict[str, Any] = field(default_factory=dict)
    excerpt_message: str = ""

    @classmethod
    def from_timeline(
        cls, timeline: Timeline, revision: int, traits: dict[str, Any], *, analyses: bool
    ) -> Self:
        """Extend `traits` with the findings, the analyses, and the full table if it fits."""
        panels = precompute_panels(timeline, traits["_selected_indices"]) if analyses else {}
        findings = [
            {
                "kind": finding.kind,
                "attributes": list(map(format_label, finding.attributes)),
                "message": finding.message,
                "remedies": [],
            }
            for finding in timeline.ranking.findings
        ]
        # js/src/offline/backend.ts serves each of these results from the trait `_{name}`.
        results = {**panels, "findings": findings}
        traits = traits | {
            f"_{name}": pack_payload({"result": result}) for name, result in results.items()
        }
        object_count, attribute_count = len(timeline.labels), len(timeline.names)
        max_object_count = min(MAX_PAGE_OBJECTS, MAX_PAGE_CELLS // attribute_count)
        if object_count <= max_object_count:
            table_payload = pack_payload(build_full_table_payload(timeline, revision))
            return cls(
                traits
                | {
                    "_objects": table_payload,
                    "_step_excerpt": b"",
                    "_csv": _compress_csv(timeline),
                },
                panels,
            )
        excerpt_count = len(unpack_payload(traits["_objects"])["labels"])
        excerpt_message = (
            f"The page holds {excerpt_count:,} of the {object_count:,} rows: the best, the worst,"
            " any that were picked, and an even sample. Their ranks are those in the whole table."
            f" With {attribute_count} attributes, a page has room for a whole table of up to"
            f" {max_object_count:,} rows."
        )
        return cls(traits, panels, excerpt_message)


def _compress_csv(timeline: Timeline) -> bytes:
    chunks: list[bytes] = []
    send_csv(timeline.ranking, lambda progress=None, chunk=None: chunks.append(chunk or b""))
    return gzip.compress(b"".join(chunks), compresslevel=4, mtime=0)
