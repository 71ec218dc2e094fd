"""From a table and the user's choices to the numbers. No Qt."""
