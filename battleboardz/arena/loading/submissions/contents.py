"""What one submission's folder holds, and which of that is run."""

import ast
import contextlib
import os
import posixpath
from collections.abc import Iterable
from pathlib import Path

from battleboardz.arena.loading.bot_files import (
    BOT_TOML,
    bot_files,
    is_archive,
    is_notebook,
    source_to_search,
)
from battleboardz.arena.loading.referenced_files import files_in
from battleboardz.arena.loading.submissions.bot_toml import says_run
from battleboardz.arena.loading.submissions.likeness import is_starter
from battleboardz.arena.loading.submissions.ruler_search import Likelihood, RulerSearch
from battleboardz.arena.loading.submissions.unpacking import MOST_FILES
from battleboardz.core.errors import InputError

MOST_NAMED = 12
MOST_RESPELLED = 100


class SubmissionFiles:
    """The files of one submission, read but not run.

    Unless `is_strict`, links are followed, and a file is run if it just may define a ruler.
    """

    def __init__(self, home: Path, *, is_strict: bool, only: Iterable[str] | None = None) -> None:
        """`only` has the names of the files that count, if the folder has others' too."""
        self.home, self.is_strict = home, is_strict
        self.notes: list[str] = []
        """What was passed over that its author may have meant to play."""
        files = files_in(home, MOST_FILES) if only is None else [home / name for name in only]
        self.files = [path for path in files if self._counts(path)]
        modules = bot_files(home) if only is None else self.files
        self._modules = [path for path in modules if path.suffix == ".py" and self._counts(path)]
        self._search = RulerSearch({*self.files, *self._modules})

    def _counts(self, path: Path) -> bool:
        return not self.is_strict or path.resolve() == self.home.resolve() / self.name(path)

    def name(self, path: Path) -> str:
        return path.relative_to(self.home).as_posix()

    def listed(self, paths: Iterable[Path]) -> str:
        names = [self.name(path) for path in paths]
        more = f" and {len(names) - MOST_NAMED:,} more" if names[MOST_NAMED:] else ""
        return ", ".join(names[:MOST_NAMED]) + more

    def archives(self) -> list[Path]:
        return [path for path in self.files if is_archive(path)]

    def ruler_files(self) -> list[Path]:
        return self._with_rulers(self._modules)

    def to_run(self, entry: str | None) -> list[Path]:
        """The `--entry` file, or else a `bot.toml`, or else Python files, or else notebooks."""
        self.notes = []
        if entry and (named := self._nearest(entry)):
            return [named]
        program = self._nearest(BOT_TOML)
        if program and says_run(program):
            return [program]
        if entry:
            return []
        notebooks = self._with_rulers([path for path in self.files if is_notebook(path)])
        modules = self.ruler_files()
        starters = [path for path in modules if self.is_strict and self._is_starter(path)]
        own = [path for path in modules if path not in starters]
        chosen = own or notebooks or starters
        if not self.is_strict:
            unsure = self._with_rulers(self._modules, Likelihood.MAYBE)
            chosen = unsure if modules or not (notebooks or self.archives()) else notebooks
        if chosen and (passed := [path for path in notebooks if path not in chosen]):
            self.notes.append(f"{self.listed(passed)} is not run, since a .py file has a ruler")
        return chosen or ([program] if program else [])

    def _nearest(self, name: str) -> Path | None:
        """The file of that name in the fewest folders. Letter case only decides a tie."""
        ending = "/" + posixpath.normpath(name.replace("\\", "/"))
        ranks = {
            path: (len(path.parts), not whole.endswith(ending))
            for path in self.files
            if (whole := f"/{self.name(path)}").casefold().endswith(ending.casefold())
        }
        best = [path for path, rank in ranks.items() if rank == min(ranks.values())]
        if len(best) > 1:
            raise InputError(f"it holds {self.listed(best)}, and should hold just one {name}")
        return best[0] if best else None

    def _with_rulers(self, paths: list[Path], least: Likelihood = Likelihood.YES) -> list[Path]:
        return [path for path in paths if self._search.defines_ruler(path) >= least]

    def _is_starter(self, path: Path) -> bool:
        return is_starter(source_to_search(path).encode(), str(path))

    def directory(self, bot: Path) -> Path | None:
        """The folder in which its author ran the bot, or None for the user's own.

        It is the one, from the bot's up, from which most of the texts in its code lead to a file.
        """
        known = self._by_folded_name()
        own, others = self._texts([bot]), self._texts(self._modules)

        def hits(folder: Path) -> tuple[int, ...]:
            return tuple(
                sum(self._folded(folder, text) in known for text in texts)
                for texts in (own, others)
            )

        best = max((one for one in bot.parents if one.is_relative_to(self.home)), key=hits)
        uses_ours = any(os.path.isfile(text) for text in own | others)  # noqa: PTH113
        if self.is_strict:
            return best if any(hits(best)) or not uses_ours else None
        return best if any(hits(best)) and not uses_ours else None

    def respell(self, directory: Path) -> None:
        """Link each file under the name that the code gives it, as Windows or macOS would allow."""
        known = self._by_folded_name()
        texts = self._texts([path for path in self.files if path.suffix in (".py", ".ipynb")])
        found = [text for text in sorted(texts) if self._folded(directory, text) in known]
        for text in found[:MOST_RESPELLED]:
            real, path = known[self._folded(directory, text)], directory / text
            with contextlib.suppress(OSError, ValueError):
                if (
                    real.is_file()
                    and not path.exists()
                    and path.resolve().is_relative_to(self.home)
                ):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.hardlink_to(real)

    def _by_folded_name(self) -> dict[str, Path]:
        paths = {one for file in self.files for one in (file, *file.parents)}
        inside = [path for path in paths if path.parent.is_relative_to(self.home)]
        return {self.name(path).casefold(): path for path in sorted(inside)}

    def _folded(self, folder: Path, text: str) -> str:
        joined = posixpath.join(self.name(folder), text.replace("\\", "/"))
        return posixpath.normpath(joined).casefold()

    def _texts(self, paths: Iterable[Path]) -> set[str]:
        """The strings in the code that could be paths from the working directory."""
        texts = set()
        for path in paths:
            nodes = [*ast.walk(tree)] if (tree := self._search.tree(path)) else []
            if self.is_strict or all(getattr(node, "id", "") != "__file__" for node in nodes):
                texts |= {node.value for node in nodes if isinstance(node, ast.Constant)}
        return {text for text in texts if isinstance(text, str) and 0 < len(text.strip("./")) < 200}
