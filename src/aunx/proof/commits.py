"""The rule for commits: one that calls itself a fix and changes Python source must prove it."""

import os
import re

from aunx.project import Project
from aunx.proof import trailer
from aunx.terminal import say
from aunx.text import one_line

_ADVICE = f"""
This commit calls itself a fix, but stages no test that fails without it.
Add one, and try it with `aunx prove`. If it cannot have a test, end the message with:

    {trailer.TRAILER}: <why not>"""


def check_commit(project: Project, message: str) -> bool:
    """Whether the staged change may be committed with this message. Says why, if it had to look."""
    message = re.sub(r"(?m)^#(?!\d).*\n?", "", re.split(r"(?m)^. -{20,} >8 -{20,}$", message)[0])
    if not trailer.is_fix(message) or (project.repo.git_dir / "MERGE_HEAD").exists():
        return True
    if why := trailer.excuse(message):
        say(f"aunx prove: no test, because: {one_line(why)}. The gate's report will list this commit.")
        return True
    return _is_proven(project, _parent(project, message), project.repo.staged_tree())


def _parent(project: Project, message: str) -> str:
    """Git tells a hook nothing of --amend, but hands it the author's date of the commit being replaced."""
    repo = project.repo
    if not (head := repo.resolve("HEAD")):
        return repo.empty_tree
    date, _, subject = repo.text("log", "-1", "--no-show-signature", "--format=%at %s", head).partition(" ")
    is_amend = os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"@{date} ") and message.strip().startswith(subject)
    return (is_amend and repo.resolve(f"{head}^")) or head


def _is_proven(project: Project, base: str, tree: str) -> bool:
    from aunx.proof import ledger, report, trees
    from aunx.proof.prove import Prover
    from aunx.proof.replay import replay
    from aunx.proof.source import same_code

    with trees.private(project) as view:
        prover = Prover(view, base, tree)
        ours = [file for file in prover.source_changes if file.path.startswith(project.prefix)]
        python = [file for file in ours if file.path.endswith(".py")]
        if all(not file.opaque and same_code(file.old_text, file.new_text, but_for_docstrings=True) for file in python):
            return True
        proof = prover.prove()
        if proof.verdict == "CONFIRMED":
            report.show(proof)
            return True
        earlier = {record.id for record in ledger.load(view, base) if record.state == "fixed"}
        new = [record for record in ledger.load(view, tree) if record.state == "fixed" and record.id not in earlier]
        replays = replay(view, new, tree)
    proven = [each for each in replays if each.ok]
    if not proven:
        report.show(proof)
    for each in proven or replays:
        say(("good", "CONFIRMED") if each.ok else ("bad", "NOT REPLAYED"), f" {each.record.id}: {each.evidence}")
    if not proven:
        say(_ADVICE)
    return bool(proven)
