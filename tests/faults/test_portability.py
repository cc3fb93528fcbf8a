"""What only POSIX has stays where a port would look for it."""

import re
import sys

from tests.support import ROOT

POSIX_ONLY = re.compile(
    r"\b(?:import|from) (?:fcntl|resource|pwd|grp|termios|pty|select)\b"
    r"|\bos\.(?:fork|kill|killpg|gete?uid|setsid|posix_spawn|sysconf|O_NOFOLLOW|O_DIRECTORY|O_NONBLOCK)"
    r"|\bsignal\.(?:SIG[A-Z]|setitimer)|/dev/tty|/dev/fd|\"/proc\b"
)
ALLOWED = ("src/aunx/process/", "src/aunx/proof/inside/", "src/aunx/proof/sandbox.py")
IDLE = """
import os, signal, sys
import pytest

for name in ("fcntl", "resource", "pwd", "termios"):
    sys.modules[name] = None
for module, names in ((os, "fork killpg getuid setsid"), (signal, "SIGHUP SIGPIPE SIGKILL SIGALRM SIGBUS")):
    for name in names.split():
        delattr(module, name)
sys.exit(pytest.main(["-p", "aunx"]) or "aunx" in sys.modules)
"""


def test_posix_calls_stand_only_in_the_process_and_sandbox_modules():
    sources = [path for folder in ("src", "hooks", "pytest_aunx") for path in (ROOT / folder).rglob("*.py")]
    calls = {path.relative_to(ROOT).as_posix(): POSIX_ONLY.findall(path.read_text()) for path in sources}
    assert calls["src/aunx/process/child.py"]
    assert {name: found for name, found in calls.items() if found and not name.startswith(ALLOWED)} == {}


def test_the_idle_plugin_needs_none_of_it(checkout):
    checkout.write({"test_a.py": "def test_a():\n    pass\n"})
    ran = checkout.run(sys.executable, "-c", IDLE, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}).exits(0)
    assert "1 passed" in ran.stdout
