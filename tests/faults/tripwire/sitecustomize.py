"""Logs each step that aunx takes on the world outside it, and sends a signal just before a chosen one.

Steps are counted, not timed, so a point is the same on any machine.
"""

import json
import os
import subprocess
import sys
import time

EFFECTS = {"os.chmod", "os.fork", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "fcntl.flock"}
STARTS = {"os.posix_spawn", "subprocess.Popen"}


def place(path):
    path = os.path.abspath(os.fsdecode(path))
    name = next((name for name, folder in WIRE["places"].items() if path.startswith(folder)), "")
    return None if "__pycache__" in path else name


def program(argv):
    words = [os.fsdecode(word) for word in argv]
    if words[0] == "git":
        return "git " + next(word for word in words[1:] if not word.startswith("-") and "=" not in word)
    return os.path.basename(words[0]).rstrip("0123456789.")


def on_event(event, args):
    if event in STARTS and "kill -s KILL" in str(args[1]):
        return  # a job's guard, which starts by the clock
    if event in STARTS:
        take(f"start {program(args[1])}")
    elif event in EFFECTS or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
        if not args or not isinstance(args[0], str | bytes | os.PathLike):
            if event != "open":
                take(event)
        elif where := place(args[0]):
            take(f"{event} {where}")


def take(step, settle=0):
    os.write(LOG, f"{step}\n".encode())
    # Counted from the log, which threads and forked workers share.
    if step != WIRE["step"] or os.pread(LOG, 1 << 24, 0).split(b"\n").count(step.encode()) < WIRE["turn"]:
        return
    try:
        os.close(os.open(WIRE["log"] + ".tripped", os.O_CREAT | os.O_EXCL))
    except FileExistsError:
        return
    time.sleep(settle)
    if WIRE["target"] == "group":
        os.killpg(GROUP, WIRE["signal"])
    else:
        os.kill(LEADER if WIRE["target"] == "process" else os.getpid(), WIRE["signal"])


def communicate(process, *args, original=subprocess.Popen.communicate, **options):
    take(f"inside {program(process.args)}", settle=0.1)  # lets git get as far as its input, with its locks taken
    return original(process, *args, **options)


if "TRIPWIRE" in os.environ:
    WIRE = json.loads(os.environ.pop("TRIPWIRE"))
    del os.environ["PYTHONPATH"]
    LOG, LEADER, GROUP = os.open(WIRE["log"], os.O_RDWR | os.O_APPEND | os.O_CREAT), os.getpid(), os.getpgrp()
    subprocess.Popen.communicate = communicate
    sys.addaudithook(on_event)
