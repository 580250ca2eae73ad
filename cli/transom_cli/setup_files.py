"""Adding to `transom.toml` and its `.env`. What they already say is kept."""

import json
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from transom.config.files import TomlFile, read_dotenv
from transom.errors import ConfigError
from transom.text import decode_text

_HEADER = "# Transom's settings. Secrets are in the .env beside this file. After a change, run `transom doctor`.\n"


class SetupFiles:
    def __init__(self, config: Path) -> None:
        self.config = config
        self.dotenv = config.with_name(".env")

    def tables(self) -> dict[str, Any]:
        return TomlFile.read(self.config).parse() if self.config.exists() else {}

    def variable(self, name: str) -> str:
        return os.environ.get(name, "").strip() or read_dotenv(self.dotenv).get(name, ("", 0))[0].strip()

    def create(self) -> None:
        if not os.path.lexists(self.config):
            _append(self.config, _HEADER, mode=0o644)

    def add(self, heading: str, keys: Mapping[str, str | int | list[str]], secrets: Mapping[str, str]) -> None:
        """Add a table, and first the secrets that it refers to."""
        saved = read_dotenv(self.dotenv)
        if new := {name: value for name, value in secrets.items() if saved.get(name, ("", 0))[0] != value}:
            lines = (f"{name}={_quoted(value)}\n" for name, value in new.items())
            _append(self.dotenv, "".join(lines), mode=0o600)  # Of two lines for one name, the later counts.
        self.create()
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in keys.items())
        _append(self.config, f"\n{heading}\n{''.join(lines)}")


def _quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w.:/+=-]+", value) else f"'{value}'"


def _append(path: Path, text: str, mode: int | None = None) -> None:
    """Whole or not at all, and in UTF-8 whatever the file was in."""
    real = Path(os.path.realpath(path))
    try:
        real.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        before = decode_text(real.read_bytes()) if real.exists() else ""
        with tempfile.TemporaryDirectory(dir=real.parent, prefix=".transom-") as folder:
            new = Path(folder, "new")
            new.write_text(before + ("\n" if before[-1:] not in ("", "\n") else "") + text, encoding="utf-8")
            new.chmod(mode or real.stat().st_mode)
            if real.exists() and os.geteuid() == 0:  # Under sudo, the service's user must still be able to read it.
                os.chown(new, real.stat().st_uid, real.stat().st_gid)
            new.replace(real)
    except OSError as error:
        raise ConfigError(f"Cannot write {path}: {error.strerror}. Name another place with --config.") from None
