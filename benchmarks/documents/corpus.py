"""Documents of any size. The Office files are those that LibreOffice wrote for the tests, with more text put in."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.speed.prose import prose
from tests.support.pdf import pdf
from tests.workers.knowledge.documents.files import sample

KINDS = ("pdf", "docx", "odt", "xlsx", "pptx", "html", "csv", "eml", "md")
WORDS_IN_A_PARAGRAPH = 80


def document(kind: str, seed: int, paragraphs: int) -> bytes:
    texts = [prose(seed * 100_000 + number, WORDS_IN_A_PARAGRAPH) for number in range(paragraphs)]
    lines = [line for text in texts for line in re.findall(r"(?:\w+ ?){1,5}", text)]
    match kind:
        case "pdf":
            return pdf(*(") Tj 0 -12 Td (".join(lines[at : at + 16]) for at in range(0, len(lines), 16)))
        case "docx":
            return _with("handbook.docx", "<w:sectPr>", [f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in texts])
        case "odt":
            return _with("handbook.odt", "</office:text>", [f"<text:p>{text}</text:p>" for text in texts])
        case "pptx":
            more = [f"</a:t></a:r></a:p><a:p><a:r><a:t>{text} " for text in texts]
            return _with("pitch.pptx", "Late ferries", more)
        case "xlsx":
            row = '<row r="{0}"><c r="A{0}" t="inlineStr"><is><t>{1}</t></is></c><c r="B{0}"><v>{0}</v></c></row>'
            return _with("stock.xlsx", "</sheetData>", [row.format(*each) for each in enumerate(lines, 121)])
        case "html":
            return ("<html><body><nav>Home</nav>" + "".join(f"<p>{text}</p>" for text in texts)).encode()
        case "csv":
            return ("Number,Text\n" + "".join(f"{number},{line}\n" for number, line in enumerate(lines))).encode()
        case "eml":
            return ("From: a@example.org\nSubject: Notes\n\n" + "\n".join(lines)).encode()
    return "\n\n".join(texts).encode()


def _with(name: str, before: str, additions: list[str]) -> bytes:
    """The sample, with the additions in the first of its parts that has the place for them."""
    copy, addition = BytesIO(), "".join(additions).encode()
    with ZipFile(BytesIO(sample(name))) as original, ZipFile(copy, "w", ZIP_DEFLATED) as changed:
        for part in original.namelist():
            data = original.read(part)
            if addition and before.encode() in data:
                data, addition = data.replace(before.encode(), addition + before.encode(), 1), b""
            changed.writestr(part, data)
    assert not addition, f"{name} has no {before}"
    return copy.getvalue()
