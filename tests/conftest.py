import json
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
from backends import cluster_places, rows_of
from engines import Engines
from hypothesis import HealthCheck, settings
from scripted import Server

from youju import Library

EXAMPLES = Path(__file__).parents[1] / "examples"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_environment(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("YOUJU_") or name.endswith("_API_KEY")]:
        monkeypatch.delenv(name)
    (tmp_path / "settings.toml").touch()
    monkeypatch.setenv("YOUJU_SETTINGS", str(tmp_path / "settings.toml"))
    monkeypatch.setenv("YOUJU_LIBRARY", str(tmp_path / "library"))
    monkeypatch.setenv("YOUJU_LANG", "en")
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


def pytest_generate_tests(metafunc):
    marked = metafunc.definition.get_closest_marker
    if marked("both") and not marked("folder") and not marked("cluster"):
        kinds = ["folder", pytest.param("cluster", marks=pytest.mark.cluster)]
        metafunc.parametrize("new_place", kinds, indirect=True)


@pytest.fixture(autouse=True)
def new_place(request, private_environment, tmp_path, monkeypatch):
    """Names a new library on the back end under test."""
    if not request.node.get_closest_marker("cluster"):
        yield lambda: Path(tempfile.mkdtemp(dir=tmp_path), "library")
        return
    with cluster_places() as make:
        monkeypatch.setenv("YOUJU_OPENSEARCH", Engines.running().opensearch)
        monkeypatch.setenv("YOUJU_LIBRARY", make())
        yield make


@pytest.fixture
def library(new_place):
    with Library() as opened:
        yield opened


@pytest.fixture
def memory(library, tmp_path):
    return library.memory.of(project=tmp_path / "a", session="s1")


@pytest.fixture
def write(tmp_path):
    """Writes {relative path: text, bytes or JSONL rows} below a folder, and returns the folder."""

    def write_files(files, folder="books"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, list):
                content = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in content)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write_files


@pytest.fixture(scope="session")
def shared_library(tmp_path_factory):
    """Fills a library once for each back end. Tests must not change it."""
    made = {}

    def filled_by(fill, request):
        key = fill, bool(request.node.get_closest_marker("cluster"))
        if key not in made:
            place = stack.enter_context(cluster_places())() if key[1] else tmp_path_factory.mktemp("library")
            made[key] = stack.enter_context(Library(place))
            fill(made[key])
        return made[key]

    with ExitStack() as stack:
        yield filled_by


def add_samples(library):
    library.add(EXAMPLES / "translators")


@pytest.fixture
def samples(request, shared_library, new_place):
    return shared_library(add_samples, request)


@pytest.fixture
def youju():
    """Runs the real command. No run may end in a traceback."""

    def run(*arguments, stdin=None, **environment):
        command = [sys.executable, "-m", "youju", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", env=os.environ | environment)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture
def servers():
    """Makes scripted model servers."""
    made = []

    def make():
        made.append(Server())
        return made[-1]

    yield make
    for server in made:
        server.close()


@pytest.fixture
def model(servers, monkeypatch):
    """One scripted server, in every role."""
    server = servers()
    monkeypatch.setenv("YOUJU_BASE_URL", server.url)
    monkeypatch.setenv("YOUJU_MODEL", "scripted")
    return server


@pytest.fixture
def configure(tmp_path):
    return lambda text: (tmp_path / "settings.toml").write_text(text, encoding="utf-8")


@pytest.fixture
def serve():
    """Starts the real `youju serve`, and returns a client that has its token. `client.guest` has none."""
    with ExitStack() as stack:

        def start(*arguments, **environment):
            command = [sys.executable, "-m", "youju", "serve", "--port", "0", *map(str, arguments)]
            errors = stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
            server = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", env=os.environ | environment
            )
            stack.callback(lambda: (server.kill(), server.communicate()))
            url, token = server.stdout.readline().split()[-1].split("/sign-in?token=")
            client, guest = (
                stack.enter_context(httpx2.Client(base_url=url, trust_env=False, timeout=60)) for _ in range(2)
            )
            client.headers["authorization"] = f"Bearer {token}"
            client.url, client.token, client.guest, client.process, client.errors = url, token, guest, server, errors
            return client

        yield start


@pytest.fixture
def workspace(write):
    return write({"notes.md": "The roof leaks.\n"}, "workspace")


@pytest.fixture
def do(library, model, workspace):
    """Runs a task for which the model plans these steps."""
    model.script["think"] = [lambda call: {"text": "Thought: " + call.data["task"]}]

    def run_plan(*steps, task="Do the task.", test=False, **options):
        model.script["plan"] = [{"steps": list(steps)}]
        return library.agent(test=test).run(task, workspace=workspace, **options)

    return run_plan


@pytest.fixture
def database(library):
    """Opens the library's rows behind its back."""
    return lambda: rows_of(library)
