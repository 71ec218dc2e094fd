"""The quick test of a block's quotation marks agrees with the grammar of CSV."""

import random
import re

from regworkbench.tables.read.text.quoting import _quotes_pair_up

CELL = rb'(?:"(?:[^"]|"")*"|[^",\r\n]*)'
STRICT = re.compile(rb"%b(?:[,\r\n]%b)*" % (CELL, CELL))
CELLS = [b"12", b"", b'"a"', b'""', b'"a,b"', b'"up\nstairs"', b'"the ""old"" mill"', b'"%b"' % (b"x" * 70)]
SLIPS = [b'12" pipe', b' "a"', b'"a" ', b'"open', b'"a"b', b'"']


def test_quotes_pair_up_exactly_in_strict_csv():
    chance, verdicts = random.Random(0), []
    for _ in range(3000):
        cells = chance.choices(CELLS, k=chance.randint(1, 30)) + chance.choices(SLIPS, k=chance.randint(0, 2))
        chance.shuffle(cells)
        data = b"".join(cell + chance.choice([b",", b"\n", b"\r\n"]) for cell in cells)
        data = data[: chance.choice([None, -1, 64, 128])]
        verdicts.append(_quotes_pair_up(data, b","))
        assert verdicts[-1] == bool(STRICT.fullmatch(data)), data
    assert 500 < sum(verdicts) < 2500
