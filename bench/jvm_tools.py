#!/usr/bin/env python3
"""Time sabot beside PIT on Maven projects, and print the result as Markdown.

A subject is a folder or the name of a stock subject, and may go on with `:` and a pattern for the
files to mutate. Each tool gets a copy without `target`, so its time includes one build. Needs
Linux, Maven, and Maven's registry.
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean
from xml.etree import ElementTree

import duels
import maven_subjects
import tables
from measurements import Counts
from tools import Job, NarrowedSabot, Sabot, Tool

COLUMNS = ("subject", "sabot", "PIT", "ratio", "in tests", "notes")

PLUGIN = """<plugin>
  <groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.30.2</version>
  <dependencies><dependency>
    <groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId>
    <version>1.2.3</version>
  </dependency></dependencies>
</plugin>"""
# The checks that sabot turns off too.
MAVEN = ("mvn", "-q", "-B", "-Drat.skip", "-Djacoco.skip", "-Dcheckstyle.skip")
GOAL = "org.pitest:pitest-maven:mutationCoverage"


class SabotLikePit(NarrowedSabot):
    """With only the kinds of operator that PIT has by default."""

    OPERATORS = (
        *("comparison-boundary", "comparison-negation", "condition", "increment"),
        *("arithmetic-operator", "bitwise-operator", "unary-operator", "compound-assignment"),
        *("call-removal", "return-value"),
    )


class Pit(Tool):
    name = "pit"

    def configure(self, job: Job) -> None:
        pom = job.project / "pom.xml"
        profile = f"<profile><id>pit</id><build><plugins>{PLUGIN}</plugins></build></profile>"
        text = pom.read_text()
        if "<profiles>" not in text:
            text = text.replace("</project>", "<profiles></profiles></project>")
        pom.write_text(text.replace("<profiles>", f"<profiles>{profile}"))
        # Downloads are not timed.
        subprocess.run([*MAVEN, "-Ppit", GOAL, "-DskipPitest"], cwd=job.project, stdout=sys.stderr)

    def commands(self, job: Job) -> list[list[str]]:
        types = (re.sub(r".*/java/|\.java$", "", file).replace("/", ".") for file in job.files)
        settings = {
            "targetClasses": ",".join(f"{name},{name}$*" for name in types),
            "targetTests": "*",
            "threads": job.workers,
            "outputFormats": "XML",
            "reportsDirectory": job.output,
        }
        words = [f"-D{key}={value}" for key, value in settings.items()]
        return [[*MAVEN, "-Ppit", "test-compile", GOAL, *words]]

    def counts(self, job: Job) -> Counts:
        mutants = ElementTree.parse(job.output / "mutations.xml").getroot()
        of = Counter(each.get("status") for each in mutants)
        cut = of["TIMED_OUT"] + of["MEMORY_ERROR"]
        return Counts(of["KILLED"], cut, of["SURVIVED"], of["RUN_ERROR"])


def find_folder(name: str, work: Path) -> Path:
    if name not in maven_subjects.STOCK:
        return Path(name)
    folder = maven_subjects.assemble(name, work / "subjects" / name)
    subprocess.run([*MAVEN, "test"], cwd=folder, capture_output=True, check=True)
    return folder


def main() -> None:
    parser = duels.new_parser(__doc__, Pit.name)
    parser.add_argument(
        "subjects", nargs="*", default=list(maven_subjects.STOCK), metavar="SUBJECT[:PATTERN]"
    )
    parser.add_argument(
        "--all-operators", action="store_true", help="sabot's, and not only the kinds that PIT has"
    )
    options = parser.parse_args()
    pairs: list[duels.Duel] = []
    for subject in options.subjects:
        name, _, pattern = subject.partition(":")
        folder = find_folder(name, options.work)
        files = duels.files_to_mutate(options.sabot, folder)
        files = [file for file in files if re.search(pattern, file)]
        pairs.append(
            duels.Duel(folder, files, Sabot() if options.all_operators else SabotLikePit(), Pit())
        )
    results = duels.fight(pairs, options)
    rows = [[duel.folder.name, *cells] for duel, (_, cells) in zip(pairs, results, strict=True)]
    ratios = [ratio for ratio, _ in results if ratio]
    mean = tables.times(geometric_mean(ratios) if ratios else None)
    print(tables.table(COLUMNS, [*rows, ["geometric mean", "", "", mean, "", f"of {len(ratios)}"]]))


if __name__ == "__main__":
    main()
