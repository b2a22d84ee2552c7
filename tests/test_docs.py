"""The manual's examples run, its commands parse and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

import tkcore
from tkcore.cli.main import build_parser

ROOT = Path(__file__).parents[1]
PAGES = {str(page.relative_to(ROOT)): page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[name].read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "python")])
def test_python_examples_run_in_order(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(name, "python")), name, "exec"), {})
    assert capsys.readouterr().out


def test_commands_parse():
    lines = [line for name in PAGES for block in blocks(name, "text") for line in block.splitlines()]
    commands = [
        shlex.split(line.split(" > ")[0], comments=True) for line in lines if line.startswith("tkcore ")
    ]
    assert len(commands) > 5
    for command in commands:
        assert build_parser().parse_args(command[1:]).run


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", PAGES[name].read_text("utf-8")):
        file = PAGES[name].parent / target if target else PAGES[name]
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_every_public_name_is_documented():
    manual = PAGES["docs/library.md"].read_text("utf-8")
    assert [name for name in tkcore.__all__ if not re.search(rf"(`|tkcore\.){name}\b", manual)] == []
