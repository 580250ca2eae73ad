import os
from pathlib import Path

import pytest

from tests.cli.conftest import transom
from tests.real_servers.servers import LlamaServer, Ollama

__all__ = ["transom"]


@pytest.fixture(scope="session")
def installed():
    if not (folder := os.environ.get("MODEL_SERVERS")):
        pytest.skip("needs Ollama and llama-server: `scripts/test-servers` fetches them and runs these tests")
    return Path(folder)


@pytest.fixture(scope="session")
def ollama(installed):
    with Ollama(installed) as server:
        server.gguf = server.import_model()
        yield server


@pytest.fixture(scope="session")
def llama_server(installed, ollama):
    with LlamaServer(installed, ollama.gguf) as server:
        yield server


@pytest.fixture(params=["ollama", "llama_server"])
def server(request):
    server = request.getfixturevalue(request.param)
    yield server
    print((server.folder / "log").read_text()[-3000:])  # pytest shows it if the test fails.
