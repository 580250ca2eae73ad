"""The process that does the work: it answers one call after another, until its socket is closed."""

import os
import pickle
import resource
import signal
import socket
import struct
import sys
import traceback
from contextlib import suppress

from transom.errors import Refused

LENGTH = struct.Struct("!Q")
_NICENESS = 5


def framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return LENGTH.pack(len(data)) + data


def _answer(request: bytes) -> bytes:
    """The call's result, or the exception that the parent should act on."""
    try:
        call, seconds = pickle.loads(request)
        # With no handler the alarm ends the process, even inside native code and even if the parent has died.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        return framed(call())
    except Refused as error:
        return framed(error)
    except MemoryError:
        return framed(MemoryError())
    except Exception as error:
        # The error's own text may quote the file, so only its type and place go to the log.
        trace = "".join(traceback.format_tb(error.__traceback__))
        return framed(RuntimeError(f"{type(error).__name__} at:\n{trace}"))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def main(descriptor: int, memory: int) -> None:
    os.nice(_NICENESS)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The system's own limit is lower already, or it has none to set.
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    with socket.socket(fileno=descriptor) as parent, parent.makefile("rb") as requests:
        while header := requests.read(LENGTH.size):
            parent.sendall(_answer(requests.read(*LENGTH.unpack(header))))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
