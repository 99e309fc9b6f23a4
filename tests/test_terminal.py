"""`youju run` with a person at a real terminal."""

import os
import select
import subprocess
import sys
from contextlib import ExitStack

import pytest
from plans import run, think

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty.")

RENAME = run("mv notes.md roof.md")
ALLOW = "Allow it? [y/N]"


class Terminal:
    def __init__(self, screen, process):
        self.screen = screen
        self.process = process

    def read_until(self, words):
        shown = b""
        while words.encode() not in shown:
            assert select.select([self.screen], [], [], 60)[0], shown
            shown += os.read(self.screen, 4096)
        return shown.decode(errors="replace")

    def type(self, keys):
        os.write(self.screen, keys.encode())

    def status(self):
        return self.process.wait(60)


@pytest.fixture
def terminal(model, workspace):
    """Starts a task for which the model plans these steps."""
    model.script["think"] = [{"text": "A view."}]
    with ExitStack() as stack:

        def start(*steps):
            model.script["plan"] = [{"steps": list(steps)}]
            screen, line = os.openpty()
            stack.callback(os.close, screen)
            command = [sys.executable, "-m", "youju", "run", "Do the task.", "--workspace", workspace]
            process = stack.enter_context(subprocess.Popen(command, stdin=line, stdout=line, stderr=line))
            stack.callback(process.kill)
            os.close(line)
            return Terminal(screen, process)

        yield start


@pytest.mark.parametrize("keys, status, file", [("y\n", 0, "roof.md"), ("\n", 1, "notes.md")])
def test_a_command_runs_only_on_a_yes(terminal, workspace, keys, status, file):
    screen = terminal(RENAME)
    assert "mv notes.md roof.md" in screen.read_until(ALLOW)
    screen.type(keys)
    screen.read_until("tokens")
    assert screen.status() == status and os.listdir(workspace) == [file]


def test_a_blend_is_chosen_by_number(terminal, configure, library):
    configure('[agent]\nedition = "organisation"')
    screen = terminal(think("析", conflict=True), think("照", conflict=True))
    assert "2. 感性优先" in screen.read_until("Which")
    screen.type("2\n")
    screen.read_until("tokens")
    assert screen.status() == 0 and library.agent().preference().blend == "感性优先"


def test_leaving_the_question_says_how_to_resume(terminal, library):
    screen = terminal(RENAME)
    screen.read_until(ALLOW)
    screen.type("\x04")
    assert screen.status() == 3
    screen.read_until(f"youju run --resume {library.agent().tasks()[0].id}")


def test_a_yes_covers_only_the_question_on_the_screen(terminal, library, workspace):
    screen = terminal(RENAME, run("rm roof.md"))
    screen.read_until(ALLOW)
    agent = library.agent()
    (task,) = agent.tasks()
    agent.answer(task.id, agree=True)
    assert "rm roof.md" in agent.resume(task.id).question.text
    screen.type("y\n")
    assert screen.status() == 2 and os.listdir(workspace) == ["roof.md"]
