"""litellm's list of models and prices, read as a data file: without importing litellm, and one entry at a time."""

import json
import mmap
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

Entry = Mapping[str, Any]

_LONGEST_ENTRY = 65_536


def path() -> Path:
    spec = find_spec("litellm")
    assert spec and spec.origin
    return Path(spec.origin).with_name("model_prices_and_context_window_backup.json")


@lru_cache(maxsize=256)
def entry(name: str) -> Entry:
    """Empty if there is none. The file holds thousands, so only this one is parsed."""
    key = f"{json.dumps(name)}: ".encode()
    with path().open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        position = text.rfind(key + b"{")
        if position < 0:
            return {}
        start = position + len(key)
        value = text[start : start + _LONGEST_ENTRY].decode(errors="ignore")
    found: Entry = json.JSONDecoder().raw_decode(value)[0]
    # Tables inside an entry have names too.
    return found if "litellm_provider" in found else {}
