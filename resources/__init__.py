"""The icon, the examples and the guide, read through importlib.resources."""
