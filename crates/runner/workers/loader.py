"""Loads a Python attempt as a module, without running its demo code."""

from __future__ import annotations
import __future__

import ast
import dis
import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from types import CodeType, ModuleType


class Statement:
    """A top-level statement, with the global names that it reads and writes."""

    def __init__(self, node: ast.stmt, file_name: str, flags: int) -> None:
        self.code = compile(ast.Module([node], []), file_name, "exec", flags, dont_inherit=True)
        self.reads: set[str] = set()
        self.writes: set[str] = set()
        self.collect_names(self.code)
        if isinstance(node, ast.Assign):  # `Ring.get_node = ...` also defines `Ring`.
            self.writes.update(n.id for n in ast.walk(node.targets[0]) if isinstance(n, ast.Name))

    def collect_names(self, code: CodeType) -> None:
        for instruction in dis.get_instructions(code):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                self.reads.add(instruction.argval)
            elif instruction.opname in ("STORE_NAME", "STORE_GLOBAL") and code is self.code:
                self.writes.add(instruction.argval)
            elif isinstance(instruction.argval, CodeType):
                self.collect_names(instruction.argval)


class Loader:
    """Runs the statements that `exports` depend on, and ignores errors in the others.

    The other statements are demo code. Those after the last required one do not run.
    """

    def __init__(self, source: bytes, file_name: str, exports: list[str]) -> None:
        flags = compile(source, file_name, "exec", dont_inherit=True).co_flags
        flags &= __future__.annotations.compiler_flag
        self.file_name = file_name
        self.statements = [Statement(node, file_name, flags) for node in ast.parse(source).body]
        self.required: set[Statement] = set()
        names = set(exports)
        while added := {s for s in self.statements if s.writes & names} - self.required:
            self.required |= added
            names.update(*(statement.reads for statement in added))
        while self.statements and self.statements[-1] not in self.required:
            self.statements.pop()

    def load_module(self) -> dict[str, object]:
        """Returns the globals of a new instance of the module."""
        module = sys.modules["ring"] = ModuleType("ring")
        # `exit` and `quit` come from the `site` module, which is disabled.
        vars(module).update(__file__=os.path.abspath(self.file_name), exit=sys.exit, quit=sys.exit)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            for statement in self.statements:
                try:
                    exec(statement.code, vars(module))
                except (Exception, SystemExit):
                    if statement in self.required:
                        raise
        return vars(module)
