"""The remarks in .odt and .odp, and the data of their charts."""

from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.hidden.trees import remove
from transom_workers.knowledge.documents.packages import local_name, odf, parsed, resolved, with_parts
from transom_workers.knowledge.documents.remarks.records import Remarks

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_DRAW, _STYLE, _TABLE, _TEXT, _FORMAT = map(odf, ("drawing", "style", "table", "text", "xsl-fo-compatible"))
_LINK = "{http://www.w3.org/1999/xlink}href"


def of_package(data: bytes, remarks: Remarks) -> bytes:
    with ZipFile(BytesIO(data)) as package:
        content = parsed(package.read("content.xml"))
        styles = parsed(package.read("styles.xml")) if "styles.xml" in package.NameToInfo else content
        _note_margins(content, styles, remarks)
        for comment in list(content.iter("{*}annotation")):
            if (author := comment.findtext("{*}creator")) is not None or comment.find(f"{_TEXT}p") is not None:
                _replace(comment, remarks.comment(author or "", _text(comment)))
        _mark_changes(content, remarks)
        cropped = {
            each.getparent().get(f"{_STYLE}name")
            for each in content.iter(f"{_STYLE}graphic-properties")
            if set(each.get(f"{_FORMAT}clip", "")) & set("123456789")
        }
        for frame in list(content.iter(f"{_DRAW}frame")):
            # A frame shows its first child. The others stand in for that in programs that cannot.
            if (shown := next(iter(frame), None)) is None or shown.tag not in (f"{_DRAW}image", f"{_DRAW}object"):
                continue
            name = resolved("", shown.get(_LINK, ""))
            if (table := _chart_data(package, name)) is not None:
                frame[:] = [_text_box(table)]
            elif f"{name}/content.xml" in package.NameToInfo and b"MathML" in package.read(f"{name}/content.xml"):
                continue  # The converter reads formulas.
            elif name not in package.NameToInfo or frame.get(f"{_DRAW}style-name") in cropped:
                remarks.unread.add("pictures" if local_name(shown) == "image" else "embedded objects")
            elif text := remarks.picture(package.read(name)):
                frame[:] = [_text_box(_paragraph(frame, text))]
    return with_parts(data, {"content.xml": content})


def _mark_changes(content: "Element", remarks: Remarks) -> None:
    """What was deleted is kept in a list at the start, and the text has only marks that refer to it."""
    changes = {each.get(f"{_TEXT}id"): each for each in content.iter(f"{_TEXT}changed-region")}
    for mark in list(content.iter(f"{_TEXT}change", f"{_TEXT}change-start", f"{_TEXT}change-end")):
        if (change := changes.get(mark.get(f"{_TEXT}change-id"))) is None:
            continue
        author = change.findtext(".//{*}creator", "")
        if local_name(mark) == "change" and (deleted := _text(change)):
            _replace(mark, remarks.deletion(author, deleted))
        elif change.find(f"{_TEXT}insertion") is not None:
            _replace(mark, remarks.insertion(author)[local_name(mark) == "change-end"])


def _note_margins(content: "Element", styles: "Element", remarks: Remarks) -> None:
    """A file keeps the page styles that it does not use."""
    used = {each.get(f"{_STYLE}master-page-name") for root in (content, styles) for each in root.iter(f"{_STYLE}style")}
    pages = list(styles.iter(f"{_STYLE}master-page"))
    used |= {page.get(f"{_STYLE}next-style-name") for page in pages}
    for page in pages:
        for margin in page if page is pages[0] or page.get(f"{_STYLE}name") in used else ():
            kind = local_name(margin).partition("-")[0]
            if kind in ("header", "footer") and margin.get(f"{_STYLE}display") != "false":
                remarks.margin(kind, _text(margin))
    for footer in content.iter("{*}footer-decl"):
        remarks.margin("footer", footer.text or "")


def _chart_data(package: ZipFile, folder: str) -> "Element | None":
    if (name := f"{folder}/content.xml") not in package.NameToInfo:
        return None
    return parsed(package.read(name)).find(f".//{odf('chart')}chart/{_TABLE}table")


def _replace(element: "Element", text: str) -> None:
    holder = element.getparent()
    if holder.tag == f"{_DRAW}page":
        holder.replace(element, frame := element.makeelement(f"{_DRAW}frame"))
        frame.append(_text_box(_paragraph(frame, text)))
    elif next(element.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None) is None:
        holder.replace(element, _paragraph(element, text))
    else:
        element.tail = text + (element.tail or "")
        remove(element)


def _paragraph(within: "Element", text: str) -> "Element":
    paragraph = within.makeelement(f"{_TEXT}p")
    paragraph.text = text
    return paragraph


def _text_box(child: "Element") -> "Element":
    box = child.makeelement(f"{_DRAW}text-box")
    box.append(child)
    return box


def _text(element: "Element") -> str:
    for space in element.iter(f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
        space.text = " "
    return " ".join("".join(each.itertext()) for each in element.iter(f"{_TEXT}p", f"{_TEXT}h"))
