"""What one run of one tool on one subject gave, and how that is stored."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

# Good tests may well kill all of fewer mutants.
FEWEST_FOR_A_SURVIVOR = 30


@dataclass(frozen=True)
class Counts:
    killed: int = 0
    timeout: int = 0
    survived: int = 0
    errors: int = 0

    @property
    def decided(self) -> int:
        """The mutants that a test reached and that built."""
        return self.killed + self.timeout + self.survived

    def flaw(self) -> str | None:
        """Say why these cannot be the counts of a run that worked."""
        if self.errors > self.decided:
            return f"{self.errors} of {self.errors + self.decided} mutants got no verdict"
        if self.decided == 0:
            return "no test reached any mutant"
        if self.killed == 0:
            return f"none of {self.decided} mutants was killed, so the tests do not see them"
        if self.survived == 0 and self.decided >= FEWEST_FOR_A_SURVIVOR:
            return f"none of {self.decided} mutants survived, so the tests fail regardless"
        return None


@dataclass(frozen=True)
class Verification:
    checked: int = 0
    disagreements: int = 0
    cut_short: int = 0
    unsteady: int = 0
    failure: str | None = None


@dataclass
class Measurement:
    subject: str
    tool: str
    workers: int
    slow_suite: bool
    tests: str
    files: list[str] = field(default_factory=list)
    seconds: float = 0.0
    peak_bytes: int = 0
    testing_share: float = 0.0  # of all workers' time, in tests and compilers
    counts: Counts = field(default_factory=Counts)
    survivors_retried: int = 0
    false_survivors: int = 0
    failure: str | None = None
    verification: Verification | None = None

    @property
    def void(self) -> bool:
        return self.verification is not None and self.verification.disagreements > 0

    @property
    def rate(self) -> float:
        return self.counts.decided / self.seconds

    def comparable(self, other: Measurement) -> bool:
        return (self.files, self.tests, self.workers) == (other.files, other.tests, other.workers)


def save(measurement: Measurement, folder: Path) -> None:
    file = folder / measurement.subject / f"{measurement.tool}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(asdict(measurement), indent=2) + "\n")


def load(folder: Path, subject: str, tool: str) -> Measurement | None:
    file = folder / subject / f"{tool}.json"
    if not file.exists():
        return None
    fields = json.loads(file.read_text())
    fields["counts"] = Counts(**fields["counts"])
    if fields["verification"] is not None:
        fields["verification"] = Verification(**fields["verification"])
    return Measurement(**fields)
