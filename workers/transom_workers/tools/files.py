"""The tools that work on files: read, write, edit, list, send_file and remember."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

from cachetools import LRUCache

from transom.adapter import File
from transom.config.schema import Config
from transom.conversations import payloads
from transom.errors import Refused
from transom.knowledge.provenance import Document
from transom.tasks import in_slow_thread
from transom.text import storable
from transom_workers.isolation.pool import isolated
from transom_workers.knowledge.documents.reader import MOST_CHARACTERS, read_source, read_text, read_visible_source
from transom_workers.knowledge.documents.records import Text, about
from transom_workers.tools.base import RESULT, STRING, Caller, Output, Tool, always, page, spec
from transom_workers.tools.paths import IndexedFiles, Paths, Place
from transom_workers.workspace import Workspace
from transom_workers.workspace.folder import Missing
from transom_workers.workspace.prompt_files import MEMORY, ROOT_FILES
from transom_workers.workspace.skills import SKILLS

Arguments = Mapping[str, Any]
Results = Callable[[Caller, str], Awaitable[str | None]]
"""The full text of an oversized result by its id, if it is this caller's to read."""

_KEEP_SECONDS = 120
_QUICKLY_DECODED_BYTES = 100_000

_READ = spec(
    "read",
    "Read a file, a skill, or a cut result:ID. offset counts characters.",
    "path",
    offset={"type": "integer", "minimum": 0},
    raw_html={"type": "boolean"},
)
_WRITE = spec("write", "Create or replace a file in this chat's folder.", "path", "content")
_EDIT = spec("edit", "Replace text in a file. old must occur exactly once.", "path", "old", "new")
_LIST = spec("list", "List a folder, by default this chat's.", path=STRING)
_SEND_FILE = spec("send_file", "Post a file in the chat.", "path")
_REMEMBER = spec(
    "remember",
    "Save, update or forget a lasting fact. replaces: words of the old fact to remove. Empty text only forgets.",
    "text",
    replaces=STRING,
)


def _threaded(work: Callable[[Caller, Arguments], Output]) -> Callable[[Caller, Arguments], Awaitable[Output]]:
    return lambda caller, arguments: in_slow_thread(work, caller, arguments)


