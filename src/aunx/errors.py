"""The failures that we expect, as opposed to bugs of ours."""


class AunxError(Exception):
    """Bad input or a missing prerequisite. The message names the cause and, where it can, the remedy."""

    def __init__(self, message: str, exit_code: int = 2) -> None:
        super().__init__(message)
        self.exit_code = exit_code


class Interrupted(KeyboardInterrupt):
    """A signal asked us to stop. It unwinds like Ctrl-C, so every cleanup runs."""

    def __init__(self, signal_number: int) -> None:
        super().__init__()
        self.signal_number = signal_number
