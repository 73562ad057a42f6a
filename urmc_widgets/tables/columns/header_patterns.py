"""Tokenize column headers, and match them against patterns that suggest a role.

The patterns apply to a normalized header. A match is never conclusive without the column's values.
"""

import re
from collections.abc import Hashable
from functools import lru_cache

from .exclusion_reason import ExclusionReason

RANK = re.compile(
    r"\b(rank|rankings?|rk|rnk|rang|platz|platzierung|classement|puesto|miejsce|pořadí|место)\b"
    r"|排名|名次|順位|순위"
)
ROW_NUMBER = re.compile(
    r"\b(n[oº°r]|num|number|pos|position|posición|posizione|posição|pl|place|lugar|plaats|lp|sıra"
    r"|序号|index|order|row|sl|sn|key|obs|respondent|participant)\b|#|№"
)
_CODE_WORDS = (
    "id|code|k[oó]d|c[oó]d(igo|ice)|код|zip|zipcode|postcode|plz|isbn|issn|ean|upc|sku|cik|ssn"
)
# The word for a code is the head noun: "ISO code" is one, but "Code violations" may not be.
IDENTIFIER = re.compile(
    rf"(?<!\bof )(?<!\bper )\b({_CODE_WORDS})( \d+)?$|fips|代码|编号|コード|番号|코드"
    r"|^(#|m 49|r[eé]f[eé]rence|ref|bib|dossard|dorsal|startnummer|startnr|jersey|shirt|trikot)$"
)
CODE_WORD = re.compile(rf"\b({_CODE_WORDS}) ")
POSSIBLE_IDENTIFIER = re.compile(rf"{CODE_WORD.pattern}|.( number| num| no| nr|#)$")
ID_SUFFIX = re.compile(
    r"(?<![aou])(?<!cov|val|lip|sol|ybr|adr|hum|rap)(?<!\bgr|\bac)(?<!\b[bkmt])id$"
    r"|\B(code|nr|nummer)$|\b(id|seq)no$"
)
PHONE = re.compile(
    r"\b((tele)?phone|tel|tel[eé]fono?|téléphone|fax|mobile?|телефон)( n\w*)?$|电话|電話"
)
YEAR = re.compile(
    r"year|jahr|jaar|年|년|\b(yr|fy|année|annee|año|ano|anno|rok|год|år|vuosi|év|yıl|season|saison"
    r"|date|founded|established|built|born|since|released|opened|vintage|cohort)\b"
)
DATE = re.compile(r"dat(e|um)\b|\b(fecha|дата|timestamp)\b|日|ed( at| on)?$")
# These are also the headers of durations.
PERIOD = re.compile(r"\b(time|period|day|month)\b")
DAY_OR_MONTH = re.compile(
    "^(day|tag|jour|día|giorno|день|日|month|quarter|monat|quartal|mes|mois|mese|trimestre|месяц|月)$"
)
CATEGORY = re.compile(
    "^(group|gruppe|groupe|grupo|region|región|région|firm|district|country|county|subject|team"
    "|cluster|sex|gender|sexe|sexo|geschlecht|пол|性别|性別|turma|klasa|třída|класс|班级|班級|班|組"
    "|クラス|반)$"
)
CLASS_LABEL = re.compile(r"\b(class|klasse|classe|clase|label|target|seed|fold)$")
# These may also be the headers of measures, such as years of school.
ENTITY = re.compile(
    "^(county|municipality|dep|département|city|town|village|district|state|country|site|school"
    "|hospital|store|firm|company|household|subject|student|pupil|patient|child|person|respondent"
    "|employee|customer|section|block|division)$"
)
LATITUDE = re.compile(r"\blat\b|\blatitud|breitengrad|широта|纬度|緯度|위도|\bnorthing\b")
LONGITUDE = re.compile(
    r"\b(lon|lng|easting|longitude?)\b|\blong$|längengrad|долгота|经度|経度|경도"
)
UNCERTAINTY = re.compile(
    r"whisker|\b(lower|upper) (bound|ci)\b|\bci (95 )?(lower|upper|low|high)\b"
    r"|\b(standard error|margin of error)\b"
)
MARGIN_SUFFIX = re.compile(r" (moe|margin of error|se|standard error)$")
BOUND_SUFFIX = re.compile(r"\b(low|high|lower|upper)$")
VALUE = re.compile(r"\b(value|valor|valeur|valore|wert|waarde|wartość|hodnota|значение)\b|值|値")
# Columns that distinguish objects with the same name, and are no more private than a name.
SECONDARY_LABEL = re.compile(
    r"(first|given|last|family) name|surname|vorname|nachname|prénom|team|tm|club|state|st ?name"
    r"|country|make|brand|manufacturer|company"
)

