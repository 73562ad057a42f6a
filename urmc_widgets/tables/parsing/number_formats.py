"""Recognize number notations and missing-value markers.

The patterns apply to a cell's *shape*: its text with the digits 1 to 9 all replaced by 9. A million
cells have a few dozen shapes, so each pattern runs a few dozen times.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

DECIMAL_MARKS = (".", ",")

_MAX_SHAPE_LENGTH = 400
_SPACES = "\u00a0\u2007\u2009\u202f\u3000"
_DIGIT_ZEROS = "０٠۰०"  # full-width, Arabic, Persian, Devanagari
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff"

ASCII_TRANSLATION = str.maketrans(
    dict.fromkeys("−–—‒‐‑－", "-")
    | dict.fromkeys(_SPACES, " ")
    | dict.fromkeys("’‘ʼ٬", "'")
    | {"．": ".", "٫": ".", "，": ",", "％": "%", "٪": "%", "＋": "+"}
    | {chr(ord(zero) + digit): str(digit) for zero in _DIGIT_ZEROS for digit in range(10)}
    | dict.fromkeys(_INVISIBLE, "")
)
"""Translates typographic signs and other scripts' digits to ASCII."""

SHAPE_TRANSLATION = str.maketrans("12345678", "99999999")

_MISSING_MARKER = re.compile(
    r"""(-* | \.+ | … | [:?] | n\.?\ ?[/.]?\ ?[ad]\.?) (\ ?\[(\d+|[a-fuwxz])\])*
    | k\.\ ?a\.? | -?nan | null | none | <na> | \\n
    | :\ ?[a-z]{1,3} | (?-i:\((D|L|NA|S|X)\))  # with a statistical office's reason code
    | not\ (available|applicable|reported) | no\ data | missing
    | \#(n/[abd]|nv) | \#[^\s!?]+[!?] | \#{3,} | err:\d{3}  # spreadsheet errors, in any language
    """,
    re.VERBOSE | re.IGNORECASE,
)
CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢£¤¥₠-₿฿￥￡円元]|kr\.?|zł|Kč|Ft|Fr\.|Rs\.?|Rp|lei|руб\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR)"
)
_NUMBER = re.compile(
    rf"""(?P<before> [-+(]?\ * (?P<lead>{CURRENCY}|%)?\ * [-+(]? )
    (?P<digits> (?:[\d.,][\d.,'\ ]*)?\d\.? ) (?P<exponent> [eE][-+]?\d+ )?
    (?P<after> \)?\ * (?P<trail>{CURRENCY}|[%‰])?\ * [-)]? )""",
    re.VERBOSE | re.ASCII,
)
_NO_CENTS = re.compile(rf"(.{{0,30}}\d)([.,])--?(?: ?({CURRENCY}))?")  # 12.- is 12.00
_ACCOUNTING_ZERO = re.compile(rf"{CURRENCY} *-|- +{CURRENCY}")
_FLAGGED = re.compile(r"[<>≤≥~≈] ?[-\d.,]+ ?%?|[-\d.,]+ ?%?( ?[*†‡]+| [a-z])")
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


def _compile_digits_pattern(mark: str, separators: str) -> re.Pattern[str]:
    # Groups of three, or the Indian 12,34,567. A number uses only one group separator.
    grouped = (
        rf"9\d{{0,2}}([{separators}])(?:\d{{3}}\1)*\d{{3}}"
        rf"|9\d?([{separators}])(?:\d\d\2)+\d{{3}}"
    )
    return re.compile(rf"(?:{grouped}|\d*)(?:[{mark}]\d*)?")


_DIGIT_PATTERNS = {
    ".": _compile_digits_pattern(".", ",' "),
    ",": _compile_digits_pattern(",", ".' "),
}


