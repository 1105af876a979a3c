"""The examples in the README and the docs run, as support/doc_pages.py says, and links work."""

import re
from importlib.util import find_spec

import pytest
from doc_pages import BLOCK, has_examples, needs_compiled, run_examples, text_of
from project import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]+))?\)")
NEEDS = {
    "libraries": ("pyspiel", "pettingzoo"),
    "environments": ("gymnasium",),
    "learning": ("sb3_contrib",),
}


def case(page):
    marks = [pytest.mark.compiled] if needs_compiled(page) else []
    if missing := [name for name in NEEDS.get(page.stem, ()) if not find_spec(name)]:
        marks.append(pytest.mark.skip(reason=f"needs {' and '.join(missing)}"))
    return pytest.param(page, marks=marks, id=page.stem)


@pytest.mark.slow
@pytest.mark.parametrize("page", [case(page) for page in PAGES if has_examples(text_of(page))])
def test_a_page_s_examples_run(page, project):
    run_examples(page, REPOSITORY, project)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page_s_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", text_of(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]
