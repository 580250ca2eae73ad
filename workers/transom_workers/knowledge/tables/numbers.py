"""Numbers as people write them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

Readings = tuple[str | None, str | None]
"""What a text means under each of two conventions, as SQL spells it. None where it breaks the convention."""

_UNIT = (
    r"%|(?:[A-Z]{1,2})?[$¢-¥֏৳฿₠-⃀]|[円元원]|(?i:kr|zł|kč|ft|lei|руб|грн|rs|rp|fr|euros?)\.?|R|RM|TL"
    r"|AED|ARS|AUD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|JPY|KES|KRW|MXN|MYR|NGN|NOK|NZD"
    r"|PHP|PKR|PLN|RMB|RON|RUB|SAR|SEK|SGD|THB|TRY|TWD|UAH|USD|VND|ZAR"
)
_PARTS = re.compile(r"(\D*?)((?<![^\W\d])[.,][0-9]+|[0-9](?:[0-9.,' ]*[0-9])?(?:[eE][-+]?[0-9]{1,2})?)(\D*)")
_AROUND = re.compile(rf"[-+( ]*({_UNIT})?[-+( ]*#(?:[.,]-{{0,2}})?[-) ]*({_UNIT})?[-) ]*")
_UNIT_IN_A_FORMAT = re.compile(rf"\[\$([^-\]]+)|\[[^\]]*\]|[_*].|({_UNIT})(?![A-Za-z])")
_GROUPED = r"(?:[1-9][0-9]{{0,2}}(?:[{0} ][0-9]{{2,3}})*[{0} ][0-9]{{3}}|[0-9]*)(?:[{1}][0-9]+)?(?:[eE][-+]?[0-9]+)?"
_WITH_POINT, _WITH_COMMA = re.compile(_GROUPED.format(",", ".")), re.compile(_GROUPED.format(".", ","))
_CODE = re.compile(r"'?0[0-9]+|\+[0-9][0-9 ]{9,}")
_LOOKALIKES = str.maketrans("−–’٫٬٪", "--'.,%", "\u200e\u200f\u061c")


def readings(text: str) -> Readings:
    """With a decimal point, and with a decimal comma. A percentage is a fraction, as it is in a spreadsheet."""
    if not (parts := _parts(text)) or is_code(text):
        return None, None
    sign, digits, unit = parts
    point = sign + digits.replace(",", "").replace(" ", "") if _WITH_POINT.fullmatch(digits) else None
    comma = sign + digits.replace(".", "").replace(" ", "").replace(",", ".") if _WITH_COMMA.fullmatch(digits) else None
    if unit == "%":
        return point and f"{Decimal(point).scaleb(-2):f}", comma and f"{Decimal(comma).scaleb(-2):f}"
    return point, comma


def stripped(texts: Iterable[str], convention: int) -> list[str]:
    """Each text with only its digits, its minus and its decimal mark. For most, that is what `readings` gives."""
    dropped = bytes(set(range(256)) - set(b"\0-0123456789" + (b".", b",")[convention]))
    return "\0".join(texts).encode().translate(bytes.maketrans(b",", b"."), dropped).decode().split("\0")


def is_code(text: str) -> bool:
    """Whether it is a postcode or a telephone number, which would lose its first character as a number."""
    return bool(_CODE.fullmatch(text))


def unit(text: str) -> str | None:
    """The currency or the per cent sign of a written number. None if it is no number."""
    return parts[2] if (parts := _parts(text)) else None


def unit_of_format(code: str) -> str:
    return next(filter(None, map("".join, _UNIT_IN_A_FORMAT.findall(code))), "")


def _parts(text: str) -> tuple[str, str, str] | None:
    """The sign, the digits with their marks, and the unit."""
    found = _PARTS.fullmatch(text) or _PARTS.fullmatch(in_ascii(text))
    if found and (around := _around(found[1], found[3])):
        return around[0], found[2].replace("'", " "), around[1]
    return None


@lru_cache(1000)
def _around(before: str, after: str) -> tuple[str, str] | None:
    """The sign and the unit, if that is all that stands around the digits. Accountants put a loss in brackets."""
    around = in_ascii(f"{before}#{after}").removeprefix("'")
    found = _AROUND.fullmatch(around)
    if not found or around.count("(") != around.count(")"):
        return None
    is_negative = "(" in around or "-" in re.sub(r"#[.,]-+", "", around)
    return "-" if is_negative else "", found[1] or found[2] or ""


def in_ascii(text: str) -> str:
    """With the digits, blanks and signs of any script as their ASCII twins."""
    plain = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), plain)
