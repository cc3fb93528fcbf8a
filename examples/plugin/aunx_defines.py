"""A done probe: `defines = "src/app.py::Cart.total"` is met when that function or class is really defined."""

import ast
from collections.abc import Callable
from typing import ClassVar

from aunx.claims.probe import Found, Place, Probe, met, not_met
from aunx.hookspecs import hookimpl

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class Defines(Probe, kw_only=True):
    kind: ClassVar[str] = "defines"

    defines: str
    documented: bool = False

    def __post_init__(self) -> None:
        if not all(self.defines.partition("::")):
            raise ValueError("`defines` is written as path::name")

    def expected(self) -> str:
        return f"{self.defines} is defined" + (", with a docstring" if self.documented else "")

    def run(self, place: Place) -> Found:
        path, _, dotted = self.defines.partition("::")
        if not (place.folder / path).is_file():
            return not_met(f"there is no {path}")
        node: ast.Module | Definition = ast.parse((place.folder / path).read_bytes(), path)
        for name in dotted.split("."):
            named = [child for child in node.body if isinstance(child, Definition) and child.name == name]
            if not named:
                return not_met(f"{path} does not define {dotted}")
            node = named[-1]
        if self.documented and not ast.get_docstring(node):
            return not_met(f"{dotted} has no docstring")
        return met(f"{path} defines {dotted}")


@hookimpl
def aunx_register_probes(register: Callable[[type[Probe]], None]) -> None:
    register(Defines)
