"""An e-mail: who wrote to whom, its text, and the text of the files in it."""

import codecs
import re
from collections.abc import Callable
from email import message_from_bytes, policy
from email.message import MIMEPart
from typing import cast

from transom.errors import Refused
from transom.text import decode_text
from transom.traces.omissions import Omission
from transom_workers.knowledge.documents import webpage
from transom_workers.knowledge.documents.records import Document, RawFile, Section, Unreadable, about

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_HIDDEN_SHEET = re.compile(rb"<x:Visible>\s*Sheet(?:Very)?Hidden")
_UNREAD = Omission("It could not be read.")


def _web_codec(name: str) -> codecs.CodecInfo | None:
    """Mail programs name charsets as the web does. Python lacks some of those names, such as windows-874."""
    import webencodings

    encoding = webencodings.lookup(name.replace("_", "-"))
    return encoding.codec_info if encoding else None


codecs.register(_web_codec)


def read(data: bytes, read_attached: Callable[[str, bytes], Document]) -> Document:
    message = message_from_bytes(data, policy=policy.default)
    parts = ["\n".join(f"{name}: {message[name]}" for name in _HEADERS if message[name])]
    left_out: list[Omission] = []
    if part := message.get_body(("html", "plain")):
        body = _body(part)
        parts.append(body.text)
        left_out += body.left_out
    for number, attached in enumerate(message.iter_attachments(), 1):
        forwarded = attached.get_content_type() == "message/rfc822"
        name = "forwarded.eml" if forwarded else attached.get_filename() or f"unnamed.{attached.get_content_subtype()}"
        try:
            document = read_attached(name, attached.get_content().as_bytes() if forwarded else _payload(attached))
        except Refused as error:
            document = Document((Section(f"[{error}]"),), left_out=(_UNREAD,))
        parts.append(f"## Attached: {name}\n\n{document.text}")
        # A stranger chose the name, so it stays inside the text.
        left_out += about(f"Attachment {number}", document.left_out)
    text = "\n\n".join(part.strip() for part in parts)
    return Document((Section(text),), str(message["Subject"] or ""), left_out=tuple(left_out))


def _body(body: MIMEPart) -> Document:
    if body.get_content_subtype() == "html":
        # Excel's "single file web page" is a mail, with a part for each sheet.
        if _HIDDEN_SHEET.search(_payload(body)):
            raise Unreadable("a workbook that was saved as a web page, with hidden sheets. Save it as .xlsx.")
        return webpage.read(RawFile("", _payload(body), str(body["Content-Type"])))
    # The last is how mail says that the charset is not known.
    declared = body.get_content_charset() not in (None, "unknown-8bit")
    return Document((Section(body.get_content().replace("\r\n", "\n") if declared else decode_text(_payload(body))),))


def _payload(part: MIMEPart) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""
