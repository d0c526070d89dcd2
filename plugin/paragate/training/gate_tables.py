"""A gate report as tables for the terminal."""

from collections.abc import Sequence
from dataclasses import astuple
from statistics import median_high

from rich.table import Table

from paragate.training.gate import GateReport
from paragate.training.gate_simulation import GOOD_SETS_FIRST, HONEST_SETS, Simulation
from paragate_workers.policy import Policy

_COLUMNS = ("Cheaters stopped", "Cheated sets held", "Honest workers ever held", "Clean sets held")


def gate_tables(report: GateReport) -> list[Table]:
    tables = [_patterns(report), _rules(report), _stopping(report)]
    return tables if report.simulation is None else [*tables, _simulation(report.simulation)]


def _rules(report: GateReport) -> Table:
    totals = zip(_COLUMNS, astuple(report.everyone), strict=True)
    columns = (f"{name}, of {total:,}" for name, total in totals)
    table = Table("Rule", *columns, "False alarms", title="The gate")
    honest = max(1, report.everyone.honest_workers_held)
    presets = {
        f"{preset} (default)" if preset == Policy().strictness else preset: tally
        for preset, tally in report.presets.items()
    }
    for rules in (presets, report.comparisons):
        for name, tally in rules.items():
            false_alarms = f"{tally.honest_workers_held / honest:.1%}"
            table.add_row(name, *map(str, astuple(tally)), false_alarms)
        table.add_section()
    return table


def _patterns(report: GateReport) -> Table:
    table = Table("Pattern", "Sets", "Labelled cheated", "Precision", title="Patterns")
    for kind, (found, cheated) in report.patterns.items():
        table.add_row(kind, str(found), str(cheated), f"{cheated / found:.0%}" if found else "")
    return table


def _stopping(report: GateReport) -> Table:
    table = Table("With", "The first held set", title="Sets needed to stop a cheater")
    for name, counts in report.sets_to_stop.items():
        table.add_row(name, _spread(counts))
    return table


def _simulation(simulation: Simulation) -> Table:
    table = Table("Worker", "Outcome", title=f"Simulated careers, {simulation.runs:,} runs")
    table.add_row(
        f"Honest for {HONEST_SETS} sets",
        f"ever held in {simulation.honest_runs_held / simulation.runs:.1%} of runs",
    )
    table.add_row(
        f"Turns bad after {GOOD_SETS_FIRST}: the first held bad set",
        _spread(simulation.turned_held_at),
    )
    table.add_row(
        "The same with no settle window", _spread(simulation.turned_held_at_without_settling)
    )
    return table


def _spread(counts: Sequence[int]) -> str:
    if not counts:
        return "none stopped"
    within = sum(count <= 5 for count in counts) / len(counts)
    return f"median {median_high(counts)}, within 5 in {within:.0%}"
