"""The JSON half of a project. docs/project-format.md describes it; a change here is a new version there."""

import math
from datetime import date
from typing import Annotated

import msgspec
import numpy as np

from regworkbench import __version__
from regworkbench.analysis.choices import (
    MOST_PREDICTORS,
    Analysis,
    Model,
    Override,
    Tolerance,
)
from regworkbench.analysis.corrections import Correction
from regworkbench.analysis.exclusions import NO_ROWS, Exclusions
from regworkbench.analysis.filters import Condition, DateRange, Latest, NumberRange, Span, Values
from regworkbench.analysis.grouping import DatePart, Grouping
from regworkbench.analysis.lens import Lens
from regworkbench.analysis.metrics import METRICS
from regworkbench.errors import UserError
from regworkbench.project import version_1
from regworkbench.project.work import MOST_LOGO_BYTES, ReportDetails, Work
from regworkbench.tables import Step, Structure, Table
from regworkbench.tables.steps.kinds import STEPS
from regworkbench.tables.storage import TableDescription

VERSION = 2


class _Values(msgspec.Struct, tag="values"):
    column: str
    values: tuple[str, ...]


class _NumberRange(msgspec.Struct, tag="numbers"):
    column: str
    low: float | None
    high: float | None


class _DateRange(msgspec.Struct, tag="dates"):
    column: str
    first: date | None
    last: date | None


class _Latest(msgspec.Struct, tag="latest"):
    column: str
    span: Span
    actual: str


_STORED_AS = {Values: _Values, NumberRange: _NumberRange, DateRange: _DateRange, Latest: _Latest}
_LOADED_AS = {stored: kind for kind, stored in _STORED_AS.items()}


class _Excluded(msgspec.Struct):
    reason: str
    rows: list[Annotated[int, msgspec.Meta(ge=0, lt=2**31)]]


class _Choices(msgspec.Struct):
    actual: str
    models: Annotated[tuple[Model, ...], msgspec.Meta(min_length=1)]
    shown: int
    unit: str
    structure: Structure
    group_column: str | None
    group_part: DatePart | None
    add_up_by: tuple[Grouping, ...]
    lens: Lens
    weight_column: str | None
    tolerance: Tolerance | None
    filters: tuple[_Values | _NumberRange | _DateRange | _Latest, ...]
    overrides: frozenset[Override]
    passed_over: tuple[tuple[str, str], ...]
    missing_codes: tuple[float, ...]
    corrections: tuple[Correction, ...]
    exclusions: list[msgspec.Raw]
    """Each an `_Excluded`, encoded on its own so that a million rows never hold up the window."""


class _Header(msgspec.Struct):
    version: int


class Manifest(_Header):
    written_by: str
    table: TableDescription
    analysis: _Choices | None
    report: ReportDetails


def encode(work: Work, table: TableDescription) -> bytes:
    choices = None
    if analysis := work.analysis:
        filters = tuple(_STORED_AS[type(each)](**vars(each)) for each in analysis.filters)
        choices = _Choices(
            **{**vars(analysis), "filters": filters, "exclusions": _stored(analysis.exclusions)}
        )
    manifest = Manifest(VERSION, f"regworkbench {__version__}", table, choices, work.details)
    return msgspec.json.encode(manifest, order="deterministic")


def decode(content: bytes) -> Manifest:
    """Raises ValueError, as `work_from` does, where the content makes no sense."""
    version = msgspec.json.decode(content, type=_Header).version
    if version > VERSION:
        raise UserError(
            "This project was saved by a newer version of regworkbench. Update the program to open it."
        )
    if version == 1:
        try:
            content = msgspec.json.encode(version_1.upgraded_manifest(msgspec.json.decode(content)))
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"it lacks {error}") from error
    elif version != VERSION:
        raise ValueError(f"there is no format version {version}")
    manifest = msgspec.json.decode(content, type=Manifest, dec_hook=_step_from)
    if len(manifest.report.logo) > MOST_LOGO_BYTES:
        raise ValueError("its logo is too large")
    return manifest


def _step_from(_: type, stored: dict[str, object]) -> Step:
    if not isinstance(stored, dict) or (kind := STEPS.get(str(stored.get("type")))) is None:
        raise ValueError("it has a step of an unknown kind")
    return msgspec.convert(stored, kind, dec_hook=_step_from)


def work_from(manifest: Manifest, table: Table) -> Work:
    if (choices := manifest.analysis) is None:
        return Work(table, None, manifest.report)
    filters: list[Condition] = [
        _LOADED_AS[type(each)](*msgspec.structs.astuple(each)) for each in choices.filters
    ]
    exclusions = _loaded(choices.exclusions, table)
    analysis = Analysis(
        **{**msgspec.structs.asdict(choices), "filters": tuple(filters), "exclusions": exclusions}
    )
    _check(analysis, table)
    if manifest.version == 1:
        table, analysis = version_1.as_it_was_scored(table, analysis)
    return Work(table, analysis, manifest.report)


def _stored(exclusions: Exclusions) -> list[msgspec.Raw]:
    groups = []
    for batch in exclusions.batches:
        by_reason: dict[str, list[int]] = {}
        for row, reason in zip(batch.rows.tolist(), batch.reasons.tolist(), strict=True):
            by_reason.setdefault(reason, []).append(row)
        groups += [msgspec.Raw(msgspec.json.encode(_Excluded(*group))) for group in by_reason.items()]
    return groups


def _loaded(stored: list[msgspec.Raw], table: Table) -> Exclusions:
    groups = [msgspec.json.decode(each, type=_Excluded) for each in stored]
    rows = np.concatenate([NO_ROWS, *(np.array(group.rows, np.int64) for group in groups)])
    if rows.max(initial=-1) >= table.row_count:
        raise ValueError("it excludes a row that its table lacks")
    reasons = np.array([group.reason for group in groups], object)
    return Exclusions().adding(rows, reasons.repeat([len(group.rows) for group in groups]))


def _check(analysis: Analysis, table: Table) -> None:
    if not 0 <= analysis.shown < len(analysis.models):
        raise ValueError("the model that it shows is not among its models")
    columns = {*analysis.columns, *(each.column for each in analysis.corrections)}
    if not all(0 <= each.row < table.row_count for each in analysis.corrections):
        raise ValueError("it corrects a row that its table lacks")
    if unknown := columns - set(table.names):
        raise ValueError(f"its table lacks the column “{min(unknown)}”")
    if not all(0 <= (model.predictors or 0) <= MOST_PREDICTORS for model in analysis.models):
        raise ValueError("a predictor count is out of range")
    if not set(analysis.lens.pinned) <= {metric.key for metric in METRICS}:
        raise ValueError("it pins an unknown metric")
    if analysis.tolerance and not 0 <= analysis.tolerance.size < math.inf:
        raise ValueError("its tolerance is out of range")
