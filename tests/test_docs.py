"""The manual against the product. docs/development.md gives the conventions of its examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import NamedTuple

import click
import pytest
from write_reference import walk

from youju.cli.app import app
from youju.federation.peers import read_settings
from youju.governance.edition import agent_settings
from youju.store.cluster.servers import _opensearch

ROOT = Path(__file__).parents[1]
TWINS = ["README.md", "README.zh.md"]
NAMES = [*TWINS, "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
PAGES = {name: (ROOT / name).read_text(encoding="utf-8") for name in NAMES}
BLOCK = re.compile(r"(<!-- needs .*? -->\n)?```(\w+)\n(.*?)```(?:(?<=\n```)\n\n```text\n(.*?)```)?", re.DOTALL)
# youju is installed already, and an example may start no other Python program.
SHELL = f"""set -e
youju() {{ {shlex.quote(sys.executable)} -m youju "$@"; }}
python() {{ test "$1 $2" = "-m youju"; youju "${{@:3}}"; }}
pip() {{ :; }}
"""


class Block(NamedTuple):
    needs: str
    language: str
    code: str
    output: str


def blocks(page, language):
    return [block for found in BLOCK.findall(PAGES[page]) if (block := Block(*found)).language == language]


def having(language):
    return [page for page in PAGES if blocks(page, language)]


def prose(page):
    return BLOCK.sub("", PAGES[page])


def shell_commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.code.splitlines()]
    return [shlex.split(part, comments=True) for line in lines for part in line.split(" && ")]


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", prose(page))


def option_names(command):
    return {"--help", *(name for one in command.params for name in one.opts + one.secondary_opts)}


def command_of(words):
    """The command that the words name, and the words that remain."""
    command = app
    while isinstance(command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
        command = command.get_command(click.Context(command), words[0])
        assert command, f"{words[0]} is no command"
        words = words[1:]
    return command, words


@pytest.fixture
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "clone/examples")
    monkeypatch.chdir(tmp_path / "clone")
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.parametrize("page", [page for page in PAGES if any(not one.needs for one in blocks(page, "sh"))])
def test_shell_examples_run_and_print_what_is_shown(page, clone):
    environment = os.environ | {"YOUJU_LANG": "zh" if ".zh." in page else "en"}
    for block in (block for block in blocks(page, "sh") if not block.needs):
        done = subprocess.run(
            ["bash", "-c", SHELL + block.code], input="", capture_output=True, encoding="utf-8", env=environment
        )
        assert done.returncode == 0, block.code + done.stderr
        if block.output:
            shown = ".*".join(map(re.escape, re.split("…+", block.output.rstrip())))
            assert re.fullmatch(shown, done.stdout.rstrip(), re.DOTALL), block.code + done.stdout


@pytest.mark.parametrize("page", having("sh"))
def test_shell_examples_that_cannot_run_here_still_parse(page, clone, monkeypatch):
    for block in (block for block in blocks(page, "sh") if block.needs):
        assert not block.output, "Output is shown that no test checks."
        for name, value in re.findall(r"\b([A-Z_]+)=(\S+)", block.code):
            monkeypatch.setenv(name, value)
        for line in re.findall(r"\byouju (.*)", re.sub(" +# .*", "", block.code)):
            command, words = command_of(shlex.split(line))
            command.make_context("youju", words).close()


def test_commands_and_options_named_in_the_text_exist():
    known = {name for context in walk(click.Context(app)) for name in option_names(context.command)}
    for page in PAGES.keys() - {"docs/figures.md"}:  # Its options are the benchmarks'.
        for code in re.findall("`([^`\n]+)`", prose(page)):
            options = set(re.findall(r"(?<!\S)--[a-z-]+(?![\w=-])", code))
            if code.startswith("youju "):
                assert options <= option_names(command_of(code.split()[1:])[0]), (page, code)
            elif code.startswith("--"):
                assert options <= known, (page, code)


def test_files_and_extras_that_are_named_exist():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    text = "\n".join(PAGES.values())
    paths = re.findall(r"(?<![\w/])(?:src|scripts|tests|benchmarks|examples)/[\w/.]*[\w/]", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []
    assert set(",".join(re.findall(r'(?:youju|"\.)\[([\w,]+)\]', text)).split(",")) <= set(extras)


@pytest.mark.parametrize("page", having("python"))
def test_python_examples_run(page, clone):
    for block in blocks(page, "python"):
        exec(block.code, {})
    assert Path("my-library/library.sqlite").exists()


@pytest.mark.parametrize("page", having("toml"))
def test_toml_examples_load(page, library, configure, tmp_path):
    for name in ("keys.toml", "library-ca.pem"):
        (tmp_path / name).touch()
    loaders = {
        "agent": agent_settings,
        "cluster": _opensearch,  # It makes a client, and no connection.
        "federation": read_settings,
        "roles": library.models.roles,
    }
    for block in blocks(page, "toml"):
        if page == "docs/patterns.md":
            library.files.put("relations.toml", block.code.encode())
            assert "relations.toml" in library.files.names()
        else:
            configure(block.code.replace("/etc/ssl", tmp_path.as_posix()))
            assert loaders[next(iter(tomllib.loads(block.code)))]()


def test_the_example_dimension_loads(library):
    (block,) = blocks("docs/fuxi.md", "yaml")
    library.files.put("dimensions/校勘.yaml", block.code.encode())
    assert "校勘" in library.agent().dimensions()


def test_example_questions_take_their_routes_and_the_guides_are_answered(library):
    library.add(ROOT / "examples/translators")
    routes = re.findall(r"^\| `(\w+)` \| .* \| (.*[？?。]) \|$", PAGES["docs/asking.md"].split("## Follow")[0], re.M)
    asked = {question: route for route, cell in routes for question in re.split("(?<=？) ", cell)}
    assert len(routes) == 6
    assert {question: library.ask(question).route for question in asked} == asked
    taught = re.findall(r"\| (\w+？) \|", PAGES["docs/guide.zh.md"])
    assert {library.ask(question).status for question in taught} == {"answered"}


def test_links_and_anchors_resolve():
    for page in PAGES:
        for link in (link for link in links(page) if "://" not in link):
            path, _, anchor = link.partition("#")
            target = ((ROOT / page).parent / path).resolve() if path else ROOT / page
            assert target.exists(), (page, link)
            if anchor:
                headings = re.findall("^#+ (.*)", BLOCK.sub("", target.read_text(encoding="utf-8")), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], (
                    page,
                    link,
                )


@pytest.mark.parametrize("readme", TWINS)
def test_readme_links_to_its_twin_and_every_page(readme):
    assert PAGES.keys() - links(readme) == {readme, "CHANGELOG.md"}


def test_the_readmes_have_the_same_commands_output_and_numbers():
    english, chinese = (
        (
            shell_commands(page),
            [block.output for block in blocks(page, "sh")],
            blocks(page, "python"),
            re.findall("`(.+?)`", prose(page)),
            re.findall(r"\d+(?:[.,]\d+)*", prose(page)),
        )
        for page in TWINS
    )
    assert english == chinese


def test_the_readmes_figures_are_the_measured_ones():
    headline = re.findall(r"\| ([\d.,]+(?: m?s)?)%? \|$", PAGES["README.md"], re.MULTILINE)
    measured = re.findall(r"\d+(?:[.,]\d+)*(?: m?s\b)?", PAGES["docs/figures.md"])
    assert headline
    assert [figure for figure in headline if figure not in measured] == []


def test_the_command_reference_is_current_and_complete(tmp_path):
    page = Path(shutil.copy(ROOT / "docs/commands.md", tmp_path))
    subprocess.run([sys.executable, ROOT / "scripts/write_reference.py", page], check=True)
    assert page.read_text(encoding="utf-8") == PAGES["docs/commands.md"], "Run python scripts/write_reference.py"
    entries = dict(re.findall(r"^#+ ([^\n]+)\n(.*?)(?=^#|\Z)", PAGES["docs/commands.md"], re.MULTILINE | re.DOTALL))
    for context in walk(click.Context(app, info_name="youju")):
        written = set(re.findall(r"--[\w-]+", entries[context.command_path]))
        for option in (one for one in context.command.params if isinstance(one, click.Option)):
            assert written.intersection(option.opts), (context.command_path, option.opts)


def test_ci_runs_the_readmes_test_command():
    command = re.search(r".*-m pytest.*", PAGES["README.md"])[0]
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8").splitlines()
