"""The report as a workbook: numbers as numbers, and text always as text."""
