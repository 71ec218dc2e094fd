"""The icon and the examples, read through importlib.resources."""
