"""Run a command while Ollama serves SmolLM2-135M-Instruct on loopback, as the model for every role.

    python scripts/small_model.py OLLAMA_PROGRAM FOLDER COMMAND...

The model is downloaded into FOLDER once. It invents freely, which makes it a good test of the checker.
"""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from huggingface_hub import snapshot_download

MODEL_FILE = '''FROM ./weights
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


def main(ollama: str, folder: Path, command: list[str]) -> int:
    wanted = ["*.json", "model.safetensors", "merges.txt"]
    snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=wanted, local_dir=folder / "weights")
    (folder / "Modelfile").write_text(MODEL_FILE, encoding="utf-8")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{free.getsockname()[1]}"
    serving = os.environ | {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1", "HOME": str(folder)}
    with (folder / "ollama.log").open("w") as log:
        server = subprocess.Popen([ollama, "serve"], env=serving, stdout=log, stderr=log)
        try:
            for _ in range(120):
                if not subprocess.run([ollama, "list"], env=serving, stdout=log, stderr=log).returncode:
                    break
                time.sleep(0.5)
            subprocess.run([ollama, "create", "smol"], cwd=folder, env=serving, stdout=log, stderr=log, check=True)
            model = {"YOUJU_BASE_URL": f"http://{host}/v1", "YOUJU_MODEL": "smol", "YOUJU_PRESET": "ollama"}
            return subprocess.run(command, env=os.environ | model).returncode
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    sys.exit(main(os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve(), sys.argv[3:]))
