"""Learning that the indexed folders may have changed."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import aclosing
from pathlib import Path

from transom_workers.knowledge.index.sources import Scan

log = logging.getLogger(__name__)
logging.getLogger("watchfiles").setLevel(logging.WARNING)

_UNANNOUNCED_SECONDS = 60
"""Network file systems send no events, so now and then the folders are looked at anyway."""
_POLL_SECONDS = 3


async def watch(scan: Callable[[], Scan], changed: Callable[[], None]) -> None:
    """Until cancelled. Each folder is watched by itself, so that ignored trees use up none of the system's watches."""
    from watchfiles import awatch

    warned = False
    while True:
        folders = scan().folders
        events = awatch(
            *folders, recursive=False, watch_filter=None, debounce=500, rust_timeout=500, yield_on_timeout=True
        )
        # The first report goes out in any case: something may have changed before the watches were in place.
        reported = float("-inf")
        try:
            async with aclosing(events):
                async for batch in events:
                    matters = any(Path(path) not in scan().passed_over for _, path in batch)
                    if matters or time.monotonic() - reported > _UNANNOUNCED_SECONDS:
                        reported = time.monotonic()
                        changed()
                    # A folder that was deleted and made again has lost its watch.
                    if scan().folders != folders or any(Path(path) in folders for _, path in batch):
                        break
        except (OSError, RuntimeError, ValueError) as error:
            if not warned and not isinstance(error, FileNotFoundError):
                warned = True
                log.warning("Cannot watch index_paths (%s); looking every %d s instead", error, _POLL_SECONDS)
            changed()
            await asyncio.sleep(_POLL_SECONDS)
