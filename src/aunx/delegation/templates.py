"""The task brief and the context file. Other commands find a brief's sections by these headings."""

BRIEF = """\
# Task brief

<!-- Whoever gets this knows nothing else. Replace each <hint>; where nothing applies, write "none" and why. -->

## Context

<the path of the context file, or the few facts that the work rests on>

## The user's ask

<their own words, quoted>

## Purpose

<what the result is for>

## Scope of build

<what is to be made, and what is to be left out>

## Task class

<one of `read_only`, `draft_only`, `mutating`>

## Granted scope

<the files and folders that may be read, and those that may be changed>

## Capabilities

<the tools and commands that may be used; any that is not named here is denied>

## Denied actions

<what must not happen even if it would help, such as a push, an install or an edit to a test>

## Conventions

<the project's rules that bear on this work>

## Acceptance checks

| Quoted requirement | Final property | Verifier | Baseline |
| --- | --- | --- | --- |
| <from the ask> | <what is then true> | <a command or a person> | <`PASS`, `FAIL` or `UNVERIFIED` at the start> |

## Verify commands

<shell commands, one a line and with no code fence; each must exit 0 after the work>

## Resource inventory

<code, data and services that exist already and should be used>

## Measurements

<each figure to report, with the command that gives it>

## Report contract

| Requirement | Status | Evidence |
| --- | --- | --- |
| <one row for each> | <`IMPLEMENTED`, `PARTIAL`, `MISSING` or `OUT-OF-SCOPE`> | <a line, or a command's output> |

## Exit parameters

<when to stop and report: limits on time and attempts, and decisions that are not the worker's to make>

## Small read-only lookups

<what may be looked up outside the granted scope without asking>
"""

CONTEXT = """\
# Context file

<!-- Facts that several briefs share. Replace each <hint>, and mark what you have not checked. -->

## Request and approved scope

<what was asked, and what was agreed>

## Source of truth

<the file, page or person that settles a disagreement>

## Current state

<the branch and commit, what works and what does not>

## Affected surfaces

<the code, interfaces, data and docs that the work will touch>

## Decisions and open questions

<each decision with its reason; each question with who can answer it>

## Acceptance checks

<the ids in ACCEPTANCE_CHECKS.json and DONE.toml that judge this work>

## Resources and order of work

<who does which part, and what must come first>

## Measurements

<figures from before the work, each with its command>

## Verification and handoff

<what has been verified and how, what has not, and who takes it from here>
"""
