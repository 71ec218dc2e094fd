"""From the options of `report` to what is measured, and at which level."""

from argparse import Namespace
from dataclasses import replace

from regworkbench.analysis.choices import Analysis
from regworkbench.analysis.grouping import Grouping
from regworkbench.analysis.lens import parse_target
from regworkbench.analysis.metrics import metric_named
from regworkbench.errors import UserError
from regworkbench.tables import Table


def with_lens(request: Namespace, table: Table, analysis: Analysis) -> Analysis:
    """The analysis with the metrics, scale, groups and totals that the options ask for."""
    lens = analysis.lens
    pinned = [metric_named(key).key for key in request.metric or ()]
    analysis = analysis.with_lens(
        pinned=tuple(dict.fromkeys([*lens.pinned, *pinned])),
        judge_by=request.judge_by or lens.judge_by,
        in_percent=request.errors == "percent" if request.errors else lens.in_percent,
    )
    if request.target is not None:
        analysis = analysis.with_lens(target=_target(request.target, analysis))
    if request.group:
        analysis = analysis.grouped_by(Grouping.parse(table, request.group))
    if request.add_up_by:
        keys = dict.fromkeys(Grouping.parse(table, text) for text in request.add_up_by)
        analysis = replace(analysis, add_up_by=tuple(keys))
    return analysis


def needs_structure(request: Namespace) -> bool:
    """Whether a figure that is asked for depends on which columns are the item, the date and the horizon."""
    keys = [key.strip().lower() for key in (*(request.metric or ()), request.judge_by or "")]
    return bool(request.add_up_by or request.target) or "mase" in keys


def _target(text: str, analysis: Analysis) -> float:
    if not analysis.lens.judge_by:
        raise UserError("--target needs --judge-by, which says what it is a target for.")
    if (target := parse_target(text)) is not None:
        return target
    raise UserError(f"--target takes a size such as 20 or 20%, and “{text}” is not one.")
