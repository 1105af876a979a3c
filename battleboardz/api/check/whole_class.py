"""Checking a class: each submission's faults, and what a teacher would want to know of its code."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from battleboardz.api.check.findings import Checked, Finding
from battleboardz.api.check.subject import Group, Subject
from battleboardz.arena.loading.digests import MISSING
from battleboardz.arena.loading.observations import CONTENTS, Observation
from battleboardz.arena.loading.submissions.intake import Submission
from battleboardz.arena.loading.submissions.likeness import bare_base, code_digest, is_starter
from battleboardz.model.bot import Bot
from battleboardz.model.entrants import Entrant
from battleboardz.reports.count_words import some
from battleboardz.rulers.catalogue import builtin_rulers


def check_class(group: Group, check_one: Callable[[Subject], Checked]) -> Checked:
    """Each bot's findings under its name, with one `ok` in place of many if it passes."""
    findings, failed = [], 0
    builtin = {cls.__name__ for cls in builtin_rulers(type(group.opponents.game)).values()}
    for submission, rows in group.submissions:
        own = [Finding("note", f"{submission.name}: {note}") for note in submission.notes]
        for row in rows:
            own += _findings(row, submission, group.opponents, check_one)
            if remark := _unoriginal(row, builtin):
                own.append(Finding("note", f"{row.name}: {remark}"))
        findings += [one._replace(details=submission.in_words(one.details)) for one in own]
        failed += any(one.level == "FAIL" for one in own)
    findings += _identical(group)
    count = len(group.submissions)
    heading = f"{group.label} in {group.opponents.game.title}: {some(count, 'submission')}"
    ending = f"{count - failed:,} of {some(count, 'submission')} passed."
    return Checked(findings, heading, "", ending)


def _findings(
    row: Entrant,
    submission: Submission,
    opponents: Subject,
    check_one: Callable[[Subject], Checked],
) -> list[Finding]:
    if row.error:
        return [Finding("FAIL", f"{row.name}: it cannot play", row.error)]
    bot, intake = _found_again(row, submission)
    entrants, bots = [row, *opponents.entrants], [Bot(bot), *opponents.bots]
    checked = check_one(opponents._replace(entrants=entrants, bots=bots, intake=intake))
    found = [Finding("ok", "it passes")] if checked.passed else []
    found += [one for one in checked.findings if one.level != "ok"]
    if checked._profile:
        found.append(Finding("note", "its profile", checked._profile))
    return [one._replace(headline=f"{row.name}: {one.headline}") for one in found]


def _found_again(row: Entrant, submission: Submission) -> tuple[str, dict[str, str]]:
    """The BOT and the flags that give this bot alone, just as it played in its class.

    A file that is named by itself has no submission round it, so that must make no difference.
    """
    origin = row.origin
    if not (origin.file and origin.home and Path(submission.label).is_dir()):
        return row.source, {}
    entry = Path(origin.file).relative_to(origin.home)
    is_in_place = Path(origin.home) == Path(submission.label).resolve()
    if is_in_place and not (origin.directory or origin.is_entry or entry.parts[1:]):
        return row.source, {}
    return f"{submission.label}::{origin.member}", {"entry": entry.as_posix()}


def _unoriginal(row: Entrant, builtin: set[str]) -> str:
    """What there is to say of a bot that has no code of its own."""
    path = row.origin.file
    source = row.origin.sources.get(Path(path).name)
    if source is None:
        return ""
    if is_starter(source, path):
        return "it is the untouched starter"
    base = bare_base(source, path, row.origin.member)
    return f"it is a bare subclass of the built-in {base}" if base in builtin else ""


def _identical(group: Group) -> Iterator[Finding]:
    owners: dict[frozenset[str], dict[int, str]] = defaultdict(dict)
    for number, (_, rows) in enumerate(group.submissions):
        for row in rows:
            if not row.error:
                owners[_substance(row)].setdefault(number, row.name)
    for *others, last in (list(names.values()) for names in owners.values() if len(names) > 1):
        yield Finding(
            "note",
            f"{', '.join(others)} and {last} are identical",
            "At most, their comments, layout, and the names of files and classes differ.",
        )


def _substance(row: Entrant) -> frozenset[str]:
    """Digests of a bot's code, and of the files that it reads as it is imported."""
    sources = row.origin.sources
    code = {code_digest(source, name) for name, source in sources.items()}
    data = {
        answer
        for key, answer in row.files.items()
        if Observation.from_key(key).question == CONTENTS and key not in sources
    }
    return frozenset(code | data - {MISSING})
