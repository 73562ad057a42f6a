"""Names that suggest an aggregate row. They apply to lowercase text with one cell in each line."""

import re

_TOTAL_WORDS = (
    "total|totals|subtotal|totale|totaal|totalt|totaux|sum|summe|summa|suma|somme|soma|spolu"
    "|összesen|ogółem|ukupno|skupaj|σύνολο|gesamt|gesamtergebnis|gesamtsumme|insgesamt|i alt"
    "|zwischensumme|yhteensä|razem|celkem|toplam|итого|всего|合计|总计|合計|総計|計|합계|all|overall"
)
_AVERAGE_WORDS = (
    "average|avg|mean|durchschnitt|mittelwert|moyenne|média|promedio|gemiddelde|průměr|średnia"
    "|среднее|ortalama|平均|평균"
)
_EXTREME_WORDS = "min|minimum|max|maximum"
_STATISTIC_WORDS = f"media|median|{_EXTREME_WORDS}|count|std|stdev|stddev|deviation"
_WORLD_NAMES = (
    "world|global|welt|monde|mundo|mondo|wereld|świat|svět|мир|dünya|世界|全球|세계|العالم"
)
_SUMMARY_WORDS = f"{_TOTAL_WORDS}|{_AVERAGE_WORDS}|{_STATISTIC_WORDS}"
# A table whose names have none of these words is not searched for the patterns, which is slower.
KEYWORDS = frozenset(
    f"{_SUMMARY_WORDS}|{_WORLD_NAMES}|alt|dev|wld|owid|possible|out|marks|punkte|punktzahl|barème|满分|満点"
    "|配点|union|unión|euro|eurozone|eu|ea|eea|efta|oecd|ocde|oavg|zzk|e|w|k|africa|asia|europe"
    "|america|states|income|countries|economies|development".encode().split(b"|")
)


def _compile_cell(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[^\w\n]*(?:{pattern})[^\w\n]*$", re.MULTILINE)


SUMMARY = _compile_cell(rf"(grand |sub-? ?|standard |std?\.? )?({_SUMMARY_WORDS}|dev)")
TOTAL = _compile_cell(rf"(grand |sub-? ?)?({_TOTAL_WORDS})")
SUBTOTAL = _compile_cell("(grand |sub-? ?)totals?")
SUMMARY_WORD = re.compile(rf"\b({_SUMMARY_WORDS})\b")
EXTREME_WORD = re.compile(rf"\b({_EXTREME_WORDS})\b")
AVERAGE_WORD = re.compile(rf"\b({_AVERAGE_WORDS})\b")
WORLD = _compile_cell(rf"(the |total |весь )?({_WORLD_NAMES})( total)?|wld|owid_wrl")
MAXIMUM_SCORES = _compile_cell(
    r"points possible|possible points|out of|full marks|max(imum|\.)? (points|marks|score)"
    r"|max(imale|\.)? punkt(e|zahl)|barème|满分|満点|配点"
)
# The names and codes that Eurostat, the OECD, the UN, the ONS and Our World in Data give to groups.
OFFICIAL_GROUP = _compile_cell(
    r"(european union|euro ?(area|zone)|europäische union|uni[oó]n europ\w+|oecd|ocde|non-oecd"
    r"|organi[sz]ation for economic|sub-saharan|arab (world|states)|fragile and|emerging and).*"
    r"|e[ua].?[12]\d(_\w+)?|eea\d+(_\w+)?|efta|oavg|zz[a-k]\.\w+|([ewsn]92|k0[234]|e12)\d{6}"
    r"|owid_(afr|asi|eur|eu27|nam|sam|oce|[hl]ic|[lu]mc)"
)
# One of these may be the name of a fund or a band.
POSSIBLE_GROUP = _compile_cell(
    r"(africa|asia|europe|oceania|americas?|(north|south|latin|central) america)( \(.*)?"
    r"|(?!south africa)((north|south|east|west|central|middle)(ern)?[ -]?)+(africa|asia|europe)\b.*"
    r"|(latin america|middle east|europe (&|and)|africa (east|west)|asia.pacific|ibrd|ida ).*"
    r"|caribbean|eu|g ?(7|20)|(asean|brics|mercosur)\b.*"
)
GROUP_SUFFIX = re.compile(
    r"(high|middle|low).income|countries|economies|(small|developing) states|human development"
    r"|demographic dividend"
)
# The World Bank's codes are also tickers and airports, so they count only beside WLD.
WORLD_BANK_GROUP = _compile_cell(
    "afe|afw|arb|ceb|css|eap|ear|eas|eca|ecs|emu|euu|fcs|hic|hpc|ibd|ibt|ida|idb|idx|inx|lac|lcn"
    "|ldc|lic|lmc|lmy|lte|mea|mic|mna|nac|oed|oss|pre|pss|pst|sas|ssa|ssf|sst|tea|tec|tla|tmn|tsa"
    "|tss|umc"
)
WORLD_CODE = _compile_cell("wld")
REGION_CODE = re.compile(r"\n[a-z]{2}\d\n")


def is_group_name(name: str) -> bool:
    """Return whether `name` may be that of a group of countries."""
    group_patterns = (WORLD, OFFICIAL_GROUP, POSSIBLE_GROUP, GROUP_SUFFIX)
    return any(pattern.search(name[:120].lower()) for pattern in group_patterns)
