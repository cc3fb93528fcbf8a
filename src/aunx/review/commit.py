"""The review of a commit under way, which adds each proven fix's test and record to that commit."""

import os
import shlex
from pathlib import Path

import msgspec

from aunx import change as changes
from aunx import files
from aunx.base import default_branch, newest_shared
from aunx.environment import heads_being_merged
from aunx.progress import has_terminal
from aunx.project import Project
from aunx.proof import ledger
from aunx.proof.ids import file_of
from aunx.review import hold
from aunx.review.finding import Finding
from aunx.review.job import Job, Work
from aunx.review.render import show
from aunx.review.result import BLOCKED, CLEAN
from aunx.review.run import Plan
from aunx.terminal import say
from aunx.text import one_line


def review_commit(project: Project, change: changes.Change) -> int:
    plan = Plan(Job(project, change))
    outdated = [] if plan.is_stopped else _outdated_records(plan)

    def work() -> Work:
        done = plan.work()
        if not plan.result(done).exit_code:
            _derive_patches(plan, done, outdated)
        return done

    if has_terminal() or not (plan.is_slow or outdated):
        with plan.job.progress.shown():
            done: Work | None = work()
    else:
        last_found = max((pending.found_at for pending in plan.follow_up.confirmed), default=0.0)
        done = hold.within(project.policy.review.hold_after, plan.job, work, not_before=last_found)
    if done is None:
        review = plan.unfinished(f"still under way after {project.policy.review.hold_after:g} s")
        show(review, verdict=False)
        say(("unsure", "The commit is held."), " The review goes on in the background: commit again to pick it up.")
        return review.exit_code
    review = plan.result(done)
    show(review)
    if review.exit_code:
        return review.exit_code
    additions = {ledger.path_of(project, id): text.encode() for id, text in done.refreshed.items()}
    for finding in review.findings:
        if finding.state == "fixed":
            additions |= {
                p: text for p, text in finding.test_file(project).items() if p not in plan.job.sources.entries
            }
        if finding.id in done.undo or finding in review.holding:
            record = msgspec.structs.replace(finding.record(), undo=done.undo.get(finding.id))
            additions[ledger.path_of(project, finding.id)] = ledger.dumps(record).encode()
    return _add_to_commit(project, additions, alone=not change.files) if additions else CLEAN


def _outdated_records(plan: Plan) -> list[ledger.Record]:
    """Fixed records, not yet merged, whose undo patch this change breaks."""
    project, change = plan.job.project, plan.job.change
    if not (project.root / ledger.FOLDER).is_dir():
        return []
    edited = {file.old_path for file in change.files}
    patches = {record.id: record.undo for record in plan.follow_up.records if record.state == "fixed" and record.undo}
    touched = {id: patch for id, patch in patches.items() if _may_touch(patch, edited)}
    if not touched:
        return []
    from aunx.proof.undo import applies

    branch = default_branch(project.repo)
    base = branch and (head := project.repo.resolve("HEAD")) and newest_shared(project.repo, head, branch)
    for record in ledger.load(project, base) if base else ():
        touched.pop(record.id, None)
    return [
        record
        for record in plan.follow_up.records
        if (patch := touched.get(record.id))
        and not applies(project, change.tree, patch)
        and applies(project, change.base, patch)
    ]


def _may_touch(patch: str, paths: set[str]) -> bool:
    names = [row[4:].rstrip("\t") for row in patch.split("\n") if row.startswith("--- ")]
    return any(name.removeprefix("a/") in paths or name.startswith('"') for name in names)


def _derive_patches(plan: Plan, work: Work, outdated: list[ledger.Record]) -> None:
    job, project, change = plan.job, plan.job.project, plan.job.change
    fixed = [finding for finding in work.findings if finding.state == "fixed"]
    if not (fixed or outdated):
        return
    from aunx.proof import undo

    broken = {pending.finding.id: pending.tree for pending in plan.follow_up.pendings}
    staged = {record.id: record.undo for record in plan.follow_up.records if record.state == "fixed"}
    for finding in fixed:
        if (patch := staged.get(finding.id)) and undo.applies(project, change.tree, patch):
            continue  # an earlier attempt at this commit recorded it
        with job.progress.step("recording the proof"):
            patch = _undo_of(job, finding, broken[finding.id])
        if patch:
            work.undo[finding.id] = patch
        else:
            job.note(f"no patch was found that puts the bug of {finding.id} back, so its test goes in with no record")
    for record in (record for record in outdated if record.id not in work.undo):
        with job.progress.step("refreshing a proof"):
            refreshed = undo.refresh(project, record, old_tree=change.base, new_tree=change.tree)
        if refreshed:
            work.refreshed[record.id] = ledger.dumps(refreshed)
        else:
            again = f"aunx prove {shlex.quote(record.test or '')} --record --base COMMIT_WITH_THE_BUG"
            job.note(f"this change breaks the undo patch of {record.id}, which the gate replays; run `{again}`")


def _undo_of(job: Job, finding: Finding, broken_tree: str) -> str | None:
    """A test that fails only after another in its file is recorded as that file."""
    from aunx.proof.undo import smallest_undo

    if not job.project.repo.resolve(broken_tree, "tree"):
        return None
    judgement = finding.judgement
    for test in (judgement.test or "", file_of(judgement.test)):
        if patch := smallest_undo(
            job.project,
            fixed_tree=job.change.tree,
            broken_tree=broken_tree,
            test=test,
            failure=judgement.failure,
            overlay=finding.test_file(job.project),
            sandbox=True,
        ):
            finding.judgement = msgspec.structs.replace(judgement, test=test)
            return patch
    return None


def _add_to_commit(project: Project, additions: dict[str, bytes], alone: bool) -> int:
    repo = project.repo
    for path, content in additions.items():
        file = repo.root / path
        # A test that is already there may have been edited; a record is ours to rewrite.
        if path.endswith(".toml") or not os.path.lexists(file):
            files.write_atomically(files.inside(repo.root, Path(path).parent) / file.name, content)
    names = one_line(shlex.join(additions))
    # Git commits a clean merge from a tree that it has already made, and `commit <path>` from a throwaway index.
    if heads_being_merged():
        say(("unsure", "This merge must also hold what proves it."), f" Run: git add -f {names} && git commit")
        return BLOCKED
    if Path(repo.env.get("GIT_INDEX_FILE", "")).name.startswith("next-index-"):
        say(("unsure", "This commit names its paths, so aunx cannot add to it."), f" Run `git add -f {names}`,")
        say("then commit again with those paths named too, or with no paths.")
        return BLOCKED
    repo.stage(additions)
    for path in additions:
        say(("good", "Added to this commit:"), f" {one_line(path)}")
    if alone:  # git looks for something to commit in the index as it was before the hook
        say(f"If git now finds nothing to commit, keep them with: git add -f {names} && git commit")
    return CLEAN
