"""Runs the verify commands after an accepted answer."""

from typing import Any

from aunx import process
from aunx.lanes import log
from aunx.lanes.cli_run.order import Order
from aunx.secrets import redact
from aunx.terminal import say
from aunx.text import clip, one_line, set_off

_LOG = "cli-run-verify.log"
_KEPT = 4096


def verify(order: Order, record: dict[str, Any]) -> bool:
    """Whether every command passed. `record` is filled as they run, so an interrupt keeps what was done."""
    record |= {"verify": [], "verify_log": str(log.path_of(_LOG)), "verify_output": ""}
    for command in order.verify:
        finished = process.run(command, timeout=order.verify_timeout, merge=True)
        shown, output = redact(command), redact(finished.text)
        ending = _ending(finished)
        log.append_bytes(_LOG, f"$ {shown}\n{output}".encode(errors="replace").removesuffix(b"\n") + b"\n")
        record["verify"].append({"cmd": one_line(shown), "exit": ending, "seconds": round(finished.seconds, 2)})
        record["verify_output"] = (record["verify_output"] + output)[:_KEPT]
        line = f" rc={ending} {finished.seconds:.2f}s :: {one_line(shown)}"
        if not finished.ok:
            say("cli-run verify: ", ("bad", "FAIL"), line, err=True)
            say(f"cli-run verify: failing command exited {ending}: {one_line(shown)}", err=True)
            if output.strip() and not order.quiet:
                say(set_off(clip(output, 2000).rstrip()), err=True)
            return False
        if not order.quiet:
            say("cli-run verify: ", ("good", "PASS"), line, err=True)
    return True


def _ending(finished: process.Finished) -> int | str:
    if finished.code is None:
        return "timeout" if finished.timed_out else "error"
    return finished.code if finished.code >= 0 else 128 - finished.code
