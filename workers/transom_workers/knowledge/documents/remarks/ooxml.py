"""The remarks in .docx and .pptx."""

from collections.abc import Iterator
from io import BytesIO
from typing import TYPE_CHECKING
from zipfile import ZipFile

from transom_workers.knowledge.documents.packages import (
    attribute,
    local_name,
    main_part,
    parsed,
    related,
    relations,
    switch,
    with_parts,
)
from transom_workers.knowledge.documents.remarks.records import Remarks

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"


def of_docx(data: bytes, remarks: Remarks) -> bytes:
    with ZipFile(BytesIO(data)) as package:
        main = main_part(package)
        parts = {main: parsed(package.read(main))} | related(package, main, "footnotes", "endnotes")
        comments = {
            attribute(each, "id"): each for root in related(package, main, "comments").values() for each in root
        }
        _note_margins(package, main, parts[main], remarks)
        for name, root in parts.items():
            _mark_changes(root, remarks)
            notes = [
                (reference, remarks.comment(attribute(comment, "author"), _text(comment)))
                for reference in root.iter("{*}commentReference")
                if (comment := comments.get(attribute(reference, "id"))) is not None
            ]
            for element, text in [*notes, *_pictures(package, name, root, remarks)]:
                if (run := next(element.iterancestors("{*}r"), None)) is not None:
                    run.addnext(_run(root, text))
    return with_parts(data, parts)


def of_pptx(data: bytes, remarks: Remarks) -> bytes:
    with ZipFile(BytesIO(data)) as package:
        main = main_part(package)
        people = related(package, main, "commentAuthors", "authors").values()
        authors = {each.get("id"): each.get("name", "") for root in people for each in root}
        slides = related(package, main, "slide")
        for name, slide in slides.items():
            if (shapes := slide.find("{*}cSld/{*}spTree")) is None:  # It was hidden, and so are its comments.
                continue
            for footer in shapes.iterfind(".//{*}ph[@type='ftr']/../../.."):
                remarks.margin("footer", _text(footer))
            texts = [text for _, text in _pictures(package, name, slide, remarks)]
            for root in related(package, name, "comments").values():
                for each in root.iter("{*}cm", "{*}reply"):
                    said = each.findtext("{*}text") or " ".join(map(_text, each.iterfind("{*}txBody")))
                    texts.append(remarks.comment(authors.get(each.get("authorId"), ""), said))
            for text in filter(None, texts):
                _nested(
                    shapes, _own(slide, "sp"), _own(slide, "txBody"), *(_DRAWING + tag for tag in "prt")
                ).text = text
    return with_parts(data, slides)


def _mark_changes(root: "Element", remarks: Remarks) -> None:
    """The converter keeps what was inserted and drops what was deleted, and says neither."""
    for change in list(root.iter("{*}ins", "{*}moveTo", "{*}del", "{*}moveFrom")):
        author, holder = attribute(change, "author"), change.getparent()
        is_new = local_name(change) in ("ins", "moveTo")
        if local_name(holder) == "trPr" and not is_new and remarks.accepted:
            holder.getparent().getparent().remove(holder.getparent())
        elif not (text := _text(change)):
            continue
        elif not is_new:
            change.addprevious(_run(root, remarks.deletion(author, text)))
        else:
            before, after = remarks.insertion(author)
            change.addprevious(_run(root, before))
            change.addnext(_run(root, after))


def _note_margins(package: ZipFile, main: str, body: "Element", remarks: Remarks) -> None:
    """Word keeps the headers of first and even pages when they are switched off."""
    has_even = any(switch(root, "{*}evenAndOddHeaders") for root in related(package, main, "settings").values())
    shown = {"first": any(switch(section, "{*}titlePg") for section in body.iter("{*}sectPr")), "even": has_even}
    parts, links = related(package, main, "header", "footer"), relations(package, main)
    for reference in body.iter("{*}headerReference", "{*}footerReference"):
        kind, name = links.get(_link(reference, "id"), ("", ""))
        if name in parts and shown.get(attribute(reference, "type"), True):
            for unseen in list(parts[name].iter("{*}Fallback", "{*}del")):
                unseen.clear()
            remarks.margin(kind, _text(parts[name]))
            for watermark in parts[name].iter("{*}textpath"):
                remarks.margin("watermark", watermark.get("string", ""))


def _pictures(package: ZipFile, part: str, root: "Element", remarks: Remarks) -> "Iterator[tuple[Element, str]]":
    links = relations(package, part)
    for picture in root.iter("{*}blip", "{*}imagedata"):
        _, name = links.get(_link(picture, "embed") or _link(picture, "id"), ("", ""))
        crop = next(picture.itersiblings("{*}srcRect"), picture)
        # What is cropped must stay unseen, and older programs note the crop in other ways.
        if (
            name not in package.NameToInfo
            or any("crop" in key for key in picture.attrib)
            or "%" in "".join(crop.get(side, "") for side in "ltrb")
        ):
            remarks.unread.add("pictures")
        else:
            yield picture, remarks.picture(package.read(name), [int(crop.get(side, 0)) / 100_000 for side in "ltrb"])


def _link(element: "Element", name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"relationships}}{name}")), "")


def _text(element: "Element") -> str:
    pieces = element.iter("{*}t", "{*}delText", "{*}p", "{*}tab", "{*}ptab", "{*}br")
    return "".join(each.text or "" if local_name(each) in ("t", "delText") else " " for each in pieces)


def _own(root: "Element", name: str) -> str:
    """A tag in the namespace of the part's root."""
    return str(root.tag).removesuffix(local_name(root)) + name


def _run(root: "Element", text: str) -> "Element":
    run = root.makeelement(_own(root, "r"))
    _nested(run, _own(root, "t")).text = text
    return run


def _nested(parent: "Element", *tags: str) -> "Element":
    """Add each tag within the one before, and return the last."""
    for tag in tags:
        parent.append(parent := parent.makeelement(tag))
    return parent
