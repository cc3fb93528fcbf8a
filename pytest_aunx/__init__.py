"""Checks, done items and findings as pytest items.

Every pytest run loads this module, so it imports nothing of aunx until a project opts in.
"""

import os
from collections.abc import Generator
from pathlib import Path

import pytest

CHECKS, DONE, RECORDS = "ACCEPTANCE_CHECKS.json", "DONE.toml", os.path.join(".aunx", "findings")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("aunx", "acceptance checks, done items and findings").addoption
    add("--aunx", action="store_true", help="collect the project's checks, done items and findings, whatever the paths")
    add("--aunx-gate", action="store_true", help="as --aunx, and fail unless each ran and held and none was weakened")
    add("--aunx-base", metavar="REF", help="hold the change against its merge base with REF")
    add(
        "--aunx-waive", metavar="ID", action="append", default=[], help="excuse one item from the gate; may be repeated"
    )
    for report in ("junit", "sarif", "markdown"):
        add(f"--aunx-{report}", metavar="PATH", type=Path, help=f"write the gate's decision to PATH as {report}")


def pytest_configure(config: pytest.Config) -> None:
    if (
        config.option.aunx
        or config.option.aunx_gate
        or any(name in arg for arg in config.args for name in (CHECKS, DONE, ".aunx"))
        or any(map(_has_policy, {config.invocation_params.dir, config.rootpath}))
    ):
        from pytest_aunx.collection import Collection

        Collection.of(config).wake()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, None, None]:
    try:
        yield
    except SystemExit as error:
        if _gate_is_asked(early_config):
            raise pytest.UsageError("a conftest ended pytest before the gate ran") from error
        raise


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, int, int]:
    """The gate stands around the whole run, since a run can end with exit 0 before any session starts."""
    if not _gate_is_asked(config) or hasattr(config, "workerinput"):
        return (yield)
    from pytest_aunx.gatekeeper import keep

    return (yield from keep(config))


def _gate_is_asked(config: pytest.Config) -> bool:
    typed = config.invocation_params.args
    # The early parse has not met our options if a conftest loads this plugin.
    parsed = any(getattr(options, "aunx_gate", False) for options in (config.known_args_namespace, config.option))
    return not {"-h", "--help"} & {*typed} and (parsed or "--aunx-gate" in typed)


def _has_policy(start: Path) -> bool:
    for folder in map(str, (start, *start.parents)):
        if os.path.lexists(os.path.join(folder, "aunx.toml")) or _names_aunx(os.path.join(folder, "pyproject.toml")):
            return True
        if os.path.exists(os.path.join(folder, ".git")):
            break
    return False


def _names_aunx(pyproject: str) -> bool:
    try:
        with open(pyproject, "rb") as file:
            data = file.read()
        if b"aunx" not in data:
            return False
        import tomllib

        return "aunx" in tomllib.loads(data.decode("utf-8-sig"))["tool"]
    except (OSError, KeyError, TypeError):
        return False
    except (ValueError, RecursionError):
        return b"[tool.aunx" in data  # wake, so that the error is reported
