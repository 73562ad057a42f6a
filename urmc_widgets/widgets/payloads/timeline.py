"""The data with which the view replays a timeline. It contains no object's values."""

from dataclasses import asdict

import numpy as np

from ...engine.correlation import CORRELATION_DECIMALS, MIN_SHARED_OBJECTS
from ...engine.magnetism import CASES, WEIGHT_TOLERANCE
from ...engine.scoring import RELATIVE_TIE_TOLERANCE
from ...ranking import best_labels
from ...ranking.diagnostics import direction_conflicts, outlier_detection, outlier_remedies
from ...ranking.diagnostics.orientation_evidence import find_reversal_evidence
from ...ranking.notes import (
    build_missing_value_templates,
    build_preprocessing_notes,
    build_weight_notes,
    iter_missing_value_notes,
)
from ...ranking.reporting import direction_summary
from ...steps import descriptions
from ...steps.descriptions import (
    START_DESCRIPTION,
    build_step_templates,
    describe_flip,
    describe_sweeps,
)
from ...steps.timeline import Timeline

# The thresholds and templates that the offline engine needs to match Python's results.
_OFFLINE_CONSTANTS = {
    "decimals": CORRELATION_DECIMALS,
    "minSharedCount": MIN_SHARED_OBJECTS,
    "influenceThresholds": [
        direction_summary.MIN_INFLUENCE,
        direction_summary.MIN_RELATIVE_INFLUENCE,
    ],
    "inTableOrder": direction_summary.MAX_UNSORTED_ATTRIBUTES,
    "othersChoices": direction_conflicts.OTHERS_CHOICES,
    "endRowCount": best_labels.END_ROW_COUNT,
    "scoreDecimals": best_labels.SCORE_DECIMALS,
    "maxNamedFlips": descriptions.MAX_LISTED_FLIPS,
    "outlierThresholds": [
        outlier_detection.MIN_OBJECT_COUNT,
        outlier_detection.MIN_VARIANCE_FRACTION,
    ],
    "decisiveThresholds": {
        "sameOrder": outlier_remedies.MIN_ORDER_CORRELATION,
        "silenced": outlier_remedies.MIN_RETAINED_INFLUENCE,
        "telling": outlier_remedies.MIN_RELATIVE_INFLUENCE,
    },
    "templates": {
        "steps": descriptions.STEP_TEMPLATES,
        "rewards": direction_summary.REWARD_TEMPLATES,
        "flipping": direction_conflicts.CONFLICT_TEMPLATES,
    },
}


def build_timeline_payload(timeline: Timeline, revision: int) -> dict[str, object]:
    """Return the fields of `TimelineData` in js/src/data/timeline.ts."""
    ranking, names = timeline.ranking, timeline.names
    trace, fitted, column_indices = ranking.trace, ranking.fitted, timeline.column_indices
    preprocessing_notes = build_preprocessing_notes(fitted)
    variable_notes = {note.public_text for note in build_weight_notes(fitted)}
    variable_notes |= {note.text for note in preprocessing_notes}
    if not ranking.run.is_complete:
        variable_notes |= {
            note.public_text for note in iter_missing_value_notes(fitted, ranking.run.table)
        }
    templates, template_indices = build_step_templates(trace)
    flipped_names = [names[attribute] for attribute in timeline.flipped_poles]
    rewarded_signs = np.sign(fitted.weights) * direction_summary.has_influence(fitted.influence)
    return {
        "revision": revision,
        "names": names,
        "objectCount": len(timeline.labels),
        "rules": [
            {"letter": case.letter, "attracts": case.is_attraction, "moves": case.move_signs}
            for case in CASES
        ],
        "zeroTolerance": WEIGHT_TOLERANCE,
        "tieTolerance": RELATIVE_TIE_TOLERANCE,
        "r": trace.r,
        "cases": trace.cases,
        "finalWeights": timeline.final_weights,
        "flipped": timeline.flipped_poles,
        "templates": templates,
        "templateIndices": template_indices,
        "startSentence": START_DESCRIPTION,
        "sweepSentences": describe_sweeps(trace),
        "flipSentence": describe_flip(flipped_names, len(names)) if flipped_names else "",
        "influence": fitted.influence[column_indices],
        "rewarded": rewarded_signs[column_indices],
        "directions": fitted.directions[column_indices],
        "others": ranking.options.others,
        "orientation": fitted.orientation,
        "hasReversalEvidence": find_reversal_evidence(ranking.run) is not None,
        "confirmed": fitted.is_oriented,
        "rewards": ranking.rewards,
        "notes": list(ranking.public_notes),
        "offline": {
            "columnOrder": np.argsort(column_indices).tolist(),
            "strongestFirst": ranking.options.order == "strongest",
            "displayNames": [
                direction_summary.format_attribute_name(name) for name in timeline.attributes
            ],
            "spreads": fitted.normalized_deviations[column_indices].tolist(),
            "preprocessingNotes": [
                {**asdict(note), "parts": [note.parts[index] for index in column_indices]}
                for note in preprocessing_notes
            ],
            "invariantNotes": [note for note in ranking.public_notes if note not in variable_notes],
            "minPresentCounts": list(
                map(ranking.options.compute_min_present_count, range(len(names) + 1))
            ),
            "missingValueTemplates": build_missing_value_templates(ranking.options.missing),
            **_OFFLINE_CONSTANTS,
        },
    }
