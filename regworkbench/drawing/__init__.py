"""Figures onto a QPainter: the same code serves the screen, the PDF and saved pictures."""
