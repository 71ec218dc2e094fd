"""The report on pages, for a PDF, a printer or a preview."""

from regworkbench.report.pages.printing import PagePicture, page_picture, print_report, write_pdf

__all__ = ["PagePicture", "page_picture", "print_report", "write_pdf"]
