"""How much of a folder of PDFs is read, and in which order, beside what Poppler's `pdftotext` makes of each page."""

import re
import subprocess
import time
from collections import Counter
from contextlib import closing
from io import BytesIO
from pathlib import Path
from statistics import fmean

from pypdfium2 import PdfDocument

from transom.errors import Refused
from transom_workers.knowledge.documents.reader import read_document

MODES = {"as drawn": ["-raw"], "in Poppler's reading order": []}


def _letters(text: str) -> Counter[object]:
    return Counter(filter(str.isalnum, text))


def _runs(text: str) -> Counter[object]:
    """Runs of three words. Those with numbers would mostly measure whether a table is read by rows or by columns."""
    words = re.findall(r"[^\W_]+", re.sub(r"</?[usb]r?>", " ", text))
    runs = zip(words, words[1:], words[2:], strict=False)
    return Counter(run for run in runs if all(map(str.isalpha, run)))


def _kept(wanted: Counter[object], found: Counter[object]) -> float:
    return (wanted & found).total() / wanted.total()


def _page(file: PdfDocument, number: int) -> bytes:
    with closing(PdfDocument.new()) as single:
        single.import_pages(file, [number])
        single.save(data := BytesIO())
    return data.getvalue()


def main(folder: Path, every: int) -> None:
    scores: dict[str, dict[str, float]] = {name: {} for name in ("letters", *MODES)}
    seconds, tables = 0.0, 0
    for path in sorted(folder.rglob("*.pdf")):
        with closing(PdfDocument(path)) as file:
            pages = {f"{path.name} {at + 1}": _page(file, at) for at in range(every // 2, len(file), every)}
        for name, data in pages.items():
            seen = {
                mode: subprocess.run(["pdftotext", *flags, "-", "-"], input=data, capture_output=True, check=True)
                for mode, flags in MODES.items()
            }
            wanted = {mode: _runs(each.stdout.decode()) for mode, each in seen.items()}
            if min(each.total() for each in wanted.values()) < 20:
                continue
            started = time.process_time()
            try:
                text = read_document("page.pdf", data).text
            except Refused:
                text = ""
            seconds += time.process_time() - started
            tables += "|---" in text
            scores["letters"][name] = _kept(_letters(seen["as drawn"].stdout.decode()), _letters(text))
            for mode in MODES:
                scores[mode][name] = _kept(wanted[mode], _runs(text))
    count = len(scores["letters"])
    print(f"{count} pages, {tables} with a table, {seconds / count * 1000:.0f} ms of CPU each")
    for measure, kept in scores.items():
        poor = sum(share < 0.9 for share in kept.values())
        worst = ", ".join(f"{name} ({kept[name]:.0%})" for name in sorted(kept, key=kept.__getitem__)[:6])
        print(f"{measure}: {fmean(kept.values()):.2%} kept; {poor} pages lose over a tenth. The worst: {worst}")
