"""Asking the operator: at a terminal, or through a pipe that holds one answer a line."""

import os
import select
import sys
from collections.abc import Callable, Sequence
from getpass import getpass

from transom.errors import Refused
from transom.text import decode_text
from transom_cli.console import say

PIPE_SECONDS = 5.0
"""A pipe that stays open and silent for this long has no answer, as under a service manager or in CI."""


class NoAnswer(Exception):
    """The input has ended."""


class Asker:
    def __init__(self) -> None:
        self.interactive = sys.stdin is not None and sys.stdin.isatty()
        self._earlier: dict[str, str] = {}
        self._piped = b""
        self._taken = 0
        self._ended = sys.stdin is None

    def text(
        self, question: str, default: str = "", *, secret: bool = False, fault: Callable[[str], str] = lambda _: ""
    ) -> str:
        """`fault` says what is wrong with an answer. A person is asked again; a pipe is refused.

        When a question comes up again its earlier answer is the default, so only what was wrong need be retyped.
        """
        default = self._earlier.get(question) or default
        shown = "Enter keeps the one that is set" if secret else default
        prompt = f"{question} [{shown}]: " if default else f"{question}: "
        while True:
            answer = self._line(prompt, secret).strip().strip("\"'“”`").strip() or default
            if not (problem := fault(answer)):
                self._earlier[question] = answer
                return answer
            if not self.interactive:
                raise Refused(f"Line {self._taken} of the input: {problem}")
            say(f"  {problem}")

    def choice(self, question: str, options: Sequence[str], default: str) -> str:
        """By name or by number."""
        known = {name: name for name in options} | {str(number): name for number, name in enumerate(options, 1)}
        say("  ".join(f"{number}) {name}" for number, name in enumerate(options, 1)))
        wrong = f"Choose one of {', '.join(options)}."
        return known[self.text(question, default, fault=lambda text: "" if text.lower() in known else wrong).lower()]

    def agrees(self, question: str) -> bool:
        return self._line(f"{question} [y/N]: ", secret=False).strip().lower() in ("y", "yes")

    def _line(self, prompt: str, secret: bool) -> str:
        try:
            if self.interactive:
                return getpass(prompt) if secret else input(prompt)
            print(prompt, end="", flush=True)
            line = self._next_piped()
        except EOFError:
            say()
            raise NoAnswer from None
        except KeyboardInterrupt:
            say()
            raise
        say()  # Not the answer: one line too few, and it would be a token.
        return line

    def _next_piped(self) -> str:
        while True:
            lines = decode_text(self._piped).split("\n")
            if len(lines) - (not (self._ended and lines[-1])) > self._taken:
                self._taken += 1
                return lines[self._taken - 1]
            if self._ended:
                raise EOFError
            readable, _, _ = select.select([sys.stdin], [], [], PIPE_SECONDS)
            more = os.read(sys.stdin.fileno(), 65_536) if readable else b""
            self._piped += more
            self._ended = not more or len(self._piped) > 65_536
