"""The last release of Transom, built from this repository's history into an environment of its own."""

import asyncio
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.speed.bots import CACHE, Launch, transom
from benchmarks.speed.stage import Failed, Stage, progress

COMMIT = "1e70d9d"

_FOLDER = CACHE / f"release-{COMMIT}"
_PYTHON = _FOLDER / ".venv" / "bin" / "python"
_REPOSITORY = Path(__file__).parents[2]


def install() -> None:
    """Run the release's own set-up, with its own pins. It gets the local embedder if this checkout has it."""
    if not _PYTHON.exists():
        progress(f"Installing {COMMIT} in {_FOLDER}")
        _FOLDER.mkdir(parents=True, exist_ok=True)
        _run("tar", "-xf", "-", input=_run("git", "-C", _REPOSITORY, "archive", COMMIT))
    _run("scripts/setup", *(["local"] if find_spec("onnxruntime") else []))


def released(stage: Stage, workers: int = 0, **tables: Any) -> list[Launch]:
    return transom(stage, workers, python=_PYTHON, **tables)


async def write_conversation(stage: Stage, user: int, turns: int, summary_every: int) -> None:
    """Store a DM as the release would have. Later versions migrate it, so every Transom starts from the same data."""
    script = Path(__file__).with_name("release_writer.py")
    await asyncio.to_thread(
        _run, _PYTHON, "-I", script, stage.folder / "transom.db", *map(str, (user, turns, summary_every))
    )


def _run(*command: str | Path, input: bytes = b"") -> bytes:
    done = subprocess.run(command, cwd=_FOLDER, input=input, capture_output=True)
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace")[-2000:]
        raise Failed(f"{command[0]} failed for {COMMIT}, which needs a clone with its whole history.\n{said}")
    return done.stdout
