"""From numbers to a decision: which model, where it fails, and what looks wrong."""
