"""Saved projects, and recovery after a crash. No Qt."""

SUFFIX = ".regwb"
