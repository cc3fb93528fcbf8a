"""Times cli-run, inventory and route-metrics on stub CLIs, so only our own overhead counts."""

import json
import sys

from benchmarks.harness import AUNX, Case, clean_user, compare, node_peer, write

_ANSWERS = {
    "codex": '{"type":"item.completed","item":{"type":"agent_message","text":"OK"}}\n{"type":"turn.completed"}',
    "grok": '{"stopReason":"end_turn","text":"OK"}',
}
_STUB = """#!/bin/sh
while [ $# -gt 0 ]; do [ "$1" = -o ] && echo OK > "$2"; shift; done
cat > /dev/null
echo '{answer}'
"""
_CALL = {"ts": "2027-01-01T00:00:00.000Z", "lane": "codex", "class": "ok", "rc": 0, "seconds": 1.5, "input_tokens": 9}
_EVENT = {"ts": "2027-01-01T00:00:00.000Z", "event": "route", "session_id": "s", "lane": ["builder"]}


def main(argv: list[str]) -> None:
    peer = node_peer(argv, "lanes", __doc__, "bin/cli-run.mjs")
    with clean_user() as folder:
        for lane, answer in _ANSWERS.items():
            write(folder, {f"home/bin/{lane}": _STUB.format(answer=answer)})
            (folder / "home/bin" / lane).chmod(0o755)
        python = Case("python -c pass", [sys.executable, "-c", "pass"], folder)
        for lane, kilobytes in (("grok", 1), ("codex", 1), ("codex", 10), ("codex", 100)):
            write(folder, {"brief.md": "Fix the parser, please.\n" * 42 * kilobytes})
            arguments = [lane, "--brief", "brief.md"]
            baseline = Case("node cli-run.mjs", [*peer, *arguments], folder) if peer else python
            ours = Case("aunx cli-run", [AUNX, "cli-run", *arguments], folder)
            compare(f"cli-run {lane}, a brief of {kilobytes} KB", baseline, ours, runs=21)
        # Only the stubs are on PATH, so no real CLI is probed.
        stubs = {"PATH": str(folder / "home/bin")}
        for count in (200, 2_000, 20_000):
            logs = {"cli-run.log.jsonl": _CALL, "route-metrics.jsonl": _EVENT}
            write(
                folder / "home/.ai-orchestrator", {name: f"{json.dumps(line)}\n" * count for name, line in logs.items()}
            )
            compare(
                f"{count} lines in each log",
                python,
                Case("aunx route-metrics (the hook)", [AUNX, "route-metrics"], folder),
                Case("aunx route-metrics --summary", [AUNX, "route-metrics", "--summary"], folder),
                Case("aunx inventory", [AUNX, "inventory"], folder, env=stubs),
                runs=5,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
