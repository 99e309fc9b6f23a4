import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples():
    for page in PAGES:
        yield from re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("code", list(examples()), ids=lambda code: code.splitlines()[-1].strip()[:30])
def test_python_example_runs_and_stores_sources(code, tmp_path, monkeypatch, youju):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert "玄奘" in youju("list", "--library", "my-library").stdout


def test_ci_runs_the_readmes_test_command():
    command = re.search(r".*-m pytest.*", PAGES[0].read_text(encoding="utf-8"))[0]
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8").splitlines()
