"""`regworkbench report`: the window's numbers and reports, without the window."""

from argparse import Namespace
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from regworkbench.analysis.defaults import with_best_shown
from regworkbench.analysis.results import Results, evaluate
from regworkbench.cli.choosing import chosen_analysis
from regworkbench.cli.lens import needs_structure, with_lens
from regworkbench.cli.reading import read_work
from regworkbench.errors import UserError
from regworkbench.progress import no_progress
from regworkbench.project import SUFFIX
from regworkbench.project.work import SECTIONS, ReportDetails, Work
from regworkbench.tables import Ambiguous, Source, Table

if TYPE_CHECKING:
    from regworkbench.insights.digest import Digest

_HOW_TO_SETTLE = {
    "decimal": "--decimal point or --decimal comma",
    "day_first": "--day-first or --month-first",
}
_SUFFIXES = (".pdf", ".xlsx", ".csv", SUFFIX)


def run_report(request: Namespace) -> str:
    """Write the files asked for, and return what to print."""
    _check_outputs(request)
    try:
        return _report(request)
    except Ambiguous as error:
        raise UserError(f"{error} Say which with {_HOW_TO_SETTLE[error.option]}.") from error


def _report(request: Namespace) -> str:
    writes_files = bool(request.output or request.rows_output)
    is_full = writes_files or request.findings
    work = read_work(request, is_full or needs_structure(request), writes_files)
    if writes_files:
        _check_targets(request, work.table)
    names_rows = bool(work.table.steps and (request.exclude or request.correct))
    analysis = chosen_analysis(request, work, with_extras=is_full or names_rows or needs_structure(request))
    results = evaluate(work.table, with_lens(request, work.table, analysis))
    results = (results if work.analysis else with_best_shown(results)).scored()
    if request.group and not results.analysis.grouping:
        raise UserError(
            f"A total has rows with different values of “{request.group}”. "
            "To group the totals by it, name it with --add-up-by too."
        )
    if writes_files or not request.json:
        from regworkbench.report.locale import adopt_number_style

        adopt_number_style()
    found = None
    if request.findings:
        from regworkbench.insights.digest import digest

        found = digest(results, no_progress)
    if writes_files:
        _write_files(request, results, _details(request, work.details), found)
    if request.json:
        from regworkbench.report.as_json import json_report

        return json_report(results, found, with_groups=bool(request.group))
    from regworkbench.report.plain import terminal_report

    return terminal_report(results, found, with_groups=bool(request.group))


def _details(request: Namespace, saved: ReportDetails) -> ReportDetails:
    """The project's choices for its reports, with the options applied."""
    given = {
        name: value for name in (*saved.texts, "one_page") if (value := getattr(request, name)) is not None
    }
    if request.sections is not None:
        names = {name.strip().lower() for name in request.sections.split(",")} - {""}
        if unknown := names - {"all", *SECTIONS}:
            raise UserError(
                f"There is no section “{min(unknown)}”. Choose from {', '.join(SECTIONS)}, or all."
            )
        given["left_out"] = frozenset(() if "all" in names else set(SECTIONS) - names)
    if request.logo is not None:
        from regworkbench.report.logo import read_logo

        given["logo"] = b"" if request.logo == "none" else read_logo(Path(request.logo))
    return replace(saved, **given)


def _check_outputs(request: Namespace) -> None:
    paths: list[Path] = request.output or []
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES:
            raise UserError(f"“{path.name}” must end in {', '.join(_SUFFIXES)}, which chooses its format.")
    if request.rows_output and request.rows_output.suffix.lower() != ".csv":
        raise UserError(f"“{request.rows_output.name}” must end in .csv.")


def _check_targets(request: Namespace, table: Table) -> None:
    """Before anything is written, so that a refusal leaves every file as it was."""
    from regworkbench.saving import check_target, is_same_file

    paths: list[Path] = [*(request.output or []), *filter(None, [request.rows_output])]
    for first, second in combinations(paths, 2):
        if is_same_file(first, second):
            raise UserError(f"The outputs “{first}” and “{second}” name the same file.")
    joined = (path for path, _ in request.join or ())
    inputs = [
        Source(path.name, str(path)) for path in (request.file, *joined, *(request.append or ())) if path
    ]
    for path in paths:
        if request.file.suffix.lower() != SUFFIX:
            check_target(path, [*inputs, *table.sources])
        else:  # a project may be saved over itself, with the options applied
            check_target(path, table.sources, None if path.suffix.lower() == SUFFIX else request.file)


def _write_files(
    request: Namespace, results: Results, details: ReportDetails, found: "Digest | None"
) -> None:
    from regworkbench.project.archive import save_project
    from regworkbench.report.document import Report
    from regworkbench.report.export import EXCEL, METRICS_CSV, PDF, ROWS_CSV, export

    report = Report(results, details, found)
    formats = {kind.suffix: kind for kind in (PDF, EXCEL, METRICS_CSV)}
    for path in request.output or []:
        if path.suffix.lower() == SUFFIX:
            save_project(Work(results.source.table, results.source.analysis, details), path)
        else:
            export(report, path, formats[path.suffix.lower()])
    if request.rows_output:
        export(report, request.rows_output, ROWS_CSV)
