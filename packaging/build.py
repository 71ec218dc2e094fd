"""Build this system's downloads into dist/. Run it as: python packaging/start.py installer"""

from importlib import import_module

from installers.freeze import freeze
from installers.project import SYSTEM

if __name__ == "__main__":
    freeze()
    import_module(f"installers.{SYSTEM}").pack()
