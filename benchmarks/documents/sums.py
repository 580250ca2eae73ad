"""A total by region, as `query_table` makes it: in a fresh reader process, at a usual size and at ten times that."""

import random
import re
import time
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from transom_workers.isolation import pool
from transom_workers.knowledge.tables import sql

USUAL_ROWS = 50_000
HEADER = ("order", "date", "region", "units", "amount")
REGIONS = ("East", "West", "North", "South")
QUERY = "SELECT region, sum(amount) FROM data GROUP BY 1"
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

Row = tuple[int, date, str, int, Decimal]


def _rows(count: int) -> Iterator[Row]:
    """Nearly every order and amount is distinct, which is the slow case."""
    chance = random.Random(1)
    for order in range(1, count + 1):
        day, cents = date(2024, 1, 1) + timedelta(chance.randrange(900)), chance.randrange(10**7)
        yield order, day, chance.choice(REGIONS), chance.randrange(50), Decimal(cents).scaleb(-2)


def _csv(rows: list[Row]) -> bytes:
    return "\n".join(",".join(map(str, row)) for row in [HEADER, *rows]).encode()


def _european_csv(rows: list[Row]) -> bytes:
    marks = str.maketrans(",.", ".,")
    lines = (f"{a};{day:%d.%m.%Y};{c};{d};{f'{amount:,} €'.translate(marks)}" for a, day, c, d, amount in rows)
    return "\n".join([";".join(HEADER), *lines]).encode()


def _xlsx(rows: list[Row]) -> bytes:
    """With shared strings, and formats for dates and money, as Excel writes it."""
    header = "".join(f'<c r="{letter}1" t="s"><v>{n}</v></c>' for n, letter in enumerate("ABCDE", len(REGIONS)))
    body = "".join(
        f'<row r="{r}" spans="1:5"><c r="A{r}"><v>{order}</v></c>'
        f'<c r="B{r}" s="1"><v>{(day - date(1899, 12, 30)).days}</v></c>'
        f'<c r="C{r}" t="s"><v>{REGIONS.index(region)}</v></c>'
        f'<c r="D{r}"><v>{units}</v></c><c r="E{r}" s="2"><v>{amount}</v></c></row>'
        for r, (order, day, region, units, amount) in enumerate(rows, 2)
    )
    parts = {
        "_rels/.rels": _relations(officeDocument="xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": _relations(worksheet="a.xml", sharedStrings="b.xml", styles="c.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONS}"><sheets><sheet r:id="a.xml"/></sheets></workbook>',
        "xl/a.xml": f'<worksheet><sheetData><row r="1">{header}</row>{body}</sheetData></worksheet>',
        "xl/b.xml": f"<sst>{''.join(f'<si><t>{each}</t></si>' for each in (*REGIONS, *HEADER))}</sst>",
        "xl/c.xml": '<styleSheet><cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="4"/></cellXfs></styleSheet>',
    }
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return data.getvalue()


def _relations(**parts: str) -> str:
    listed = (f'<Relationship Id="{part}" Type="{_RELATIONS}/{kind}" Target="{part}"/>' for kind, part in parts.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def _measured(name: str, data: bytes) -> tuple[str, float, int]:
    """The result, and the process's CPU time and peak memory since it started."""
    text = sql.query(name, data, QUERY).text
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1000
    return text, time.process_time(), peak


async def main() -> None:
    from transom_workers import tokens  # Not at the top, or the reader process would load it too.

    pool.SECONDS = 600  # Only CPU time is measured, and on a busy machine the clock runs far ahead of it.
    print(f"| File | {USUAL_ROWS:,} rows | Ten times that | Tokens |\n|---|---|---|---|")
    for name, write in {"plain.csv": _csv, "european.csv": _european_csv, "sales.xlsx": _xlsx}.items():
        figures = []
        for count in (USUAL_ROWS, 10 * USUAL_ROWS):
            rows, totals = list(_rows(count)), dict.fromkeys(REGIONS, Decimal())
            for _, _, region, _, amount in rows:
                totals[region] += amount
            text, seconds, megabytes = await pool._Pool().run("", name, partial(_measured, name, write(rows)))
            assert all(f"{region} | {total}" in text for region, total in totals.items()), text
            figures.append(f"{seconds:.1f} s, {megabytes} MB")
        print(f"| {name} | {' | '.join(figures)} | {tokens.count(text)} |", flush=True)
