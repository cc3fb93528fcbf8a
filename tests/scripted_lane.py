"""The program behind `support.ScriptedLane`."""

import json
import os
import sys
import time
from pathlib import Path

folder, role = Path(sys.argv[1]), os.environ["AUNX_ROLE"]
prompt = sys.stdin.buffer.read().decode()
turn = len(list(folder.glob(f"call-*-{role}.json")))
call = folder / f"partial-{os.getpid()}"
call.write_text(json.dumps({"role": role, "prompt": prompt, "cwd": os.getcwd(), "env": dict(os.environ)}))
call.rename(folder / f"call-{time.time_ns()}-{role}.json")

answers = json.loads((folder / "answers.json").read_text())[role]
steps = [
    answer if isinstance(answer, dict) and "$step" in answer else {"answer": answer}
    for answer in (answers if isinstance(answers, list) else [answers])
]
in_turn = [step for step in steps if not step.get("when")]
matching = [step for step in steps if step.get("when") and step["when"] in prompt]
step = matching[0] if matching else in_turn[min(turn, len(in_turn) - 1)]

time.sleep(step.get("sleep", 0))
for name, content in step.get("write", {}).items():
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content)
print(step["answer"] if isinstance(step["answer"], str) else json.dumps(step["answer"]))
sys.stderr.write(step.get("stderr", ""))
sys.exit(step.get("exit", 0))
