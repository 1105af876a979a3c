"""What a check finds, and how that reads."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from battleboardz.core.errors import escaped


class Finding(NamedTuple):
    """One thing that a check has found to be sound, worth knowing, or wrong."""

    level: Literal["ok", "note", "FAIL"]
    headline: str
    details: str = ""
    again: str = ""
    """The command that shows it again."""


@dataclass(frozen=True)
class Checked:
    """The outcome of a check. `print` shows it as `bbz check` does."""

    findings: list[Finding]
    _heading: str = field(repr=False)
    _profile: str = field(repr=False)
    _ending: str = field(repr=False)

    @property
    def passed(self) -> bool:
        """Whether no finding is a FAIL."""
        return all(finding.level != "FAIL" for finding in self.findings)

    def __str__(self) -> str:
        return in_words(self, str)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def in_words(checked: Checked, style: Callable[[str], str]) -> str:
    """The check as text. `style` may colour each finding's level, and nothing else can."""
    lines = []
    for level, headline, details, again in checked.findings:
        lines.append(f"{style(level)}{'':{6 - len(level)}}{escaped(headline)}.")
        below = filter(None, [details, again and f"See it again: {again}"])
        lines += [textwrap.indent(escaped(text), " " * 6) for text in below]
    heading, profile, ending = map(escaped, (checked._heading, checked._profile, checked._ending))
    return "\n\n".join(filter(None, [heading, "\n".join(lines), profile, ending]))


def duration(seconds: float) -> str:
    """A time to three digits, in a unit that suits it."""
    unit, scale = ("s", 1) if seconds >= 0.1 else ("ms", 1e3) if seconds >= 1e-4 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"
