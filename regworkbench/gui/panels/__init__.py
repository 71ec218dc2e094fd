"""The side panels and tables."""
