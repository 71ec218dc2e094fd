"""Dialogs. Each is opened without blocking, and reports back through a callback."""
