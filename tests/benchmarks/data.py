"""Seeded input files, kept in the temporary folder between runs."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import xlsxwriter

FOLDER = Path(tempfile.gettempdir()) / "regworkbench-benchmarks"
MILLION = 1_000_000
_REGIONS = pa.array(["North", "South", "East", "West", "Côte"])


def columns(rows, shape="plain", first=0, total=None):
    random = np.random.default_rng([rows, first])
    predicted = random.gamma(6, 400, rows)
    errors = random.standard_t(1.2 if shape == "heavy tails" else 6, rows) * 120
    if shape == "mostly identical":
        usual = random.random(rows) < 0.95
        predicted[usual], errors[usual] = 1000, 0
    if shape == "sorted":
        predicted.sort()
    ids = np.arange(first, first + rows)
    table = {
        "id": ids,
        "date": np.datetime64("2021-01-01") + ids * 1500 // (total or rows),
        "region": _REGIONS.take(random.integers(0, len(_REGIONS), rows)),
        "actual": (predicted + errors).round(2),
        "predicted": predicted.round(2),
        "store": random.integers(0, 10_000, rows),
    }
    if shape == "25 models":
        table |= {f"forecast {n}": (predicted + random.normal(0, 9 * n, rows)).round(2) for n in range(2, 26)}
    if shape == "2,000 columns":
        table |= {f"x{n}": random.normal(size=rows).round(3) for n in range(1994)}
    if shape == "an export":  # quoted text, an ID for each row, dates in no order, blanks and zeros
        table["id"] = pc.binary_join_element_wise("ORD-", pa.array(ids).cast(pa.string()), "")
        table["date"] = np.datetime64("2021-01-01") + random.integers(0, 1500, rows)
        sold = np.where(random.random(rows) < 0.1, 0, table["actual"])
        table["actual"] = pa.array(sold, mask=random.random(rows) < 0.01)
    for name in ("actual", "predicted"):
        text = pa.array(table[name]).cast(pa.string())
        if shape == "decimal commas":
            table[name] = pc.replace_substring(text, ".", ",")
        elif shape == "currency":
            table[name] = pc.binary_join_element_wise(
                "$", pc.replace_substring_regex(text, r"(\d)(\d{3}(\.|$))", r"\1,\2"), ""
            )
    return table


def csv_file(rows, shape="plain"):
    path = FOLDER / f"{shape} {rows}.csv"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        quoting = "needed" if shape in ("currency", "an export") else "none"
        with (draft := path.with_suffix(".draft")).open("wb") as file:
            for first in range(0, rows, MILLION):
                piece, sink = (
                    pa.table(columns(min(MILLION, rows - first), shape, first, rows)),
                    pa.BufferOutputStream(),
                )
                delimiter = ";" if shape == "decimal commas" else ","
                options = pa.csv.WriteOptions(
                    include_header=not first, delimiter=delimiter, quoting_style=quoting
                )
                pa.csv.write_csv(piece, sink, options)
                content = sink.getvalue().to_pybytes()
                file.write(content.decode().encode("cp1252") if shape == "Windows-1252" else content)
        draft.rename(path)
    return path


def workbook(rows):
    path = FOLDER / f"{rows}.xlsx"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        table = pa.table(columns(rows)).to_pydict()
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet()
            for place, (name, values) in enumerate(table.items()):
                sheet.write_column(0, place, [name, *values])
    return path
