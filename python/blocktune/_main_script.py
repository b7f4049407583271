"""Reads the script that called blocktune.run, to tell what a trial would miss when it imports that script."""

from __future__ import annotations

import ast
import symtable
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path


class MainScript:
    """An import runs all of a script but its `if __name__ == "__main__":` block, and what that block calls."""

    def __init__(self, file: str) -> None:
        self._globals = vars(sys.modules["__main__"])
        self._tree = ast.parse(Path(file).read_bytes())
        # Where each of the script's functions that are running now stands. The top level is "<module>".
        self._running = {
            frame.f_code.co_name: line
            for frame, line in traceback.walk_stack(sys._getframe())
            if frame.f_globals is self._globals
        }

    def calls_on_import(self) -> bool:
        """Whether importing the script would surely reach the present call."""
        line = self._running.get("<module>", 0)
        return any(
            each.lineno <= line <= (each.end_lineno or 0) and not isinstance(each, ast.If) for each in self._tree.body
        )

    def globals_lost_on_import(self, function: str) -> list[str]:
        """The globals that the function may use, and that an import would leave unset or with another value."""
        top = _scopes(self._tree)
        scopes = [scope for child in top.get_children() for scope in _with_nested(child)]
        used = {function}.union(*(_global_names(each) for each in scopes if each.get_name() not in self._running))
        lost = {
            symbol.get_name()
            for scope in scopes
            for symbol in scope.get_symbols()
            if symbol.is_declared_global() and _is_set(symbol) and self._globals.get(symbol.get_name()) is not None
        }
        for statement in self._tree.body:
            if isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test):
                lost |= {each.get_name() for each in _scopes(statement).get_symbols() if _is_set(each)}
                lost |= self._changed_in_place(statement)
            elif isinstance(statement, ast.FunctionDef) and statement.name in self._running:
                inside = _scopes(statement).get_children()
                lost |= self._changed_in_place(statement) & set().union(*map(_global_names, inside))
        return sorted(used & lost)

    def _changed_in_place(self, statement: ast.stmt) -> set[str]:
        """As by `config.epochs = 9`, `CONFIG["epochs"] = 9` or `CONFIG.update(...)`."""
        names = set()
        for node in ast.walk(statement):
            root: ast.AST = node
            while isinstance(root, (ast.Attribute, ast.Subscript)):
                root = root.value
            if not (isinstance(root, ast.Name) and isinstance(node, (ast.Attribute, ast.Subscript))):
                continue
            adds = isinstance(node, ast.Attribute) and node.attr in ("update", "setdefault", "append", "extend", "add")
            # A module is imported in the trial even where the function is copied, so a copy would not help.
            if (adds or not isinstance(node.ctx, ast.Load)) and not isinstance(self._globals.get(root.id), type(sys)):
                names.add(root.id)
        return names


def _scopes(node: ast.AST) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(node), "script", "exec")


def _with_nested(scope: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield scope
    for child in scope.get_children():
        yield from _with_nested(child)


def _is_set(symbol: symtable.Symbol) -> bool:
    return symbol.is_assigned() or symbol.is_imported()


def _global_names(scope: symtable.SymbolTable) -> set[str]:
    return {each.get_name() for each in scope.get_symbols() if each.is_global()}
