"""Projects put together from what their makers publish for Maven: a pom, sources and tests."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from zipfile import ZipFile

STOCK = {
    "commons-cli": "commons-cli:commons-cli:1.11.0",
    "commons-csv": "org.apache.commons:commons-csv:1.14.1",
    "commons-dbutils": "commons-dbutils:commons-dbutils:1.8.1",
}
COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
PACKAGING = r"META-INF/(?!services/).*|.*/"


def download(artifact: str, folder: Path) -> Path:
    command = ["mvn", "-q", "-B", COPY, f"-Dartifact={artifact}", f"-DoutputDirectory={folder}"]
    subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
    (file,) = folder.iterdir()
    return file


def unpack(path: Path, folder: Path) -> None:
    with ZipFile(path) as jar:
        for entry in jar.namelist():
            if not re.fullmatch(PACKAGING, entry):
                jar.extract(entry, folder / ("java" if entry.endswith(".java") else "resources"))


def assemble(name: str, project: Path) -> Path:
    if (project / "pom.xml").exists():
        return project
    for part, classifier in (("main", "sources"), ("test", "test-sources")):
        with tempfile.TemporaryDirectory() as scratch:
            jar = download(f"{STOCK[name]}:jar:{classifier}", Path(scratch))
            unpack(jar, project / "src" / part)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(download(f"{STOCK[name]}:pom", Path(scratch)), project / "pom.xml")
    return project
