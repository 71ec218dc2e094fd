"""The current user's registry, for the check of the Windows installer."""

import winreg
from collections.abc import Iterator
from contextlib import contextmanager

_USER = winreg.HKEY_CURRENT_USER


def values(key: str) -> dict[str, object]:
    """Empty if there is no such key. The default value is named ""."""
    try:
        with winreg.OpenKey(_USER, key) as opened:
            return dict(winreg.EnumValue(opened, at)[:2] for at in range(winreg.QueryInfoKey(opened)[1]))
    except FileNotFoundError:
        return {}


def exists(key: str) -> bool:
    try:
        winreg.OpenKey(_USER, key).Close()
    except FileNotFoundError:
        return False
    return True


@contextmanager
def temporary_value(key: str, name: str, value: str) -> Iterator[None]:
    before = values(key).get(name)
    _write(key, name, value)
    try:
        yield
    finally:
        _write(key, name, before)


def _write(key: str, name: str, value: object) -> None:
    with winreg.CreateKey(_USER, key) as opened:
        if value is not None:
            winreg.SetValueEx(opened, name, 0, winreg.REG_EXPAND_SZ, value)
        elif name in values(key):
            winreg.DeleteValue(opened, name)