_WORD_BREAK = re.compile(r"[^\w#№°º%$€£]+|_|(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)")
_PLACEHOLDER = re.compile(r"(?ai)[a-z]?\d{0,3}|(col|var|attr|feature)[ _]?\d+")
_UNNAMED = re.compile(r"(unnamed: \d+)?( ?\(\d+\))?")
_QUESTION = re.compile(
    r"\b(please|rank (these|the|each|your)|you)\b|rank(ing)? (points|pts|score)$"
)
_COMPOUND_RANK = re.compile(r"[a-z]Rank")
# A header that names a measure takes precedence over any pattern in the values.
_MEASURE = re.compile(
    r"[%$€£]|\b(per|price|cost|salary|income|wage|pay|rent|sales|revenue|amount|value|total|count"
    r"|population|score|rating|elo|points|pts|wins|goals|votes|age|size|weight|mass|height"
    r"|length|k?cal|calories|kg|g|km|m|mm|cc|rpm|ms|hours|minutes|seconds|duration|usd|eur|gdp)\b"
    r"|\b(won|lost|stars|sterne|capacity|energy|elevation|altitude|höhe|einwohner|prix|precio)\b"
    r"|preis\b|(?<!country )\barea\b"
)
_OBJECT_NAME = re.compile(
    r"(model(l|o|lo)?|modèle|product|card|event|class|phone)( name)?"
    r"|name|nom|nombre|модель|型号|型番"
)


@lru_cache(maxsize=4096)
def normalize_header(name: str) -> str:
    """Return a header in lower case, with a space between its words: userId is "user id"."""
    return " ".join(filter(None, _WORD_BREAK.split(name))).casefold()


@lru_cache(maxsize=4096)
def classify_header(name: Hashable) -> ExclusionReason | None:
    """Return the kind of key that `name` denotes, or None. A key column may mix text and numbers.

    Examples
    --------
    >>> print(classify_header("HDI rank"))
    an earlier rank, by its name
    >>> [classify_header(name) for name in ("Lines of code", "Code violations", "PageRank")]
    [None, None, None]
    """
    if not isinstance(name, str):
        return None
    header, stripped = normalize_header(name), name.strip().casefold()
    if has_rank_word(name) and not _COMPOUND_RANK.search(name):
        return ExclusionReason.RANK_BY_NAME
    if IDENTIFIER.search(header) or stripped in ("no.", "nr."):
        return ExclusionReason.IDENTIFIER_BY_NAME
    if stripped == "year":
        return ExclusionReason.YEAR_BY_NAME
    return ExclusionReason.UNNAMED if _UNNAMED.fullmatch(stripped) else None


def has_rank_word(name: str) -> bool:
    """Return whether `name` has the word rank, other than in a survey's question."""
    header = normalize_header(name)
    return bool(RANK.search(header) and not _QUESTION.search(header))


def is_placeholder(name: Hashable) -> bool:
    """Return whether `name` is a generic header, such as x, a1 or an array's column index."""
    return not isinstance(name, str) or bool(name and _PLACEHOLDER.fullmatch(name))


def is_name_header(name: Hashable) -> bool:
    """Return whether `name` denotes object names, which may look numeric, such as 320d or 7B."""
    return bool(_OBJECT_NAME.fullmatch(normalize_header(str(name))))


def is_measure_header(name: Hashable) -> bool:
    """Return whether a header names something that is measured, such as a price or a weight."""
    return bool(_MEASURE.search(normalize_header(str(name))))
