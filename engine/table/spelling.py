"""How numbers, dates and blanks are spelled, as patterns that both `re` and Arrow read."""

import re

_MARKERS = ["na", "n/a", "n.a.", "nan", "null", "?", "#n/a", "<na>", "nat", "\\n"]
_SPREADSHEET_ERRORS = ["#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
# These are blanks among numbers, but may well be labels among words.
_WEAK_MARKERS = [
    "none",
    "nil",
    "missing",
    "unknown",
    "n.d.",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "..",
    "_",
    "*",
]
MAYBE_LABELS = frozenset(["none", "nil"])
BLANK_LABELS = frozenset(["", *_MARKERS, *_SPREADSHEET_ERRORS])
BLANK_NUMBERS = BLANK_LABELS | frozenset(_WEAK_MARKERS)

SPACES = " \u00a0\u202f\u2009"
_UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪¢%‰]|USD|EUR|GBP|CHF|JPY|kr\.?|zł|Kč)"
SIGN = f"(?P<unit>{_UNIT})"
_MEASURE = (
    r"(?:[kmµμ]?g|[kcm]m|m[lLs]|lbs?|min|°[CF]?|k?Wh|k?Hz|[hk]?Pa|ppm"
    r"| (?:[mslhWVA]|days|months|years))"
)
# A column of 5 kg and 300 g is not one of 5 and 300, so these go only if all cells share one.
MEASURED = f"^(?P<number>.*[0-9])[{SPACES}]?(?P<unit>{_MEASURE})$"
# Applied in order, these leave a sign, digits and their separators.
NUMBER_DRESSING = [
    ("^'", ""),
    (r'^="(.*)"$', r"\1"),
    ("[−–]", "-"),
    (f"[{SPACES}]*{_UNIT}[{SPACES}]*(\\)?)$", r"\1"),
    (f"^([-+(]?)[{SPACES}]*{_UNIT}[{SPACES}]*", r"\1"),
    (r"^\(([0-9.,].*)\)$", r"-\1"),
    (r"^([0-9.,]+)-$", r"-\1"),
]


def grouping_marks(decimal: str) -> str:
    """Return the pattern for what may stand between thousands."""
    return f"[{',' if decimal == '.' else '.'}'’{SPACES}]"


def _number(decimal: str) -> str:
    mark = grouping_marks(decimal)
    whole = (
        f"[0-9]+|[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+{mark}[0-9]{{3}}"
    )
    return f"^[-+]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


NUMBER = {decimal: _number(decimal) for decimal in ".,"}

_SURELY_POINTED = re.compile(r"-?[0-9]*\.([0-9]{1,2}|[0-9]{4,})([eE][-+]?[0-9]+)?")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = "[0-9]{1,2}(?:st|nd|rd|th)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
DAY_AND_MONTH = f"[0-9]{{1,2}}[-/.] ?[0-9]{{1,2}}[-/.] ?{_YEAR}"
_DATE = "|".join(
    [
        "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",
        DAY_AND_MONTH,
        f"{_DAY}\\.?[-/ ]?{_MONTH},?[-/ ]?{_YEAR}",
        f"{_MONTH}[-/ ]{_DAY},?[-/ ]{_YEAR}",
        f"[0-9]{{4}}[-/ ]{_MONTH}[-/ ]{_DAY}",
        f"{_MONTH}[-/ ]{_YEAR}",
        "(?:0?[1-9]|1[0-2])[-/](?:19|20)[0-9]{2}",
        "(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]",
        "(?:19|20)[0-9]{2}[-/](?:0[1-9]|1[0-2])",
    ]
)
_CLOCK = (
    "(?P<hour>[01]?[0-9]|2[0-4])[:.](?P<minute>[0-5][0-9])"
    f"(?:[:.](?P<second>[0-6][0-9](?:[.,][0-9]+)?))?[{SPACES}]?(?P<half>[ap]m)?"
)
_ZONE = " ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>[0-9]{2}):?(?P<zone_minute>[0-9]{2})?)?"
_WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
MOMENT = f"(?i)^{_WEEKDAY}(?P<date>{_DATE})(?:(?:t|,? +){_CLOCK}{_ZONE})?$"
CLOCK = f"(?i)^{_CLOCK}$"


def decimals_of(cell: str) -> str:
    """Return the decimal marks with which a trimmed cell is a number: "", ".", "," or both."""
    if _SURELY_POINTED.fullmatch(cell):
        return "."
    if not any(character.isdigit() for character in cell[:6]):
        return ""
    cell = re.sub(MEASURED, r"\1", cell)
    for pattern, replacement in NUMBER_DRESSING:
        cell = re.sub(pattern, replacement, cell)
    return "".join(decimal for decimal, pattern in NUMBER.items() if re.match(pattern, cell))


def is_value(cell: str) -> bool:
    """Tell a number, date or time from a word."""
    return bool(decimals_of(cell) or re.match(MOMENT, cell) or re.match(CLOCK, cell))
