"""A chart on screen, with its mouse and keyboard handling."""