class FileTools:
    def __init__(self, config: Config, workspace: Workspace, indexed: IndexedFiles | None, results: Results) -> None:
        self._workspace = workspace
        self._paths = Paths(config, workspace, indexed)
        self._results = results
        self._page_chars = config.tools.max_result_chars
        self._limits = config.limits
        self._long_texts: LRUCache[object, Text] = LRUCache(2 * MOST_CHARACTERS, getsizeof=lambda each: len(each.text))

    @property
    def _max_bytes(self) -> int:
        return int(self._limits.max_attachment_mb * 2**20)

    def tools(self) -> tuple[Tool, ...]:
        return (
            Tool(_READ, self._read),
            Tool(_WRITE, _threaded(self._write), side_effects=True, harmless=self._is_ordinary),
            Tool(_EDIT, self._edit, side_effects=True, harmless=self._is_ordinary),
            Tool(_LIST, _threaded(self._list)),
            Tool(_SEND_FILE, _threaded(self._send_file), side_effects=True, harmless=always),
            Tool(_REMEMBER, _threaded(self._remember), side_effects=True),
        )

    def _is_ordinary(self, caller: Caller, arguments: Arguments) -> bool:
        return not self._paths.enters_prompt(caller, arguments["path"])

    async def _read(self, caller: Caller, arguments: Arguments) -> Output:
        path = arguments["path"]
        documents: tuple[Document, ...] = ()
        if not path.startswith(RESULT):
            data, documents = await asyncio.to_thread(self._bytes, caller, path)
            reader: Callable[[str, bytes], Text] = read_text
            if arguments.get("raw_html"):
                indexed = await asyncio.to_thread(self._paths.indexed, caller, path)
                reader = read_visible_source if indexed else read_source
            read = await self._text(caller, reader, path, data)
        elif (stored := await self._results(caller, path.removeprefix(RESULT).strip())) is not None:
            read = Text(stored)
        else:
            raise Refused(f"{path} is not a result of this conversation, or it has expired.")
        shown = page(path, read.text, int(arguments.get("offset", 0)), self._page_chars)
        is_payload = path.removeprefix(RESULT).strip().startswith(payloads.PREFIX)
        omissions = (*about(path, read.left_out), *shown.omissions)
        return replace(shown, omissions=omissions, documents=documents, outside=is_payload)

    async def _text(self, caller: Caller, reader: Callable[[str, bytes], Text], path: str, data: bytes) -> Text:
        """A long file is read a page at a time, so its text is kept for a while."""
        key = (caller.scope, reader, path, await in_slow_thread(lambda: sha256(data).digest()))
        if (text := self._long_texts.get(key)) is None:
            text = await isolated(str(caller.person), path, partial(reader, path, data))
            if self._page_chars < len(text.text) <= self._long_texts.maxsize:
                self._long_texts[key] = text
                asyncio.get_running_loop().call_later(_KEEP_SECONDS, self._long_texts.pop, key, None)
        return text

    def _bytes(self, caller: Caller, path: str) -> tuple[bytes, tuple[Document, ...]]:
        """A file's contents, and the document that it is if it is indexed."""
        private = self._paths.private
        try:
            place = self._paths.to_read(caller, path)
            if not place.parts:
                raise Refused(f"{path or '.'} is a folder. `list` shows what is in it.")
            return place.folder.read(place.parts, never=private, limit=self._max_bytes), place.documents
        except Refused as error:
            if indexed := self._paths.indexed(caller, path):
                return indexed.folder.read(indexed.parts, never=private, limit=self._max_bytes), indexed.documents
            if isinstance(error, Missing):
                raise Missing(f"{path} does not exist. `list` shows what there is.") from None
            raise

    def _save(self, place: Place, data: bytes) -> None:
        quota_mb = self._limits.max_scope_mb
        if place.scope and place.folder.size(without=place.parts) + len(data) > quota_mb * 2**20:
            raise Refused(
                f"This chat's folder would pass {quota_mb:g} MB. "
                "Write over a file that is no longer needed, or ask an admin to raise limits.max_scope_mb."
            )
        place.folder.write(place.parts, data, never=self._paths.private)

    def _write(self, caller: Caller, arguments: Arguments) -> Output:
        path, content = arguments["path"], storable(arguments["content"])
        place = self._paths.to_change(caller, path)
        with self._workspace.locked(place.scope):
            self._save(place, content.encode())
        return Output(f"Wrote {len(content)} characters to {path}.")

    async def _edit(self, caller: Caller, arguments: Arguments) -> Output:
        """A large file is decoded in a reader process, and before the folder is locked."""
        path = arguments["path"]
        place = await in_slow_thread(self._paths.to_change, caller, path)
        data = await in_slow_thread(self._contents, place)
        decoded = {}
        if len(data) > _QUICKLY_DECODED_BYTES:
            decoded[data] = (await self._text(caller, read_source, path, data)).text
        return await in_slow_thread(self._replace, place, arguments, decoded)

    def _contents(self, place: Place) -> bytes:
        return place.folder.read(place.parts, never=self._paths.private, limit=self._max_bytes)

    def _replace(self, place: Place, arguments: Arguments, decoded: Mapping[bytes, str]) -> Output:
        path = arguments["path"]
        old, new = (storable(arguments[name]).replace("\r\n", "\n") for name in ("old", "new"))
        if not old:
            raise Refused("old is empty. Give the text to replace, or use write for a whole file.")
        with self._workspace.locked(place.scope):
            data = self._contents(place)
            text = read_source(path, data).text if len(data) <= _QUICKLY_DECODED_BYTES else decoded.get(data)
            if text is None:
                raise Refused(f"{path} changed while it was being edited. Try again.")
            if (start := text.find(old)) < 0:
                raise Refused(f"old does not occur in {path}. Read the file and copy the text exactly.")
            if text.find(old, start + 1) >= 0:
                raise Refused(f"old occurs more than once in {path}. Include more of the text around it.")
            text = text.replace(old, new)
            self._save(place, (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode())
        return Output(f"Edited {path}.")

    def _list(self, caller: Caller, arguments: Arguments) -> Output:
        path = arguments.get("path", ".")
        indexed = self._paths.indexed_under(caller, path)
        try:
            lines = self._lines(caller, path)
        except Refused:
            if not indexed:
                raise
            lines = []
        lines += [f"{name} (indexed, read-only)" for name in sorted(indexed)]
        documents = tuple(each for place in indexed.values() for each in place.documents)
        return Output("\n".join(lines) or f"{path} is empty.", documents=documents)

    def _lines(self, caller: Caller, path: str) -> list[str]:
        parts, place = self._paths.parts(caller, path), self._paths.to_read(caller, path)
        items = []
        try:
            items = place.folder.items(place.parts)
        except Missing:
            if place.parts:  # A scope has no folder until its first file.
                raise
        lines = [f"{item.name}/" if item.size is None else f"{item.name} ({item.size} bytes)" for item in items]
        if parts == (SKILLS,):
            return sorted({*lines, *(skill.location.split("/")[1] + "/" for skill in self._workspace.skills().found)})
        if not parts:
            files = self._workspace.files(caller.scope, owner=True) if caller.owner else ()
            names = [file.name for file in files if file.name in ROOT_FILES and file.state != "missing"]
            lines += [f"{name} (shared)" for name in (*names, f"{SKILLS}/")]
        return lines

    def _send_file(self, caller: Caller, arguments: Arguments) -> Output:
        path = arguments["path"]
        data, documents = self._bytes(caller, path)
        if not data:
            raise Refused(f"{path} is empty, and chat platforms refuse empty files.")
        name = PurePosixPath(path.strip().replace("\\", "/")).name
        media_type, compression = mimetypes.guess_type(name)
        file = File(name, media_type if media_type and not compression else "application/octet-stream", data)
        return Output(f"Posted {name} in the chat.", (file,), documents=documents)

    def _remember(self, caller: Caller, arguments: Arguments) -> Output:
        text = arguments["text"]
        if old := arguments.get("replaces", "").strip():
            gone = self._workspace.replace_fact(caller.scope, old, text)
            return Output(f"{'Remembered, in place of' if text.strip() else 'Forgotten'}: {gone}")
        self._workspace.remember(caller.scope, text)
        if self._workspace.files(caller.scope, caller.owner)[-1].state == "truncated":
            return Output(f"Remembered. {MEMORY} no longer fits in the prompt, so older facts are looked up.")
        return Output("Remembered.")
