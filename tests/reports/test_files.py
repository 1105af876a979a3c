"""The files of a report: long CSV files, and templates that were compiled by an earlier run."""

import csv
import sys

import pytest

from battleboardz.reports.files import write_csv
from battleboardz.reports.html import templates


@pytest.mark.parametrize(
    ("cell", "read"),
    [("=1", "'=1"), ("-a", "'-a"), (-1, "-1"), ("\nb", "'\nb"), ("a\rb", "a\rb"), ("a,b", "a,b")],
)
@pytest.mark.parametrize("place", [0, 450, 699])
def test_an_odd_cell_is_written_rightly_wherever_it_comes(tmp_path, cell, read, place):
    rows = [(number, cell if number == place else "plain") for number in range(700)]
    write_csv(tmp_path / "rows.csv", ["number", "cell"], iter(rows))
    with (tmp_path / "rows.csv").open(newline="", encoding="utf-8") as file:
        found = list(csv.reader(file))[1:]
    assert found == [[str(number), read if number == place else "plain"] for number in range(700)]


def test_a_compiled_template_outlives_neither_an_edit_nor_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path / "cache"))
    monkeypatch.setattr(templates, "ASSETS", tmp_path)

    def page(source):
        (tmp_path / "page.html").write_text(source)
        return templates._templates.__wrapped__().get_template("page.html").render(name="<a>")

    assert page("Before {{ name }}") == "Before &lt;a&gt;"
    assert page("After {{ name }}") == "After &lt;a&gt;"
    (kept,) = (tmp_path / "cache").rglob("*.cache")
    kept.write_bytes(kept.read_bytes()[:20])
    assert page("After {{ name }}") == "After &lt;a&gt;"
