"""The stages from the raw table to the ranking, which are the explorer's tabs."""

from collections.abc import Sequence

from ..errors import InputError, format_suggestion

STAGES: tuple[str, ...] = ("Data", "Normalise", "Correlate", "Magnetise", "Score", "Rank")
LESSON_STAGES = (*STAGES, "Why it works")


def validate_stage(name: object, stages: Sequence[str] = STAGES) -> str:
    """Return the item of `stages` that equals `name`, ignoring case."""
    stage = str(name).capitalize()
    if stage not in stages:
        hint = (
            " Only a lesson has it." if stage in LESSON_STAGES else format_suggestion(name, stages)
        )
        raise InputError(f"There is no stage {name!r:.60}: use one of {', '.join(stages)}.{hint}")
    return stage
