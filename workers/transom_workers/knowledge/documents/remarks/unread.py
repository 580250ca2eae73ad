"""The remarks in the formats where they are only named: spreadsheets, books, and those from before 2007."""

import re
from io import BytesIO
from zipfile import ZipFile

# These are the starts of records, from [MS-ODRAW], [MS-PPT] and [MS-XLS].
_PICTURE = rb"\xa0\x46\x1d\xf0|\x00\x6e\x1e\xf0|\x40\x3d\x1a\xf0|\x60\x21\x1b\xf0"
_SHEET_OBJECT = rb"\x5d\x00..\x15\x00\x12\x00"
_SIGNS = {
    "doc": {"pictures": _PICTURE, "charts or embedded objects": "\x03ObjInfo".encode("utf-16-le")},
    "rtf": {
        "comments": rb"\\annotation\b",
        "headers and footers": rb"\{\\(?:head|foot)er[lrf]?\b",
        "pictures": rb"\\pict\b",
        "charts or embedded objects": rb"\\object\b",
    },
    "ppt": {
        "comments": rb"\x0f\x00\xe0\x2e",
        "pictures": _PICTURE,
        "charts or embedded objects": rb"\x0f\x00\xcc\x0f",
        "the rows and columns of tables": rb"\x9f\x03\x01\x00\x00\x00",
    },
    "xlsx": {
        "comments": _SHEET_OBJECT + rb"\x19|<(?:\w+:)?commentList",
        "charts": _SHEET_OBJECT + rb"\x05|<(?:\w+:)?chartSpace",
        "pictures": _SHEET_OBJECT + rb"\x08|<a:blip\b",
        "text boxes": _SHEET_OBJECT + rb"[\x02\x06\x1e]|<xdr:txBody",
    },
    "ods": {
        "comments": rb"<office:annotation\b",
        "charts": rb"<draw:object\b",
        "pictures": rb'<draw:image [^>]*href="Pictures/',
        "text boxes": rb"<draw:(?:text-box|custom-shape)\b",
    },
    "epub": {"pictures": rb"<img\b"},
}
_PARTS = re.compile(r"content\.xml|xl/(?:comments|charts|drawings)[\w/]*\.xml|.*\.x?html?")
_BLOCK, _OVERLAP = 1_000_000, 200


def kinds(format: str, data: bytes) -> set[str]:
    signs = _SIGNS[format]
    if not data.startswith(b"PK"):
        return _found(signs, data)
    found = set()
    with ZipFile(BytesIO(data)) as package:
        for name in filter(_PARTS.fullmatch, package.namelist()):
            with package.open(name) as part:
                block = b""
                while more := part.read(_BLOCK):
                    found |= _found(signs, block := block[-_OVERLAP:] + more)
    return found


def _found(signs: dict[str, bytes], data: bytes) -> set[str]:
    return {kind for kind, sign in signs.items() if re.search(sign, data, re.DOTALL)}
