"""Reads a function's file, to tell what a trial would miss when it imports that file."""

from __future__ import annotations

import ast
import re
import symtable
import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType

_IMMUTABLE = (str, bytes, int, float, complex, range, frozenset, Path, type(None))
_READS_ARGUMENTS = re.compile(r"\bargv\b|\bparse_\w*args\w*\(")


class Script:
    """An import runs all of a file but its `if __name__ == "__main__":` block, and what that block calls."""

    def __init__(self, module: ModuleType, function: str) -> None:
        self._globals = vars(module)
        self._statements = ast.parse(Path(str(module.__file__)).read_bytes()).body
        guards = [
            each for each in self._statements if isinstance(each, ast.If) and "__name__" in ast.unparse(each.test)
        ]
        self._imported = [each for each in self._statements if each not in guards]
        self._uses = {each: _globals_in(each) for each in self._statements}
        self._of_function = self._reached_from({function}, but="")
        self._used = {function}.union(*(self._uses[each].read for each in self._of_function))
        called = self._reached_from(set().union(*(self._uses[each].read for each in guards)), but=function)
        self._of_guard = [*guards, *(each for each in called if _is_definition(each))]

    def calls_on_import(self) -> bool:
        """Whether importing the file would surely reach the present call."""
        lines = [
            line
            for frame, line in traceback.walk_stack(sys._getframe())
            if frame.f_globals is self._globals and frame.f_code.co_name == "<module>"
        ]
        return any(
            each.lineno <= line <= (each.end_lineno or 0) and not isinstance(each, ast.If)
            for each in self._statements
            for line in lines
        )

    def reads_arguments(self) -> bool:
        """Whether the import, or the function, may read the command line."""
        run = [*self._of_function, *(each for each in self._imported if not _is_definition(each))]
        run += self._reached_from(set().union(*(self._uses[each].read for each in run)), but="")
        return any(_READS_ARGUMENTS.search(ast.unparse(each)) for each in run)

    def globals_set_by_guard(self) -> set[str]:
        """Those that the function may use, and that an import would leave unset or with another value."""
        assigned = set().union(*(self._uses[each].assigned for each in self._of_guard if isinstance(each, ast.If)))
        inside = set().union(*(self._uses[each].assigned_inside for each in self._of_guard))
        changed = {name for name in _changed_in_place(self._of_guard) if isinstance(self._globals.get(name), type)}
        return self._used & (assigned | inside | changed) & self._globals.keys()

    def globals_seen_by_guard(self) -> set[str]:
        """The other objects that both use. The block may have changed them, as by `model.load_state_dict(...)`."""
        names = self._used & set().union(*(self._uses[each].read for each in self._of_guard)) & self._globals.keys()
        kinds = (*_IMMUTABLE, ModuleType, type, type(_is_definition))
        return {name for name in names if not isinstance(self._globals[name], kinds)} - self.globals_set_by_guard()

    def used_part(self, name: str) -> object:
        """A global's value. Where the function only reads some attributes, as of parsed arguments, those alone."""
        value = self._globals[name]
        nodes = [node for each in self._of_function if _is_definition(each) for node in ast.walk(each)]
        attributes = [node.attr for node in nodes if isinstance(node, ast.Attribute) and _is_name(node.value, name)]
        own = getattr(value, "__dict__", {})
        if (
            attributes
            and len(attributes) == sum(_is_name(node, name) for node in nodes)
            and {*attributes} <= own.keys()
        ):
            return {attribute: own[attribute] for attribute in attributes}
        return value

    def _reached_from(self, names: set[str], but: str) -> list[ast.stmt]:
        """The imported statements that define those names, and the names that these use, and so on."""
        reached: list[ast.stmt] = []
        while True:
            more = [
                each for each in self._imported if each not in reached and self._uses[each].assigned & names - {but}
            ]
            if not more:
                return reached
            reached += more
            names = names.union(*(self._uses[each].read for each in more))


class _Globals:
    """The global names in one top-level statement."""

    def __init__(self) -> None:
        self.read: set[str] = set()
        self.assigned: set[str] = set()
        self.assigned_inside: set[str] = set()  # By a function, through `global`.


def _globals_in(statement: ast.stmt) -> _Globals:
    found = _Globals()
    top = symtable.symtable(ast.unparse(statement), "script", "exec")
    for scope in _with_nested(top):
        for symbol in scope.get_symbols():
            if scope is top or symbol.is_global():
                if symbol.is_referenced():
                    found.read.add(symbol.get_name())
                if symbol.is_assigned() or symbol.is_imported():
                    (found.assigned if scope is top else found.assigned_inside).add(symbol.get_name())
    return found


def _with_nested(scope: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield scope
    for child in scope.get_children():
        yield from _with_nested(child)


def _changed_in_place(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """As by `Config.epochs = 9`."""
    for node in (node for each in statements for node in ast.walk(each)):
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            yield from (each.id for each in ast.walk(node.value) if isinstance(each, ast.Name))


def _is_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))


def _is_name(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name
