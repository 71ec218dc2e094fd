"""Labels such as "North total", "Average" and "Net income", and the rows that have them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from regworkbench.arrays import Integers, Rows
from regworkbench.tables import arrow
from regworkbench.tables.parallel import in_parallel
from regworkbench.tables.table import Table
from regworkbench.tables.values.vocabulary import (
    MAYBE_TOTAL,
    STATISTIC,
    STATISTIC_PART,
    TOTAL,
    TOTAL_QUALIFIER,
    Meaning,
    words_of,
)

_NET = Meaning(
    "net netto neto nette profit loss surplus deficit déficit balance saldo solde margin marge margen"
    " earnings ebit ebitda result résultat resultado resultaat risultato resultat difference differenz"
    " remaining gewinn verlust überschuss jahresüberschuss fehlbetrag rohertrag rohgewinn betriebsergebnis"
    " jahresergebnis bénéfice excédent beneficio utilidad superávit lucro utile winst brutowinst nettowinst"
    " zysk wynik прибыль сальдо 利益 損益 収支 利润 이익"
)
_NET_QUALIFIER = Meaning(
    "gross operating income revenue sales cash flow before after tax taxes interest and or for the year"
    " period closing ending contribution brut brute bruto bruta lordo brutto vor nach steuern чистая валовая"
)
_STARS = r"^ *\*+ *$"
"""How ERP lists mark their totals."""
_ANY_WORD = "|".join([TOTAL.rough_pattern, MAYBE_TOTAL.rough_pattern, _NET.rough_pattern, r"i alt|\*"])
_WHOLE_WORD = rf"(?:^|[^a-zA-Z])(?:{_ANY_WORD})(?:$|[^a-zA-Z])|[a-zA-Z][\p{{Han}}\p{{Hangul}}]"
_FILLER = rf"(?:[^a-zA-Z]|{TOTAL_QUALIFIER.rough_pattern})*"
_AT_AN_END = rf"^{_FILLER}\S*(?:{_ANY_WORD}|{_NET_QUALIFIER.rough_pattern})|(?:{_ANY_WORD})\S*{_FILLER}$"
"""Spares Python the millions of remarks that have "all" or "total" somewhere in the middle."""
_MANY_TEXTS = 100


@dataclass(frozen=True, eq=False)
class Label:
    """One text in one column, with every row that has it."""

    column: str
    text: str
    rows: Rows


@lru_cache(maxsize=1 << 12)
def _label_words(text: str) -> tuple[str, ...]:
    """A label's words, without those such as "grand". TotalEnergies and the Danish "i alt" are one each."""
    found = words_of(re.sub(r"\bi alt\b", "ialt", text.lower()))
    return tuple(word for word in found if not TOTAL_QUALIFIER.means(word))


def says_only(meaning: Meaning, text: str) -> bool:
    """Whether the text has this meaning and no other word, as "Grand total" but not "Total Wine"."""
    found = _label_words(text)
    return bool(found) and all(map(meaning.is_exactly, found))


def says_total(text: str) -> bool:
    """Whether the text starts or ends like a total's label: "North total", "All regions", "Average"."""
    found = _label_words(text)
    ends = found[:1] + found[-1:]
    return any(TOTAL.means(word) or MAYBE_TOTAL.means(word) for word in ends) or bool(re.match(_STARS, text))


def says_net(text: str) -> bool:
    """Whether the text names a budget's net row, as "Gross profit" but not "Fishing net"."""
    found = _label_words(text)
    return any(map(_NET.means, found)) and all(
        _NET.means(word) or _NET_QUALIFIER.means(word) for word in found
    )


def says_statistic(text: str) -> bool:
    """Whether the text is the name of a statistic, such as "Max" or "Std Dev"."""
    return says_only(STATISTIC, text) and not says_only(STATISTIC_PART, text)


def find_labels(table: Table, names: Iterable[str]) -> list[Label]:
    """Every label, in these columns, that says total or net.

    A text that fills most of its column is a category, and no label.
    """
    pieces = (
        (name, rows.start, cells)
        for name in names
        if table.columns[name].is_text
        for rows, cells in arrow.pieces(table.columns[name].values)
    )
    parts: dict[tuple[str, str], list[Rows]] = {}
    for found in in_parallel(_labels_in, pieces):
        for part in found:
            parts.setdefault((part.column, part.text), []).append(part.rows)
    labels = (Label(*key, np.sort(np.concatenate(rows))) for key, rows in parts.items())
    return [label for label in labels if len(label.rows) <= max(1, table.row_count / 2)]


def columns_with_labels(columns: Sequence[arrow.Array]) -> set[int]:
    """The positions of those columns of chunked text in which `find_labels` would find any."""
    parts = [*map(arrow.whole, columns)]
    return {at for at in _may_have_labels(parts) if _label_texts(parts[at])[1]}


def _may_have_labels(parts: Sequence[arrow.Array]) -> list[int]:
    """The positions of the parts that have a label's word anywhere in their bytes.

    One search through all of a part's bytes is many times quicker than a search in each cell.
    """
    texts = (arrow.to_bytes(cells)[1] for cells in parts)
    worded = {
        at: data.tobytes()
        for at, data in enumerate(texts)
        if data.max(initial=0) >= ord("A") or (data == ord("*")).any()
    }
    return [*compress(worded, arrow.matches(arrow.strings([*worded.values()]), _ANY_WORD))] if worded else []


def _labels_in(piece: tuple[str, int, arrow.Array]) -> list[Label]:
    """The labels in part of a column, given the column's name, the first row and the cells."""
    name, start, cells = piece
    if not _may_have_labels([cells]):
        return []
    codes, texts = _label_texts(cells)
    is_label = np.zeros(len(cells), bool)
    is_label[list(texts)] = True
    rows = np.flatnonzero(is_label[codes])
    return [Label(name, texts[code], start + rows[own]) for code, own in arrow.rows_by_code(codes[rows])]


def _label_texts(cells: arrow.Array) -> tuple[Integers, dict[int, str]]:
    """A code for each cell, and by code the texts that are labels."""
    codes, texts = arrow.encoded(cells)
    possible = np.flatnonzero(arrow.matches(texts, _WHOLE_WORD))
    if len(possible) > _MANY_TEXTS:
        possible = possible[arrow.matches(texts.take(arrow.from_numpy(possible)), _AT_AN_END)]
    pairs = zip(possible.tolist(), texts.take(arrow.from_numpy(possible)).to_pylist(), strict=True)
    return codes, {code: text.strip() for code, text in pairs if says_total(text) or says_net(text)}
