"""Finding fonts for a chart's text among those that are installed."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_BUNDLED = "DejaVu Sans"
"""It comes with matplotlib, and has Latin, Greek, Cyrillic, Hebrew and Arabic letters."""
_STYLED = ("bold", "italic", "oblique", "light", "thin", "mono", "serif", "condensed")


@dataclass(frozen=True, slots=True)
class Fonts:
    families: list[str]
    missing: frozenset[str]
    """The characters that none of them has."""


def covering(texts: Iterable[str]) -> Fonts:
    """The system is searched anew, since matplotlib's own list lacks any font that was installed after it was made."""
    from matplotlib import font_manager
    from matplotlib.ft2font import FT2Font

    wanted = {ord(each) for text in texts for each in text if unicodedata.category(each) != "Cf"}
    wanted -= font_manager.get_font(font_manager.findfont(_BUNDLED)).get_charmap().keys()
    families = [_BUNDLED]
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if wanted else ():
        try:
            font = FT2Font(path)
            if found := set(filter(font.get_char_index, wanted)):
                font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError):  # It is damaged, or has only pictures, as a font of coloured emoji does.
            continue
        if found:
            families.append(font.family_name)
            if not (wanted := wanted - found):
                break
    return Fonts(families, frozenset(map(chr, wanted)))


def _plainest_first(path: str) -> tuple[bool, str]:
    return any(word in path.rpartition("/")[2].lower() for word in _STYLED), path
