"""See how good your predictions are, without programming."""

__version__ = "0.2.0"
