"""A person at a terminal. The screen belongs in turn to the prompt and to the answer being written."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_session, in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.live import Live
from rich.segment import SegmentLines
from rich.spinner import Spinner
from rich.text import Text

from transom.adapter import MenuItem
from transom.text import storable
from transom_adapters.terminal.drawing import draw

log = logging.getLogger(__name__)


def line_editor(history: Path, menu: Sequence[MenuItem]) -> PromptSession[str]:
    keys = KeyBindings()
    keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    return PromptSession(
        [("bold ansicyan", "› ")],
        history=_history(history),
        completer=Commands([*menu, MenuItem("exit", "Leave the chat")]),
        key_bindings=keys,
        reserve_space_for_menu=4,
    )


class Commands(Completer):
    def __init__(self, menu: Sequence[MenuItem]) -> None:
        self._menu = {f"/{item.name}": item for item in menu}

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        name, space, argument = document.text_before_cursor.partition(" ")
        if not space and name.startswith("/"):
            for command, item in self._menu.items():
                if command.startswith(name):
                    yield Completion(command, -len(name), f"{command} {item.argument}", item.summary)
        elif name in self._menu:
            for choice in self._menu[name].choices:
                if choice.startswith(argument):
                    yield Completion(choice, -len(argument))


class _FileHistory(FileHistory):
    def store_string(self, string: str) -> None:
        # A terminal that is not set to UTF-8 yields surrogates, which the file could not hold.
        super().store_string(storable(string))


def _history(path: Path) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.open("ab").close()
    except OSError as error:
        log.warning("What you type will not be remembered, because %s cannot be written: %s.", path, error.strerror)
        return InMemoryHistory()
    return _FileHistory(path)


class Interactive:
    def __init__(self, history: Path) -> None:
        self._history = history
        self._screen = Console(markup=False, highlight=False, emoji=False, tab_size=4)
        self._live: Live | None = None
        self._drafting = False
        self._prompt_wanted = asyncio.Event()
        self._unfinished = False
        """The prompt came back while a turn was still open."""

    async def messages(self, menu: Sequence[MenuItem]) -> AsyncIterator[str]:
        editor = line_editor(self._history, menu)
        while True:
            try:
                text = await editor.prompt_async(handle_sigint=False, set_exception_handler=False)
            except EOFError:
                return
            except KeyboardInterrupt:
                if editor.default_buffer.text:
                    continue
                if not self._unfinished:
                    self._screen.print("Ctrl-D or /exit leaves the chat.", style="dim")
                    continue
                text = "/stop"
            yield text

    async def attend(self, turn: Awaitable[None], stop: Callable[[], Awaitable[None]]) -> None:
        """The prompt comes back early if the turn asks a question, or on a second Ctrl-C."""
        self._prompt_wanted.clear()
        waits: list[asyncio.Future[Any]] = [
            asyncio.ensure_future(turn),
            asyncio.ensure_future(self._prompt_wanted.wait()),
        ]
        stops: list[asyncio.Future[None]] = []

        def interrupt() -> None:
            if stops:
                self._prompt_wanted.set()
            else:
                stops.append(asyncio.ensure_future(stop()))

        try:
            with _keyboard(interrupt), Live(console=self._screen, transient=True, refresh_per_second=12) as self._live:
                await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
                if not self._prompt_wanted.is_set():
                    await asyncio.gather(waits[0], *stops)
                self.draft("")
            self._unfinished = not waits[0].done()
        finally:
            self._live = None
            for task in (*waits, *stops):
                task.cancel()

    def busy(self) -> None:
        if self._live and not self._drafting:
            self._live.update(Spinner("dots", Text("Ctrl-C stops", "dim")), refresh=True)

    def draft(self, markdown: str) -> None:
        self._drafting = bool(markdown and self._live)
        if self._live:
            # What has scrolled off the screen cannot be redrawn, so a draft shows only its end.
            height = max(1, self._screen.height - 2)
            lines = self._screen.render_lines(draw(markdown, self._screen.width, height), pad=False)
            self._live.update(SegmentLines(lines[-height:], new_lines=True), refresh=True)

    async def show(self, markdown: str, notes: Sequence[str], *, asks: bool) -> None:
        reply = await asyncio.to_thread(draw, markdown, self._screen.width)
        lines = filter(None, [reply, *(Text(note, "cyan") for note in notes)])
        async with in_terminal():
            self.draft("")
            self._screen.print(Text("\n").join(lines), end="\n\n", soft_wrap=True)
        if asks:
            self._prompt_wanted.set()


@contextmanager
def _keyboard(interrupt: Callable[[], None]) -> Iterator[None]:
    """Read keys during a turn, and keep them for the next prompt.

    Ctrl-C then arrives as a key. As a signal it would also end every program that this one started.
    """
    session = get_app_session()
    keys, output = session.input, session.output

    def read() -> None:
        for press in keys.read_keys():
            if press.key == Keys.ControlC:
                interrupt()
            else:
                store_typeahead(keys, [press])

    with keys.raw_mode(), keys.attach(read):
        output.enable_bracketed_paste()
        output.flush()
        try:
            yield
        finally:
            output.disable_bracketed_paste()
            output.flush()
