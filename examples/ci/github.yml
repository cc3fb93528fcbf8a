# Save as .github/workflows/gate.yml, and make the job a required status check.
name: gate

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]  # a label is a waiver
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: read  # for the labels, in a merge queue and after the merge

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install -e . pytest  # whatever the project's checks and tests need
      - uses: OWNER/pytest-aunx@COMMIT  # where you get aunx from
        with:
          label-prefix: "aunx-waive:"
