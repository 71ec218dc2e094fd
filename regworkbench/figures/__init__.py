"""From results to descriptions of figures, which the screen and the PDF both draw. No Qt."""
