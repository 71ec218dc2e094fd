"""The column that says which rows were for training and which for testing."""

from typing import NamedTuple

from regworkbench.tables.table import Table
from regworkbench.tables.values.vocabulary import Meaning, words_of

_TRAINING = Meaning(
    "train training trn fit fitting fitted calibration calib cal insample learn learning lern* apprentissage"
    " entraînement entrenamiento treino treinamento addestramento обуч* 訓練 训练 学習 학습"
)
_TEST = Meaning(
    "test testing tst teste holdout oos outofsample unseen external prueba тест* テスト 测试 테스트"
)
_VALIDATION = Meaning("valid* val vld dev eval evaluation verification oof валид* 検証 验证 검증")
_FILLER = Meaning("set data dataset sample samples split is in for flag period daten")
_NEITHER = Meaning("unused excluded ignore ignored gap purged embargo warmup future forecast none na")
_PLAIN_FLAG = Meaning("holdout oos outofsample insample")
_FLAG_WITH_FILLER = Meaning("train training test testing validation val calibration")
_YES, _NO = ("1", "1.0", "true", "yes", "y"), ("0", "0.0", "false", "no", "n")


class Split(NamedTuple):
    """The labels of each set, as the column has them."""

    training: tuple[str, ...]
    validation: tuple[str, ...]
    test: tuple[str, ...]

    @property
    def held_out(self) -> tuple[str, ...]:
        """Those of the test rows, or of the validation rows where there are none."""
        return self.test or self.validation


def split_column(table: Table) -> str | None:
    """The first column that plainly labels some rows as training and others as test or validation."""

    def find() -> str | None:
        return next(
            (name for name in table.names if _may_split(table, name) and _only_splits(table, name)), None
        )

    return table.cached("split", find)


def split_of(table: Table, name: str) -> Split | None:
    """None unless the column's labels, or its header over yes and no, tell the two sets."""
    labels = table.categories(name)[1]
    if len(labels) > 10:
        return None
    flagged = _set_named(name)
    sets = [_flagged_set(flagged, label) or _set_named(label) for label in labels]
    training, test, validation = (
        tuple(label for label, found in zip(labels, sets, strict=True) if found is wanted)
        for wanted in (_TRAINING, _TEST, _VALIDATION)
    )
    return Split(training, validation, test) if training and (test or validation) else None


def _may_split(table: Table, name: str) -> bool:
    """Judged by the header and a few cells, so that no other column is read in full."""
    first = [text.strip() for text in table.sample_texts(name)[:4]]
    flagged = _set_named(name) if _is_flag(name) else None
    return any(_flagged_set(flagged, text) or (text[:1].isalpha() and _set_named(text)) for text in first)


def _only_splits(table: Table, name: str) -> bool:
    """Whether the column has no other kind of label, as "bus" would be beside "train"."""
    if not (split := split_of(table, name)):
        return False
    others = set(table.categories(name)[1]).difference(*split)
    return all(not words_of(label) or _NEITHER.means("".join(words_of(label))) for label in others)


def _is_flag(header: str) -> bool:
    """Such as is_test. A yes under a bare "Test", "Training" or "is_valid" often means something else."""
    words = words_of(header)
    bare = "".join(word for word in words if not _FILLER.means(word))
    if _PLAIN_FLAG.means(bare) or _PLAIN_FLAG.means("".join(words)):
        return True
    return len(words) > 1 and _FLAG_WITH_FILLER.means(bare)


def _flagged_set(flagged: Meaning | None, label: str) -> Meaning | None:
    """The set of a yes or a no under a header such as is_test."""
    if flagged is None or label.lower() not in _YES + _NO:
        return None
    return flagged if label.lower() in _YES else _TEST if flagged is _TRAINING else _TRAINING


def _set_named(text: str) -> Meaning | None:
    words = words_of(text)
    for word in ("".join(words), "".join(word for word in words if not _FILLER.means(word))):
        for meaning in (_TRAINING, _TEST, _VALIDATION):
            if word and meaning.means(word):
                return meaning
    return None
