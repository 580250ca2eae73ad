"""The CPU time and memory that reading one file takes, at a usual size and at ten times that."""

import gc
import os
import time
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.documents.corpus import KINDS, document
from transom_workers.knowledge.documents import images
from transom_workers.knowledge.documents.reader import read_document

USUAL_PARAGRAPHS = 250
USUAL_PIXELS = 6_000_000


def _megabytes(field: str) -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1000


def _file(kind: str, scale: float) -> bytes:
    if kind != "png":
        return document(kind, 1, int(USUAL_PARAGRAPHS * scale))
    side = int((USUAL_PIXELS * scale) ** 0.5)
    Image.new("RGBA", (side, side), "teal").save(data := BytesIO(), "PNG", compress_level=1)
    return data.getvalue()


def _read(kind: str, data: bytes) -> object:
    return images.prepare(data) if kind == "png" else read_document(f"a.{kind}", data)


def _measure(kind: str, data: bytes) -> None:
    """In a process of its own, whose peak is then this file's."""
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        _read(kind, _file(kind, 0.01))  # Loads the libraries.
        gc.freeze()
        before, started = _megabytes("VmRSS"), time.process_time()
        _read(kind, data)
        print(f" {time.process_time() - started:.2f} s, {_megabytes('VmHWM') - before:.0f} MB |", end="", flush=True)
    finally:
        os._exit(0)


def main() -> None:
    print("| Format | Usual | Ten times that |\n|---|---|---|")
    for kind in (*KINDS, "png"):
        print(f"| {kind} |", end="", flush=True)
        for scale in (1, 10):
            _measure(kind, _file(kind, scale))
        print()
