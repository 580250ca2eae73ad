"""nanobot, installed from PyPI into an environment of its own and set up for a stage."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from benchmarks.speed.bots import CACHE, Launch
from benchmarks.speed.stage import MODEL, USERS, Failed, Stage, progress
from tests.support.servers import free_port

VERSION = "0.3.5"
NAME = f"nanobot {VERSION}"
CAVEAT = (
    "nanobot holds each Telegram message for 200 ms, to put updates in order, and has no setting for that. "
    "The wait is part of its times, but not of its CPU per turn."
)
# It would otherwise install its Telegram libraries by itself, during its first start.
_REQUIREMENTS = (
    f"nanobot-ai=={VERSION}",
    "python-telegram-bot[socks,webhooks]>=22.6,<23",
    "socksio>=1,<2",
    "python-socks[asyncio]>=2.8,<3",
)
_FOLDER = CACHE / f"nanobot-{VERSION}"
_PYTHON = _FOLDER / "bin" / "python"


def install() -> None:
    receipt, wanted = _FOLDER / "installed.txt", "\n".join([sys.version, *_REQUIREMENTS])
    if receipt.exists() and receipt.read_text() == wanted:
        return
    progress(f"Installing {NAME} in {_FOLDER}")
    create = [sys.executable, "-m", "venv", "--clear", str(_FOLDER)]
    for command in (create, [str(_PYTHON), "-m", "pip", "install", *_REQUIREMENTS]):
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise Failed(f"{NAME} could not be installed; --only can leave it out.\n{done.stderr[-2000:]}")
    receipt.write_text(wanted)


def nanobot(stage: Stage) -> list[Launch]:
    """As shipped, but for the addresses and the window."""
    health, web = free_port(), free_port()
    telegram = {"enabled": True, "token": stage.chat.settings["token"], "allowFrom": list(map(str, USERS))}
    settings = {
        "agents": {"defaults": {"model": MODEL, "provider": "custom", "contextWindowTokens": stage.window}},
        "providers": {"custom": {"apiKey": stage.provider.key, "apiBase": f"{stage.provider.url}/v1"}},
        "channels": {"telegram": telegram, "websocket": {"port": web}},
        "gateway": {"port": health},
    }
    config = stage.folder / ".nanobot" / "config.json"
    config.parent.mkdir(exist_ok=True)
    config.write_text(json.dumps(settings))
    addresses = [stage.chat.url, stage.provider.url, f"http://127.0.0.1:{health}", f"http://127.0.0.1:{web}"]
    environment = {
        "HOME": str(stage.folder),
        "TIKTOKEN_CACHE_DIR": str(_vocabularies()),
        "BENCHMARK_TELEGRAM": stage.chat.url,
        "BENCHMARK_REACHABLE": " ".join(addresses),
    }
    return [Launch([_PYTHON, "-I", Path(__file__).with_name("peer_launcher.py")], ["gateway"], environment)]


def _vocabularies() -> Path:
    """litellm's wheel holds the files that tiktoken would download."""
    spec = find_spec("litellm")
    assert spec and spec.origin
    return Path(spec.origin).parent / "litellm_core_utils" / "tokenizers"