@dataclass(frozen=True)
class Notation:
    """How the numbers of one shape are written."""

    marks: tuple[str, ...]
    """The decimal marks under which the text is a number."""
    ambiguous_mark: str = ""
    """The mark in a number such as 4,584, whose value depends on what that mark means."""
    digit_count: int = 0
    """The number of digits, if there is nothing but digits."""
    is_zero_padded: bool = False
    """Whether the text is only digits and has a leading zero, as in a postcode."""
    is_negative: bool = False
    unit: str = ""
    prefix_length: int = 0
    suffix_length: int = 0
    """The numbers of characters around the digits: signs, brackets and the unit."""
    affix: str = ""
    """A note's description of how the affix is parsed. Signs and currencies are not affixes."""
    suffix: str = ""
    """The letters after the number, with any space before them."""
    exponent: int = 0
    """The power of ten that `suffix` denotes."""


def is_missing_shape(shape: str) -> bool:
    """Return whether `shape` is empty or a missing-value marker."""
    return _MISSING_MARKER.fullmatch(shape) is not None


def is_flagged(cell: str) -> bool:
    """Return whether a cell is a number with a qualifier, such as <5 or 1.2*."""
    return _FLAGGED.fullmatch(cell) is not None


@lru_cache(maxsize=4096)
def parse_notation(shape: str) -> Notation | None:
    """Return the notation of `shape`, or None if it is not a number."""
    if _INFINITY.fullmatch(shape):
        return Notation(DECIMAL_MARKS)
    if not ("9" in shape or "0" in shape or "-" in shape):
        return None
    if _ACCOUNTING_ZERO.fullmatch(shape):
        return Notation(DECIMAL_MARKS, prefix_length=len(shape))
    if (no_cents := _NO_CENTS.fullmatch(shape)) and (integer := parse_notation(no_cents[1])):
        if no_cents[2] not in integer.marks:
            return None
        return Notation(
            (no_cents[2],),
            is_negative=integer.is_negative,
            unit=integer.unit or no_cents[3] or "",
            prefix_length=integer.prefix_length,
            suffix_length=integer.suffix_length + len(shape) - no_cents.end(1),
        )
    parts = _NUMBER.fullmatch(shape) if len(shape) < _MAX_SHAPE_LENGTH else None
    if parts is None or (parts["lead"] and parts["trail"]):
        return None
    digits = parts["digits"]
    signs = "".join(sign for sign in parts["before"] + parts["after"] if sign in "+-()")
    marks = tuple(mark for mark in DECIMAL_MARKS if _DIGIT_PATTERNS[mark].fullmatch(digits))
    if parts["exponent"]:  # 1.234e5 has no thousands separator
        marks = tuple(mark for mark in marks if set(digits) <= {"0", "9", mark})
    if not marks or signs not in ("", "+", "-", "()"):
        return None
    used_marks = "".join(mark for mark in marks if mark in digits)
    return Notation(
        marks,
        ambiguous_mark=used_marks if marks == DECIMAL_MARKS else "",
        digit_count=len(shape) if shape.isdigit() else 0,
        is_zero_padded=shape.isdigit() and shape[0] == "0" and len(shape) > 1,
        is_negative=signs in ("-", "()"),
        unit=parts["lead"] or parts["trail"] or "",
        prefix_length=len(parts["before"]),
        suffix_length=len(parts["after"]),
    )


def classify_cell(cell: str) -> str:
    """Return "empty", "missing" (a missing-value marker), "number" or "text" for one cell.

    Examples
    --------
    >>> [classify_cell(cell) for cell in (" ", "n/a", "−1 234,5 €", "D +1.4")]
    ['empty', 'missing', 'number', 'text']
    """
    return classify_shape(compute_shape(cell))


def compute_shape(cell: str) -> str:
    """Return a cell's shape."""
    normalized = cell if cell.isascii() else cell.translate(ASCII_TRANSLATION)
    return normalized.translate(SHAPE_TRANSLATION).strip()[:_MAX_SHAPE_LENGTH]


def unwrap_formula(cell: str) -> str:
    """Remove the ="..." wrapper that exports use to prevent Excel's type conversion."""
    return cell[2:-1].strip() if cell.startswith('="') and cell.endswith('"') else cell


@lru_cache(maxsize=4096)
def classify_shape(shape: str) -> str:
    """Classify like `classify_cell`, given the cell's shape."""
    if is_missing_shape(shape):
        return "missing" if shape else "empty"
    return "number" if parse_notation(shape) else "text"
