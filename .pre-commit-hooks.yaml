- id: aunx-review
  name: aunx review
  description: Scan and review the staged change. Blocks only on what a test or a rule shows.
  entry: aunx-review
  language: python
  stages: [pre-commit, pre-merge-commit]
  pass_filenames: false
  always_run: true  # a commit that only deletes passes no file
  verbose: true  # a passing hook still says what was not reviewed and what it staged
  minimum_pre_commit_version: 3.2.0
- id: aunx-prove
  name: aunx prove
  description: A commit that calls itself a fix must hold a test that fails without it.
  entry: aunx-prove
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: 3.2.0
- id: aunx-gate
  name: aunx gate
  description: Gate the commits being pushed.
  entry: aunx-gate
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  minimum_pre_commit_version: 3.2.0
