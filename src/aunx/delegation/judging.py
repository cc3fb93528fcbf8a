"""From built commits to a verdict: the user's checks, then a review by a family other than each builder's."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from aunx import dispatch
from aunx.change import between
from aunx.delegation import verdict
from aunx.delegation.acceptance import Acceptance, Commands
from aunx.delegation.build import Build
from aunx.outcome import Outcome
from aunx.project import Project
from aunx.routing.catalog import other_family

if TYPE_CHECKING:
    from aunx.review.run import Brief, Review


class Judged(Struct):
    items: list[Outcome] = []
    reviews: list["Review"] = []
    self_check: bool = False  # some reviewer is not known to be of another family than the builder

    def as_json(self) -> dict[str, Any]:
        reviews = [review.as_json() for review in self.reviews]
        return {
            "items": self.items,
            "reviewers": list(dict.fromkeys(lane for review in reviews for lane in review["reviewers"])),
            "self_check": self.self_check,
            **{
                key: [one for review in reviews for one in review[key]]
                for key in ("findings", "reviewed", "unreviewed")
            },
        }


def judge(
    project: Project,
    acceptance: Acceptance,
    start: str,
    commit: str,
    builds: Sequence[Build],
    *,
    commands: Commands,
    waive: Sequence[str],
    private: bool,
    brief: "Brief | None" = None,
) -> Judged:
    items = verdict.waived(acceptance.of_whole(commit, commands), waive)
    judged = Judged([*items, *verdict.unless_checked(items)])
    if verdict.verdict_of(items) == "FAIL":  # a review could not change that, and would cost calls
        return judged
    from aunx.review.run import review

    change = between(project.repo, start, commit)
    authors = {path: build for build in builds for path in build.files}
    by_family = {build.family: replace(change, files=[]) for build in builds}
    for file in change.files:
        by_family[authors[file.path].family].files.append(file)
    for family, part in by_family.items():
        done = review(project, part, brief=brief, required=True, unlike=family, private=private, waived=waive)
        judged.reviews.append(done)
        judged.items += verdict.waived(_review_items(done), waive)
        judged.self_check |= bool(done.reviewed) and (
            done.work.self_check or not _is_independent(project, done, family)
        )
    return judged


def _is_independent(project: Project, review: "Review", family: str | None) -> bool:
    picks = dispatch.candidates(project, "review").picks
    return any(other_family(pick.family, family) for pick in picks if pick.lane in review.work.reviewers)


def _review_items(review: "Review") -> Iterator[Outcome]:
    for item in review.outcomes():
        if not item.passed:
            yield replace(item, state=verdict.NO_ANSWER) if item.id.startswith("not-reviewed:") else item
    for path in dict.fromkeys(hit.file for hit in review.scan.allowed):
        evidence = "the lane excused a line of its own from the scan"
        yield verdict.doubt(f"allowed:{path}", "Only you can excuse a line", evidence, path)
