"""The reasons for which a column is not an attribute."""

from enum import StrEnum


class ExclusionReason(StrEnum):
    """Why a column is excluded. The value is the text that users see, and is not stored."""

    TEXT = "text"
    DATES = "dates or times"
    NOT_NUMERIC = "not numbers"
    EMPTY = "no values"
    SINGLE_VALUE = "only one value"
    CONSTANT = "the same value in every row"
    CONSTANT_IN_COMPLETE_ROWS = "the same value in every complete row"
    UNNAMED = "no name"
    IDENTIFIER_BY_NAME = "an identifier, by its name"
    IDENTIFIER_BY_VALUES = "an identifier, by its values"
    PRIVATE_NUMBER = "a phone or account number"
    RANK_BY_NAME = "an earlier rank, by its name"
    ROW_NUMBER = "a place or row number"
    YEAR_BY_NAME = "a year, by its name"
    YEAR_BY_VALUES = "a year"
    GROUP_CODE = "a code for a group"
    COORDINATES = "coordinates"
    UNCERTAINTY = "a bound or margin of another column"
    ROUNDED_COPY = "a rounded copy of another column"
    SURVEY_METADATA = "a survey's own record"
    COMPOSITE_SCORE = "an overall score of other columns"
    NUMBER_LIKE_NAMES = "a few names such as 5k"
    SPARSE = "too few values"
    # Only in the temporary tables of the leave-one-out analysis.
    LEAVE_ONE_OUT = "left out"


IDENTIFIER_REASONS = (
    ExclusionReason.IDENTIFIER_BY_NAME,
    ExclusionReason.IDENTIFIER_BY_VALUES,
    ExclusionReason.GROUP_CODE,
)
TIME_REASONS = (ExclusionReason.YEAR_BY_NAME, ExclusionReason.YEAR_BY_VALUES, ExclusionReason.DATES)
