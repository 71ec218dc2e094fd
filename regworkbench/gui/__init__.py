"""The window. Its shell imports only Qt, so that it appears at once; the rest loads behind it."""
