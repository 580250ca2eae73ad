"""Write `recorded/0002/surface.json`. It describes a release, so run it only in a checkout of that release:

git worktree add ../released 17e0125 && cp -r tests/release ../released/tests/ && cd ../released
scripts/setup dev && .venv/bin/python -m tests.release.record_surface
"""

import importlib
import json
import pkgutil
from pathlib import Path

from tests.release import surface

PACKAGES = ("transom", "transom_adapters", "transom_cli", "transom_gateway", "transom_workers")
WHOLLY_PUBLIC = ("transom.adapter", "transom.events", "transom.errors")


def public_names():
    for root in map(importlib.import_module, PACKAGES):
        for found in pkgutil.walk_packages(root.__path__, f"{root.__name__}."):
            if found.ispkg:
                for name in getattr(importlib.import_module(found.name), "__all__", ()):
                    yield f"{found.name}.{name}"
    for module in WHOLLY_PUBLIC:
        for name, thing in vars(importlib.import_module(module)).items():
            if not name.startswith("_") and getattr(thing, "__module__", None) == module:
                yield f"{module}.{name}"


if __name__ == "__main__":
    described = {
        "python": {name: surface.describe(surface.resolve(name)) for name in sorted(public_names())},
        "command_line": surface.command_line(),
    }
    (Path(__file__).parent / "recorded/0002/surface.json").write_text(json.dumps(described, indent=1) + "\n")
