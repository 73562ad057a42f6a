"""Access to the small synthetic files that stand for the tables that people make themselves."""

from pathlib import Path

import urmc_widgets as urmc

DIRECTORY = Path(__file__).with_name("user-tables")


def get_user_table_path(number):
    (path,) = DIRECTORY.glob(f"{number}-*")
    return path


def rank_user_table(number, max_question_count=1, **options):
    """Return the ranking after the first remedies of at most `max_question_count` questions."""
    for _ in range(max_question_count):
        try:
            return urmc.rank(get_user_table_path(number), **options)
        except urmc.InputError as error:
            options |= error.remedies[0]
    return urmc.rank(get_user_table_path(number), **options)


def assert_is_clean(ranking):
    assert ranking.weights.index.tolist() == ["income", "life", "parks"]
    assert (len(ranking.labels), ranking.labels.name, ranking.table.index[0]) == (
        6,
        "town",
        "Corvane",
    )
