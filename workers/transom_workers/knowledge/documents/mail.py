"""An e-mail: who wrote to whom, its text, and the text of the files in it."""

from collections.abc import Callable
from email import message_from_bytes, policy
from email.message import MIMEPart
from typing import cast

from transom.errors import Refused
from transom.text import decode_text
from transom_workers.knowledge.documents import webpage
from transom_workers.knowledge.documents.records import Document, Section

_HEADERS = ("From", "To", "Cc", "Date", "Subject")


def read(data: bytes, read_attached: Callable[[str, bytes], str]) -> Document:
    message = message_from_bytes(data, policy=policy.default)
    parts = ["\n".join(f"{name}: {message[name]}" for name in _HEADERS if message[name])]
    if body := message.get_body(("html", "plain")):
        parts.append(_body(body))
    for attached in message.iter_attachments():
        forwarded = attached.get_content_type() == "message/rfc822"
        name = "forwarded.eml" if forwarded else attached.get_filename() or "unnamed"
        try:
            text = read_attached(name, attached.get_content().as_bytes() if forwarded else _payload(attached))
        except Refused as error:
            text = f"[{error}]"
        parts.append(f"## Attached: {name}\n\n{text}")
    text = "\n\n".join(part.strip() for part in parts)
    return Document((Section(text),), str(message["Subject"] or ""))


def _body(body: MIMEPart) -> str:
    if body.get_content_subtype() == "html":
        return webpage.read(_payload(body), str(body["Content-Type"])).text
    if body.get_content_charset():
        return str(body.get_content()).replace("\r\n", "\n")
    return decode_text(_payload(body)) or ""


def _payload(part: MIMEPart) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""
