"""Ollama and llama-server on loopback, from the folder that `scripts/test-servers` fills, both with one tiny model."""

import json
import subprocess
from contextlib import suppress

import httpx
import psutil
from filelock import FileLock

from tests.support.servers import Server

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2"
_IMPORTED = "smollm2-imported"
WINDOW = 2048
# Two tests run at once, and a model's threads stall each other when one of them loses its core.
THREADS = 1
# Every answer is one word. Given more, the model may ramble until it is cut off, and then copy that on each later
# turn, at under ten tokens a second. A cut-off summary is refused, too.
STOPS = (" ", ",", ".", ":")


class ModelServer(Server):
    ready_path = "/"

    def __init__(self):
        super().__init__()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def __exit__(self, *exc_info):
        self.http.close()
        super().__exit__(*exc_info)

    def profile(self, name="main", **keys):
        return {"name": name, "base_url": f"{self.url}/v1", "model": MODEL} | keys

    def answers(self):
        with suppress(httpx.TransportError):
            return self.http.get(self.ready_path).is_success


class Ollama(ModelServer):
    def __init__(self, installed):
        super().__init__()
        self.models = installed / "models"
        self._ollama = [
            "env",
            f"HOME={self.folder}",
            f"OLLAMA_HOST=127.0.0.1:{self.port}",
            f"OLLAMA_MODELS={self.models}",
            f"OLLAMA_CONTEXT_LENGTH={WINDOW}",
            "OLLAMA_NO_CLOUD=1",
            "OLLAMA_NOPRUNE=1",  # Or it would delete what another test process is importing.
            installed / "ollama/bin/ollama",
        ]
        self.command = [*self._ollama, "serve"]

    def import_model(self):
        """Convert the model, unless an earlier run did, and return the GGUF file, which llama-server reads too."""
        manifest = f"manifests/*/*/{_IMPORTED}/latest"
        with FileLock(self.models / "import.lock"):
            if not any(self.models.glob(manifest)):
                self._create()
            # Apart from the import, so that a model which an earlier run left behind gets today's settings.
            self._derive(MODEL, {"top_k": 1, "stop": [*STOPS, "<|im_end|>"]})
        layers = json.loads(next(self.models.glob(manifest)).read_text())["layers"]
        digest = next(layer["digest"] for layer in layers if layer["mediaType"].endswith(".model"))
        return self.models / "blobs" / digest.replace(":", "-")

    def _create(self):
        from huggingface_hub import snapshot_download

        snapshot = self.folder / "snapshot"
        snapshot_download(REPOSITORY, local_dir=snapshot, allow_patterns=["*.json", "*.safetensors", "merges.txt"])
        modelfile = self.folder / "Modelfile"
        modelfile.write_text(f"FROM {snapshot}")
        command = [*self._ollama, "create", _IMPORTED, "--quantize", "q8_0", "--file", modelfile]
        created = subprocess.run(command, capture_output=True, text=True)
        assert created.returncode == 0, created.stderr[-500:]

    def endless_model(self):
        """The name of a variant that counts for ever, whatever it is asked."""
        counting = ", ".join(map(str, range(1, 30)))
        self._derive("endless", {"top_k": 1}, template=counting)
        return "endless"

    def _derive(self, name, parameters, **keys):
        variant = {"model": name, "from": _IMPORTED, "parameters": parameters | {"num_thread": THREADS}, **keys}
        self.http.post("/api/create", json=variant | {"stream": False}).raise_for_status()

    def kill_model(self):
        """Kill the runner that holds the model, as the kernel does when memory runs out. Ollama itself lives on."""
        for runner in psutil.Process(self.process.pid).children():
            runner.kill()


class LlamaServer(ModelServer):
    ready_path = "/health"

    def __init__(self, installed, gguf, *options):
        super().__init__()
        self.command = ["env", f"MKL_NUM_THREADS={THREADS}"]  # It would take one for each core that it can see.
        self.command += [installed / "llama.cpp/bin/llama-server", "--model", gguf, "--alias", MODEL, *options]
        self.command += ["--host", "127.0.0.1", "--port", str(self.port), "--ctx-size", str(WINDOW)]
        self.command += ["--parallel", "1", "--threads", str(THREADS), "--top-k", "1"]
        # conda-forge builds it without the instructions for 16-bit floats, which makes attention on them very slow.
        self.command += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
        for stop in () if "--ignore-eos" in options else STOPS:
            self.command += ["--reverse-prompt", stop]

    def kill_model(self):
        self.process.kill()
        self.process.wait()
