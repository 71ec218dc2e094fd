"""The user guide. It ships inside the program, which shows it on F1."""
