"""Installs programs from conda-forge, on a machine that need not have conda.

usage: conda_install.py FOLDER PACKAGE...
"""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str, *packages: str) -> None:
    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, folder, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
# rattler's threads outlive its work, and can abort an interpreter that is shutting down.
os._exit(0)
