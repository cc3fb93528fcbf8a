"""Carries out a plan whole or not at all. What a killed run left half done is undone by the next."""

import contextlib
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from aunx import files
from aunx.environment import state_folder
from aunx.errors import AunxError
from aunx.git import Repo
from aunx.install.plan import Content, Plan, Step, holds, on_disk
from aunx.process.locks import claim


class _Journal(msgspec.Struct):
    format: int
    steps: dict[bytes, Step]  # paths are bytes, as a name need not be UTF-8
    new_folders: list[bytes]


class Transaction:
    def __init__(self, root: Path, repo: Repo | None) -> None:
        self._guarded = repo.common_dir if repo else root
        # Never in the work tree: a journal that came with a clone would name files for us to write.
        if repo:
            self._journal = repo.common_dir / "aunx-setup.journal"
        else:
            self._journal = state_folder() / f"setup-{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.journal"

    @property
    def was_cut_short(self) -> bool:
        return self._journal.exists()

    @contextlib.contextmanager
    def planning(self, dry_run: bool = False) -> Iterator[Plan]:
        """An empty plan, over files that no other set-up is changing and that no killed one has left behind."""
        with claim(self._guarded.resolve()) as is_ours:
            if not is_ours:
                raise AunxError("another `aunx init` or `aunx hooks` is at work here; let it finish")
            plan = Plan()
            if self.was_cut_short and dry_run:
                plan.notes.append("An earlier run was cut short. A real run first undoes what that one did.")
            elif self.was_cut_short:
                self._undo(self._read())
                plan.notes.append("An earlier run was cut short; what it did was undone first.")
            yield plan

    def apply(self, plan: Plan) -> None:
        if plan.steps:
            steps = {os.fsencode(path): step for path, step in plan.steps.items()}
            journal = _Journal(1, steps, [os.fsencode(folder) for folder in plan.new_folders()])
            files.remove_partials(self._journal.parent)
            files.write_atomically(self._journal, msgspec.msgpack.encode(journal), 0o600)
            try:
                for path, step in plan.steps.items():
                    if on_disk(path) != step.before:
                        raise AunxError(f"{path} changed while aunx was at work; run the command again")
                    _place(path, step.after)
            except BaseException:
                self._undo(journal)
                raise
            self._journal.unlink()
        _remove_if_empty(plan.spare_folders)

    def _read(self) -> _Journal:
        try:
            return msgspec.msgpack.decode(self._journal.read_bytes(), type=_Journal)
        except msgspec.DecodeError as error:
            raise AunxError(f"{self._journal} is damaged; delete it and run the command again") from error

    def _undo(self, journal: _Journal) -> None:
        for name, step in reversed(journal.steps.items()):
            path = Path(os.fsdecode(name))
            files.remove_partials(path.parent)
            # A file that holds anything else was never reached, or has been edited since.
            if holds(on_disk(path), step.after):
                _place(path, step.before)
        _remove_if_empty(Path(os.fsdecode(name)) for name in journal.new_folders)
        self._journal.unlink()


def _place(path: Path, content: Content | None) -> None:
    if content is None:
        path.unlink()
    elif content.link:
        partial = files.partial_beside(path)
        partial.symlink_to(os.fsdecode(content.data))
        partial.replace(path)
    else:
        files.write_atomically(path, content.data, content.mode)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with contextlib.suppress(OSError):
            folder.rmdir()
