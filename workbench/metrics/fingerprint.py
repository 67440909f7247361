"""A digest of what a user's function does: its code, and the functions and values that it refers to."""

import hashlib
import io
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from inspect import unwrap
from types import CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages())
# What Python notes on a class or module, as against what its author wrote.
_BOOKKEEPING = {
    *("__builtins__", "__cached__", "__dataclass_fields__", "__dataclass_params__", "__dict__", "__file__"),
    *("__firstlineno__", "__loader__", "__path__", "__slotnames__", "__spec__", "__weakref__", "_abc_impl"),
}


def fingerprint(function: object, *, code_only: bool = False) -> str:
    """Raises what pickle raises if it refers to something with no stable content, such as a lock."""
    if code_only:
        function = getattr(unwrap(function), "__code__", None)  # type: ignore[arg-type]
    digest = hashlib.sha256()
    _Describer(_Sink(digest)).dump(function)
    return digest.hexdigest()[:12]


class _Sink(io.RawIOBase):
    def __init__(self, digest: Any) -> None:
        self.write = digest.update  # type: ignore[method-assign]


class _Describer(pickle.Pickler):
    """Pickles by content what pickle would save by name, by identity or in an arbitrary order."""

    def __init__(self, sink: _Sink) -> None:
        super().__init__(sink)
        self._described: dict[int, tuple[int, object]] = {}

    def persistent_id(self, value: Any) -> object:
        if type(value) is str:
            return value.encode(errors="surrogatepass")
        if type(value) in (set, frozenset):
            return sorted(map(fingerprint, value))
        if isinstance(value, CodeType):
            arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
            return [
                value.co_code,
                value.co_exceptiontable,
                list(value.co_consts),
                *value.co_names,
                *arguments,
            ]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, FunctionType | ModuleType | type) or _is_wrapper(value):
            if id(value) in self._described:
                return self._described[id(value)][0]
            self._described[id(value)] = len(self._described), value
            return _describe(value)
        if type(value).__name__ == "Tensor":
            # PyTorch pickles a tensor with its address in memory.
            return [value.detach().cpu().double().numpy()]
        return None


def _is_wrapper(value: object) -> bool:
    """Whether a decorator such as `cache` or `staticmethod` made it."""
    return isinstance(value, staticmethod | classmethod) or "__wrapped__" in getattr(value, "__dict__", ())


def _describe(value: Any) -> list[object]:
    if not isinstance(value, ModuleType | type) and _is_wrapper(value):
        own_code = isinstance(value, FunctionType) and not _is_library(value.__globals__.get("__name__", ""))
        if not own_code:
            return [value.__wrapped__]
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__ or ""
    if isinstance(value, FunctionType):
        module = value.__globals__.get("__name__", "")
    if _is_library(module):
        package = vars(sys.modules[module.partition(".")[0]])
        name = [module, getattr(value, "__qualname__", ""), str(package.get("__version__"))]
        return [*name, *_closure(value)] if isinstance(value, FunctionType) else [*name]
    if isinstance(value, FunctionType):
        used = {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, used, vars(value), *_closure(value)]
    members = {name: member for name, member in vars(value).items() if name not in _BOOKKEEPING}
    return [members, *getattr(value, "__bases__", ())]


def _is_library(name: str) -> bool:
    """Installed code is known by its name and version."""
    if name == "__main__" or name not in sys.modules:
        return False
    if name.partition(".")[0] in (*sys.builtin_module_names, "workbench"):
        return True
    return str(getattr(sys.modules[name], "__file__", None)).startswith(_LIBRARY_FOLDERS)


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            yield cell.cell_contents


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
