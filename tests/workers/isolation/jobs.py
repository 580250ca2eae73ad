"""Calls for a child process, in a module that it can import quickly."""

import os
import time


def hold(folder, name):
    """Show the process's id in a file, and keep the process busy until that file is gone."""
    (folder / f".{name}").write_text(str(os.getpid()))
    file = (folder / f".{name}").rename(folder / name)
    while file.exists():
        time.sleep(0.01)
