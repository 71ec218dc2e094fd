"""See how good your predictions are, without programming."""

__version__ = "0.1.0"
