"""Install this system's downloads from dist/, self-test them, and remove them. On Linux it needs root."""

from importlib import import_module

from installers.project import SYSTEM

if __name__ == "__main__":
    import_module(f"installers.{SYSTEM}_check").check()
