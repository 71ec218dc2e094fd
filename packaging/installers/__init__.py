"""Build the downloads, and check them. docs/installing.md has the commands."""
