"""Describe how a ranking was computed, for a reader without a statistics background."""

from collections.abc import Iterator

from ..ranking.ranking import Ranking
from ..text.phrase_formatting import format_count, format_label, format_list

_NORMALIZATION_DESCRIPTIONS = {
    "max": "each value became a percentage of its attribute's largest",
    "minmax": "each attribute's lowest value became 0 and its highest 100",
    "rank": "each value was replaced by its place among the attribute's values, from 0 to 100",
}
_CORRELATION_DESCRIPTIONS = {
    "pearson": "Pearson's correlation",
    "spearman": "Spearman's correlation, which looks only at who is ahead of whom",
}
_ORDER_DESCRIPTIONS = {
    "given": "The pairs were taken in the order of the table's columns, and another order can give"
    " other weights.",
    "strongest": "The most strongly correlated attributes were taken first.",
}
_UNCONFIRMED_DESCRIPTION = (
    "The rest are on the sides where the correlations left them, which nobody has confirmed."
)
_OTHERS_DESCRIPTIONS = {
    None: _UNCONFIRMED_DESCRIPTION,
    "keep": _UNCONFIRMED_DESCRIPTION,
    "follow": "The rest follow these by correlation, which nobody has confirmed.",
    "higher": "For the rest, higher is better.",
}


def describe_methodology(ranking: Ranking) -> Iterator[str]:
    """Yield a short paragraph for each stage of the method."""
    options = ranking.options
    yield (
        f"The table has {format_count(len(ranking.labels), 'row')}, each measured on"
        f" {len(ranking.weights):,} attributes. To put these on one scale,"
        f" {_NORMALIZATION_DESCRIPTIONS[options.normalize]}."
    )
    yield (
        "Nobody chose the weights. URMC takes the attributes two at a time and measures how far"
        f" they rise and fall together ({_CORRELATION_DESCRIPTIONS[options.correlation]})."
        " Those that agree pull"
        " each other to the same side, and those that disagree push each other to opposite sides,"
        " so an attribute that is closely tied to the others tends to end with a large weight."
        f" {_ORDER_DESCRIPTIONS[options.order]}"
    )
    yield f"Correlations cannot tell good from bad. {_describe_directions(ranking)}"
    yield (
        "A row's score is the sum of its scaled values, each times its weight, and the highest"
        " score ranks first. A score means something only beside the others in this ranking."
        " An attribute's influence is its share of the differences between scores."
    )


def _describe_directions(ranking: Ranking) -> str:
    directions, others_description = (
        ranking.directions,
        _OTHERS_DESCRIPTIONS[ranking.options.others],
    )
    sides = {"higher": directions.index[directions > 0], "lower": directions.index[directions < 0]}
    statements = [
        f"{direction} is better for {format_list(list(names), format_label, max_items=len(names))}"
        for direction, names in sides.items()
        if len(names)
    ]
    if not statements and ranking.options.others == "higher":
        return "The author stated that higher is better for every attribute."
    if not statements and ranking.fitted.orientation:
        return (
            "The author stated which end of the ranking is the best, but not which way is better"
            " for any attribute."
        )
    if not statements:
        return (
            "Nobody has confirmed which way is better for any attribute, so check that what is"
            " rewarded is what you would call good."
        )
    others_description = "" if directions.all() else f" {others_description}"
    return f"The author stated that {', and that '.join(statements)}.{others_description}"
