"""The shell script that git runs, and reading back what one of ours holds."""

import hashlib
import json
import os
import re
import shlex
import sys
from typing import NamedTuple

from aunx.install.plan import Content

STAGES = {
    "aunx-review": ("pre-commit", "pre-merge-commit"),
    "aunx-prove": ("commit-msg",),
    "aunx-gate": ("pre-push",),
}
HOOK_AT = {stage: hook for hook, stages in STAGES.items() for stage in stages}
# Put before the names of what we found in our place: the user's own hook, and pre-commit's or prek's.
# Not after, since some hooks run every `pre-commit.*` and would find themselves.
KEPT, KEPT_RUNNER = "before-aunx.", "runner-before-aunx."

_HEADER = re.compile(rb"^# aunx-hook: format=1 sum=(\w+) projects=(\[.*\])\n", re.MULTILINE)
_SHEBANG = b"#!/bin/sh\n"
_SCRIPT = r"""# Written by `aunx hooks install`. `aunx hooks uninstall` puts back what was here.
python=@PYTHON@
stage=@STAGE@
case $0 in /*) hooks=${0%/*} ;; */*) hooks=$PWD/${0%/*} ;; *) hooks=$PWD ;; esac
called=${0##*/}
own=$hooks/@KEPT@$stage
runner=$hooks/@KEPT_RUNNER@$stage

# A hook may go by its own name and look for files beside itself, so it runs from a mirror of this folder.
earlier() (
    first=$own
    [ "$called" = "$stage" ] && [ -x "$runner" ] && first=$runner
    [ -x "$first" ] && [ "${AUNX_EARLIER_HOOK-}" != "$first" ] || exit 0
    name=$1
    # Those of runs that were killed.
    for mirror in "$hooks.aunx-$name".*.*; do
        pid=${mirror%.*}
        [ ! -d "$mirror" ] || kill -0 "${pid##*.}" 2>/dev/null || leave
    done
    mirror=$(mktemp -d "$hooks.aunx-$name.$$.XXXXXX") || exit
    trap leave EXIT
    trap 'exit 130' HUP INT TERM
    echo '*' >"$mirror/.gitignore"
    ln -s "$hooks"/* "$hooks"/.[!.]* "$mirror" 2>/dev/null
    rm -f "$mirror/$1" && ln -s "$first" "$mirror/$1" || exit
    [ "$first" = "$runner" ] && [ -x "$own" ] && ln -sf "$own" "$mirror/$stage.legacy"
    # `find` does not enter a link to a folder.
    [ -d "$hooks/$1.d" ] && rm "$mirror/$1.d" && cp -RPp "$hooks/$1.d/" "$mirror/$1.d"
    shift
    AUNX_EARLIER_HOOK=$first "$mirror/$name" "$@"
)

# What that hook wrote beside itself belongs in the real folder.
leave() {
    rm -f "$mirror/.gitignore"
    for file in "$mirror"/* "$mirror"/.[!.]*; do
        [ -L "$file" ] || [ ! -e "$file" ] || [ "$file" = "$mirror/$name.d" ] || mv -f "$file" "$hooks"
    done
    rm -rf "$mirror"
}

gone() {
    printf 'aunx: @HOOK@ cannot run: %s %s.\n' "$python" "$1" >&2
    printf 'Install pytest-aunx and run `aunx hooks install @HOOK@`, or delete %s.\n' "$hooks/$called" >&2
    for kept in "$own" "$runner"; do
        [ -e "$kept" ] && printf 'The hook that ran before it is %s.\n' "$kept" >&2
    done
    exit 1
}

check() {
    [ -x "$python" ] || gone "is gone"
    if [ "$1" != . ] && [ -d "$1" ]; then
        set -- -C "$@"
    else
        [ "$1" = . ] || printf 'aunx: this checkout has no %s, so @HOOK@ runs at its top.\n' "$1" >&2
        shift
    fi
    "$python" -P -m @MODULE@ "$@" && return
    status=$?
    "$python" -P -c 'import aunx_hooks' 2>/dev/null || gone "no longer has aunx"
    exit $status
}

# Another hook that is a link to this file means the hook that was here.
if [ -L "$0" ] && [ "${called%.legacy}" != "$stage" ]; then
    earlier "$called" "$@"
    exit
fi
"""
_EARLIER = 'earlier "$stage" "$@" || exit\n'
# For each stage: what comes before our checks, and the line that checks one project.
_CALLS = {
    "commit-msg": (f"{_EARLIER}case $1 in /*) message=$1 ;; *) message=$PWD/$1 ;; esac\n", 'check {} "$message"\n'),
    "pre-push": (
        f'refs=$(cat; echo .)\nprintf %s "${{refs%.}}" | {_EARLIER}',
        'printf %s "${{refs%.}}" | check {} "$@" || exit\n',
    ),
}


class Script(NamedTuple):
    projects: list[str]  # their folders, from the top of the work tree
    edited: bool


def render(stage: str, projects: list[str]) -> Content:
    hook = HOOK_AT[stage]
    values = {
        "PYTHON": shlex.quote(sys.executable),
        "STAGE": stage,
        "HOOK": hook,
        "MODULE": hook.replace("aunx-", "aunx_hooks."),
        "KEPT": KEPT,
        "KEPT_RUNNER": KEPT_RUNNER,
    }
    opening, call = _CALLS.get(stage, (_EARLIER, "check {}\n"))
    calls = "".join(call.format(shlex.quote(f"./{project}" if project else ".")) for project in projects)
    body = os.fsencode(re.sub(r"@(\w+)@", lambda name: values[name[1]], _SCRIPT) + opening + calls)
    header = f"# aunx-hook: format=1 sum={_sum(_SHEBANG + body)} projects={json.dumps(projects)}\n"
    return Content(_SHEBANG + header.encode() + body, 0o755)


def parse(content: Content | None) -> Script | None:
    """What the file holds, if it is a script of ours."""
    if content is None or not (header := _HEADER.search(content.data, 0, 65_536)):
        return None
    try:
        projects = [str(project) for project in json.loads(header[2])]
    except ValueError:
        return Script([], edited=True)
    return Script(projects, edited=_sum(content.data.replace(header[0], b"", 1)) != header[1].decode())


def _sum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
