"""The report document, and its writers. Qt is imported only to draw and to ask the locale."""
