"""LaTeX, which no chat renders: telling it from prices and brackets, and writing it so that it can be read."""

import re
import unicodedata

_FORMULA = re.compile(
    r"""
      (?<![A-Za-z0-9]) \\\( (?P<round> (?:[^\\]|\\[^()]){1,1000}+ ) \\\)
    | (?<![A-Za-z0-9]) \\\[ (?P<square> (?:[^\\]|\\[^\[\]]){1,1000}+ ) \\\]
    | \$\$ (?P<double> [^$`]{1,1000}+ ) \$\$
    | \$ (?!\s) (?P<single> [^$`\n]{1,200}+ ) (?<![\s*]) \$ (?![A-Za-z0-9{(])
    """,
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\[^A-Za-z]")
# `\[1\]` and `$$5$$` also come from escaping ordinary text. That leaves none of these behind, and no `\(` at all.
_ONLY_IN_LATEX = re.compile(r"[\\_*<>&]|\n *[=+-]")
_OPERATOR = re.compile(r"[\\_*<>^=+/|{-]")

_GREEK = "αβγδεζηθικλμνξπρστυφχψω"
_SIGNS = """
    λ lambda   Λ Lambda   × times   · cdot   ÷ div   ± pm   ∞ infty   ∂ partial   ∇ nabla   ∑ sum   ∏ prod   ∫ int
    ≤ le   ≤ leq   ≥ ge   ≥ geq   ≠ ne   ≠ neq   ≈ approx   ≡ equiv   ∈ in   → to   → rightarrow   ⇒ Rightarrow
    … dots   … ldots   ⋯ cdots
""".split()  # noqa: SIM905
_SYMBOLS = {
    **{unicodedata.name(letter).split()[-1].lower(): letter for letter in _GREEK},
    **{unicodedata.name(letter).split()[-1].title(): letter.upper() for letter in _GREEK},
    **dict(zip(_SIGNS[1::2], _SIGNS[::2], strict=True)),
    **{name: name for name in ("sin", "cos", "tan", "log", "ln", "exp", "lim", "min", "max")},
    "quad": " ",
    "left": "",
    "right": "",
}
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_WORDS = re.compile(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}")
_ROOT = re.compile(r"\\sqrt\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
_ONE_TERM = re.compile(r"[0-9.]+|\w")


def formula_at(text: str, start: int, end: int) -> tuple[str, int] | None:
    """The readable form of the formula that opens at `start`, and where it ends."""
    found = _FORMULA.match(text, start, end)
    if found is None or found.lastgroup is None:
        return None
    latex = found[found.lastgroup]
    evidence = _OPERATOR if found.lastgroup == "round" else _ONLY_IN_LATEX
    if not evidence.search(_ESCAPED.sub("x", latex)):
        return None
    return _readable(latex.strip()).strip() or found[0], found.end()


def _readable(latex: str) -> str:
    """Only what has an exact equal in plain text is replaced. The rest stays as the model wrote it."""
    text = _COMMAND.sub(lambda command: _SYMBOLS.get(command[1], command[0]), _WORDS.sub(r"\1", latex))
    text = _ROOT.sub(lambda root: f"√{_term(root[1])}", text)
    return _FRACTION.sub(_fraction, text)


def _fraction(found: re.Match[str]) -> str:
    """Next to a factor it needs brackets, since 1/2x could be read two ways."""
    quotient = f"{_term(found[1])}/{_term(found[2])}"
    before, after = found.string[: found.start()].rstrip()[-1:], found.string[found.end() :].lstrip()[:1]
    return quotient if before in "=≈+-(" and after in "=≈+-)" else f"({quotient})"


def _term(text: str) -> str:
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
