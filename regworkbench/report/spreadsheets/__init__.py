"""Rows and scorecards as bare cells, and the CSV files of them."""
