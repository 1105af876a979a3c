"""Runs the examples of a page of the docs, in a folder of its own.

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

from project import ENVIRONMENT

BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*?)(?:\s+# exits with (\d+))?$", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def needs_compiled(page):
    return "<!-- compiled -->" in text_of(page)


def has_examples(text):
    return len(script_of(text)) > 1


def script_of(text):
    """A page's text as one program, with a line for each file and command."""
    lines = ["import pathlib as _pathlib, subprocess as _subprocess"]
    for language, title, body in BLOCK.findall(text):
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


def run_examples(page, root, project):
    """Run the page in the project's folder, with the bots and tournaments that `root` holds."""
    for folder in ("bots", "tournaments"):
        shutil.copytree(root / folder, project / folder)
    (project / "page.py").write_text("\n".join(script_of(text_of(page))), encoding="utf-8")
    project.run(sys.executable, "page.py")
