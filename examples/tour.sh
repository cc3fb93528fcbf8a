#!/bin/sh
# A blocked commit, a proven fix, and a gate that goes from red to green. It needs no model and no account, and works
# in a scratch repository that it removes. Run it with `make tour`, or with aunx and pytest on PATH.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
# Your own git settings and a CI system's variables are not this repository's.
unset GITHUB_ACTIONS GITHUB_BASE_REF GITHUB_EVENT_PATH GITHUB_STEP_SUMMARY AUNX_AIS $(git rev-parse --local-env-vars)
export GIT_CONFIG_GLOBAL="$scratch/gitconfig" AUNX_CONFIG="$scratch/personal.toml"
printf '[user]\nname = Tour\nemail = tour@example.invalid\n[init]\ndefaultBranch = main\n' > gitconfig
: > personal.toml

step() { printf '\n== %s\n' "$1"; }
passes() { printf '\n$ %s\n' "$*"; "$@"; }
fails() { if passes "$@"; then echo "tour: that should have failed" >&2; exit 1; fi; }

step "A project with an off-by-one, and a definition of done for fixing it"
git init -q shop
cd shop
mkdir tests
printf '__pycache__/\n.pytest_cache/\n' > .gitignore
printf '[tool.aunx]\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n' > pyproject.toml
printf '# Changelog\n' > CHANGELOG.md
cat > paging.py <<'END'
def page(items, number, size):
    start = (number - 1) * size
    return items[start : start + size - 1]
END
git add .
git commit -qm "Add paging"
git switch -qc full-pages
cat > DONE.toml <<'END'
[[done]]
id = "changelog"
claim = "The changelog says that pages are full"
file = "CHANGELOG.md"
contains = "full pages"
fails_before = true
END
passes aunx hooks install aunx-review aunx-prove

step "1. A careless fix is blocked by the scan"
printf 'def page(items, number, size):\n    start = (number - 1) * size\n    return items[start : start + sise]\n' > paging.py
git add .
fails git commit -m "Fix short pages"

step "2. A fix with no test is blocked too"
printf 'def page(items, number, size):\n    start = (number - 1) * size\n    return items[start : start + size]\n' > paging.py
git add .
fails git commit -m "Fix short pages"

step "3. A test that fails without the fix proves it"
cat > tests/test_paging.py <<'END'
from paging import page


def test_a_page_is_full():
    assert page([1, 2, 3], 1, 2) == [1, 2]
END
passes aunx prove --record
git add .
passes git commit -qm "Fix short pages"

step "4. The gate replays the proof, but the work is not done"
fails aunx gate --base main

step "5. Now it is"
printf '\n- `page` gives full pages.\n' >> CHANGELOG.md
git commit -qam "Note the fix"
passes aunx gate --base main
