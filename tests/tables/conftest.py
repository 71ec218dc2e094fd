import openpyxl
import pytest

from regworkbench.tables import ReadOptions, read_table
from regworkbench.tables.read.text import grid as delimited
from regworkbench.tables.read.text import stream as text_stream


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def read(write):
    """Reads text as a file, under these `ReadOptions`."""
    return lambda content, **options: read_table(write(content), ReadOptions(**options))


@pytest.fixture
def workbook(tmp_path):
    """Writes a workbook from rows by sheet name."""

    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a small file span many blocks."""
    monkeypatch.setattr(text_stream, "CHUNK_BYTES", 1500)
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 1500)
    monkeypatch.setattr(delimited, "_CHUNK_BYTES_A_COLUMN", 1)


@pytest.fixture
def everything():
    """All that a table shows, in a form that can be compared."""

    def column(table, name):
        rows = range(table.row_count)
        values = table.numbers(name).tobytes(), table.dates(name).tobytes()
        return (
            table.kind(name),
            table.unit(name),
            table.texts(name, rows),
            values,
            table.why_unusable(name, rows),
            table.addresses(name, rows),
        )

    def everything(table):
        rows = range(table.row_count)
        return {
            "columns": {name: column(table, name) for name in table.names},
            "names": table.names,
            "numbers": table.row_numbers(rows).tolist(),
            "marked": {mark: rows.tolist() for mark, rows in table.marked.items()},
            "malformed": {row: table.row_text(row) for row in table.malformed_rows.tolist()},
            "other": (table.notes, table.guesses, table.options, table.asked, table.steps),
        }

    return everything
