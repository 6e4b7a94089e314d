"""Benchmark results, their targets, and the table that shows them."""

from dataclasses import dataclass

from tabulate import tabulate


@dataclass(frozen=True)
class BenchmarkResult:
    name: str
    value: float
    at_most: float | None = None
    at_least: float | None = None
    baseline: float | None = None
    baseline_name: str = "baseline"
    at_most_of_baseline: float | None = None
    at_least_of_baseline: float | None = None

    @property
    def targets(self):
        """Whether each target is met, by its description. NaN meets no target."""
        targets = {}
        if self.at_most is not None:
            targets[f"≤ {self.at_most:g}"] = self.value <= self.at_most
        if self.at_least is not None:
            targets[f"≥ {self.at_least:g}"] = self.value >= self.at_least
        if self.at_most_of_baseline is not None:
            targets[f"≤ {self.at_most_of_baseline:g} × {self.baseline_name}"] = (
                self.value <= self.at_most_of_baseline * self.baseline
            )
        if self.at_least_of_baseline is not None:
            targets[f"≥ {self.at_least_of_baseline:g} × {self.baseline_name}"] = (
                self.value >= self.at_least_of_baseline * self.baseline
            )
        return targets

    @property
    def meets_targets(self):
        return all(self.targets.values())


def format_table(results_by_scenario):
    """Return a Markdown table of the lists of results in `results_by_scenario`."""
    rows = []
    for scenario, results in results_by_scenario.items():
        for result in results:
            reference = ratio = ""
            if result.baseline is not None:
                reference = f"{result.baseline:.3g} ({result.baseline_name})"
                ratio = f"{result.value / result.baseline:.2f}"
            verdict = ("met" if result.meets_targets else "MISSED") if result.targets else ""
            targets = " and ".join(result.targets)
            rows.append([f"`{scenario}`", result.name, f"{result.value:.4g}", reference, ratio, targets, verdict])
    headers = ["`ONLY=`", "Metric", "egocast", "Reference", "Ratio", "Target", "Result"]
    return tabulate(rows, headers, tablefmt="pipe", disable_numparse=True)
