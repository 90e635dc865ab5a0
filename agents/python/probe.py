"""Prints what sabot needs to know of an interpreter. Runs in the project's root, with the relative
paths of the project's top-level packages as arguments, and imports none of them."""

import sys

if sys.path[:1] == [""]:
    del sys.path[0]

import json
import os
import site
import sysconfig
from importlib.util import find_spec


def site_folders() -> "list[str]":
    user = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [folder for folder in user + site.getsitepackages() if os.path.isdir(folder)]


def is_installed(name: str) -> bool:
    is_standard = name in getattr(sys, "stdlib_module_names", ())
    return name.isidentifier() and not is_standard and find_spec(name) is not None


def import_roots(packages: "list[str]") -> "list[str]":
    roots = []
    for package in packages:
        folder, name = os.path.split(package)
        if folder == "src" or is_installed(os.path.splitext(name)[0]):
            roots.append(folder or ".")
    for entry in sys.path:
        relative = os.path.relpath(os.path.realpath(entry))
        is_library = entry.startswith((sys.prefix + os.sep, sys.base_prefix + os.sep))
        if relative.split(os.sep)[0] != os.pardir and not is_library:
            roots.append(relative)
    return list(dict.fromkeys(roots))


def installed(ending: str) -> "list[str]":
    return sorted(
        os.path.join(folder, name)
        for folder in site_folders()
        for name in os.listdir(folder)
        if name.endswith(ending)
    )


def editable_folder(package: str) -> str:
    try:
        with open(os.path.join(package, "direct_url.json"), encoding="utf-8") as file:
            origin = json.load(file)
    except (OSError, ValueError):
        return ""
    if not origin.get("dir_info", {}).get("editable"):
        return ""
    from urllib.parse import unquote

    return unquote(origin["url"][len("file://") :])


def is_outside(folder: str) -> bool:
    """Code that is neither the project's, nor a package with a version."""
    here, real = os.getcwd() + os.sep, os.path.realpath(folder) + os.sep
    libraries = (sys.prefix + os.sep, sys.base_prefix + os.sep, *site_folders())
    return not (real.startswith(here) or here.startswith(real) or folder.startswith(libraries))


FACTS = {
    "executable": sys.executable,
    "base_executable": os.path.realpath(sys.executable),
    "version": ".".join(map(str, sys.version_info[:3])),
    "fits_agent": sys.version_info >= (3, 10) and sys.implementation.name == "cpython",
    "prefix": sys.prefix,
    "is_venv": sys.prefix != sys.base_prefix,
    "own_site": "lib/python{}.{}{}/site-packages".format(
        *sys.version_info[:2], sysconfig.get_config_var("abi_thread") or ""
    ),
    "site_folders": site_folders(),
    "scripts": sysconfig.get_path("scripts"),
    "packages": [os.path.basename(each) for each in installed("-info")],
    "outside": list(filter(is_outside, [*sys.path, *map(editable_folder, installed("-info"))])),
    "pytest": find_spec("pytest") is not None,
    "import_roots": import_roots(sys.argv[1:]),
}
# After a form feed: start-up files may print too.
print("\f" + json.dumps(FACTS))
