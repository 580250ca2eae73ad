"""The wheel, built from the source archive as an installer would build it, and used away from the checkout."""

import os
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = {
    "transom": "core",
    "transom_adapters": "adapters",
    "transom_cli": "cli",
    "transom_gateway": "gateway",
    "transom_web": "web",
    "transom_workers": "workers",
}


def python(*arguments, cwd, env=None):
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    work = tmp_path_factory.mktemp("packaging")
    python("-m", "hatchling", "build", "--target", "sdist", "--directory", work, cwd=ROOT)
    python("-m", "tarfile", "--extract", *work.glob("*.tar.gz"), work / "source", cwd=work)
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", work, cwd=next(work.glob("source/*")))
    # Unpacking is all that installing a pure wheel does, but for writing its launcher.
    python("-m", "zipfile", "--extract", *work.glob("*.whl"), work / "site", cwd=work)
    return work / "site"


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in found if not path.name.startswith(".")}


def test_the_wheel_holds_the_six_packages_with_all_their_data(site):
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == set(PACKAGES)
    for package, folder in PACKAGES.items():
        assert files(site / package) == files(ROOT / folder / package)
        assert (site / package / "py.typed").exists()


def test_the_command_runs_with_no_checkout_in_sight(site, tmp_path):
    (command,) = Distribution.at(next(site.glob("*.dist-info"))).entry_points.select(group="console_scripts")
    # -S skips the .pth file that puts the checkout on the path, while PYTHONPATH still gives the dependencies.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    env = {"PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1", "TRANSOM_HOME": str(tmp_path)}
    launcher = f"import sys, {command.module} as module; sys.exit(module.{command.attr}())"
    assert command.name == "transom"
    assert "serve" in python("-S", "-c", launcher, "--help", cwd=tmp_path, env=env)
