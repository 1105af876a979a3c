"""The examples in the README and the docs run, each page in a folder of its own.

The folder starts with copies of bots/ and tournaments/. A page's fenced blocks are taken in order:

    ```python title="bots/mine.py"    any block with a title is written to that file
    ```python                         runs, with the names that the page's earlier blocks defined
    ```console                        each `$ ` line runs; a final `# exits with N` gives its status

Other blocks, such as `sh` and `text`, are only shown. A page that holds the comment
`<!-- compiled -->` plays too many games for the interpreted build.
"""

import re
import shlex
import shutil
import sys

import pytest
from project import ENVIRONMENT, REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*?)(?:\s+# exits with (\d+))?$", re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)")


def text_of(page):
    return page.read_text(encoding="utf-8")


def case(page):
    marks = [pytest.mark.compiled] if "<!-- compiled -->" in text_of(page) else []
    return pytest.param(page, marks=marks, id=page.stem)


def script_of(page):
    """The page as one program, with a line for each file and command."""
    lines = ["import pathlib as _pathlib, subprocess as _subprocess"]
    for language, title, body in BLOCK.findall(text_of(page)):
        if title:
            lines.append(f"_path = _pathlib.Path({title!r})")
            lines.append("_path.parent.mkdir(parents=True, exist_ok=True)")
            lines.append(f"_path.write_text({body!r}, encoding='utf-8')")
        elif language == "python":
            lines.append(body)
        elif language == "console":
            for command, status in COMMAND.findall(body):
                program, *words = shlex.split(command.replace("\\\n", " "), comments=True)
                words.insert(0, shutil.which(program, path=ENVIRONMENT["PATH"]) or program)
                lines.append(f"assert _subprocess.run({words}).returncode == {status or 0}")
    return lines


@pytest.mark.slow
@pytest.mark.parametrize("page", [case(page) for page in PAGES if len(script_of(page)) > 1])
def test_a_page_s_examples_run(page, project):
    for folder in ("bots", "tournaments"):
        shutil.copytree(REPOSITORY / folder, project / folder)
    (project / "page.py").write_text("\n".join(script_of(page)), encoding="utf-8")
    project.run(sys.executable, "page.py")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_s_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", text_of(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
