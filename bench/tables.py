"""Measurements as Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from measurements import Measurement, Verification
from tools import TOOLS, Moonbuggy, Mutmut, NarrowedSabot, Sabot

PEERS = [name for name, tool in TOOLS.items() if not isinstance(tool, Sabot)]
RUN_COLUMNS = (
    *("subject", "tool", "mutants", "detected", "wall time", "peak memory", "mutants/s"),
    *("sabot's ratio", "notes"),
)
SUMMARY_COLUMNS = ("sabot against", "geometric mean", "worst", "subjects", "slow suite")
SMALLEST_VERIFIED_SAMPLE = 30


@dataclass(frozen=True)
class Contest:
    """The runs of all tools on one subject."""

    subject: str
    runs: dict[str, Measurement]

    @property
    def slow_suite(self) -> bool:
        return any(run.slow_suite for run in self.runs.values())

    @property
    def sabot(self) -> Measurement | None:
        run = self.runs.get(Sabot.name)
        return run if run and not self.objection(run) else None

    def rival_of(self, peer: str) -> Measurement | None:
        """The run of sabot that a peer's is held against."""
        run = self.runs.get(NarrowedSabot.name) if peer == Moonbuggy.name else None
        return run if run and not self.objection(run) else self.sabot

    def objection(self, run: Measurement) -> str | None:
        """Say why a run's figure cannot be used."""
        if run.failure:
            return run.failure
        if run.void:
            return "**void**: it disagrees with the reference"
        if 2 * run.false_survivors > run.survivors_retried:
            return "cannot run: the tests never saw most of its survivors"
        # Operators differ, but not by this much: the tests missed most of this tool's mutants.
        usual = median(_detected(each) for each in self.runs.values() if not each.failure)
        if _detected(run) < usual / 2:
            return f"cannot run: the tests miss most of its mutants; the median detects {usual:.0%}"
        return None

    def ratio(self, peer: str) -> float | None:
        sabot, run = self.rival_of(peer), self.runs.get(peer)
        if not sabot or not run or self.objection(run) or not run.comparable(sabot):
            return None
        return sabot.rate / run.rate

    def ratio_to_fastest(self, peers: Sequence[str]) -> float | None:
        return min((ratio for peer in peers if (ratio := self.ratio(peer))), default=None)


def render(results: Sequence[Measurement]) -> str:
    if not results:
        return "Nothing has been measured yet."
    contests = [
        Contest(subject, {run.tool: run for run in results if run.subject == subject})
        for subject in dict.fromkeys(run.subject for run in results)
    ]
    rows = [_run_row(contest, run) for contest in contests for run in contest.runs.values()]
    workers = " or ".join(map(str, sorted({run.workers for run in results})))
    parts = [f"Workers for each tool: {workers}.", table(RUN_COLUMNS, rows)]
    if any(contest.sabot for contest in contests):
        parts.append(_summary(contests))
    return "\n\n".join(parts)


def _run_row(contest: Contest, run: Measurement) -> list[str]:
    objection = contest.objection(run)
    if run.failure:
        return [run.subject, run.tool, *[""] * 6, run.failure]
    ratio = contest.ratio(run.tool) if run.tool in PEERS else None
    return [
        run.subject,
        run.tool,
        str(run.counts.decided),
        f"{_detected(run):.0%}",
        f"{run.seconds:.1f} s",
        f"{run.peak_bytes / 2**20:.0f} MB" if run.peak_bytes else "",
        f"~~{run.rate:.1f}~~" if objection else f"{run.rate:.1f}",
        times(ratio),
        "; ".join(filter(None, [objection, *_notes(run, contest.rival_of(run.tool))])),
    ]


def _notes(run: Measurement, sabot: Measurement | None) -> Iterable[str]:
    if run.counts.errors:
        yield f"{run.counts.errors} more got no verdict"
    if run.survivors_retried:
        yield f"{run.false_survivors} of {run.survivors_retried} survivors die when made on disk"
    if run.tool not in PEERS:
        yield verdict(run.verification)
    elif sabot is None:
        return
    elif not run.comparable(sabot):
        yield "measured with other files, tests or workers than sabot"
    elif run.counts.decided > 2 * sabot.counts.decided:
        yield "**over twice sabot's mutants**"
    elif sabot.counts.decided > 2 * run.counts.decided:
        yield "**under half of sabot's mutants**"


def verdict(check: Verification | None) -> str:
    if check is None:
        return "not verified"
    if check.failure:
        return f"**verify failed**: {check.failure}"
    too_few = " (too few)" if check.checked < SMALLEST_VERIFIED_SAMPLE else ""
    return (
        f"verify: {check.checked} checked{too_few}, {check.disagreements} disagree, "
        f"{check.cut_short} cut short, {check.unsteady} unsteady"
    )


def _summary(contests: Sequence[Contest]) -> str:
    others = [peer for peer in PEERS if peer != Mutmut.name]
    groups = {peer: [peer] for peer in PEERS} | {f"the fastest of {', '.join(others)}": others}
    rows = [_summary_row(label, peers, contests) for label, peers in groups.items()]
    return table(SUMMARY_COLUMNS, rows)


def _summary_row(label: str, peers: Sequence[str], contests: Sequence[Contest]) -> list[str]:
    fast = {each.subject: each.ratio_to_fastest(peers) for each in contests if not each.slow_suite}
    slow = [each.ratio_to_fastest(peers) for each in contests if each.slow_suite]
    ratios = {subject: ratio for subject, ratio in fast.items() if ratio}
    mean = worst = ""
    if ratios:
        mean = times(geometric_mean(ratios.values()))
        subject = min(ratios, key=ratios.__getitem__)
        worst = f"{times(ratios[subject])} ({subject})"
    return [label, mean, worst, f"{len(ratios)} of {len(fast)}", ", ".join(map(times, slow))]


def _detected(run: Measurement) -> float:
    return 1 - run.counts.survived / run.counts.decided


def times(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio:.{1 if ratio >= 10 else 2}f}x"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines
    )
