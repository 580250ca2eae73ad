"""Making a process shrink again after a large file or answer has passed through it."""

import ctypes
import platform
import threading
import time

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.
_TRIM_SECONDS = 5


def give_back_freed_memory() -> None:
    """Left to itself, glibc learns from one large file to keep blocks of that size, in every thread that held it.

    And it keeps all free pages that lie below one in use, until it is asked for them.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
    libc.mallopt(_M_TRIM_THRESHOLD, 2 * 2**20)

    def trim() -> None:
        while True:
            time.sleep(_TRIM_SECONDS)
            libc.malloc_trim(0)

    threading.Thread(target=trim, name="trim", daemon=True).start()
