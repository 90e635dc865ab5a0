# Installs what is missing. Sourced by the other scripts, in the repository's root.

install_packages() {
    local missing=() package
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    [[ ${has_package_lists:-} ]] || "${as_root[@]}" apt-get update -qq
    has_package_lists=yes
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Programs that users often have from elsewhere, each in the package of its name.
install_programs() {
    local absent=() program
    for program in "$@"; do
        command -v "$program" >/dev/null || absent+=("$program")
    done
    install_packages "${absent[@]}"
}

# The compilers, CMake and npm are the user's: Debian's are too old.
install_build_tools() {
    install_packages build-essential ca-certificates pkg-config python3-venv libglib2.0-dev \
        libjansson-dev libmimalloc-dev libsqlite3-dev libtomlplusplus-dev libyaml-dev \
        libcivetweb-dev libcurl4-openssl-dev
    install_programs git
}

# Makes .tools/NAME from tests/requirements/NAME.txt, perhaps with another Python.
install_environment() {
    local folder=.tools/$1 requirements=tests/requirements/$1.txt
    cmp -s "$requirements" "$folder/requirements.txt" && return
    echo "Installing $folder"
    "${2:-python3}" -m venv --clear "$folder"
    if grep -qv '^#' "$requirements"; then
        "$folder/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
    fi
    cp "$requirements" "$folder/requirements.txt"
}

# Makes .tools/node-NAME from tests/packages/NAME.json.
install_node_packages() {
    local folder=.tools/node-$1 manifest=tests/packages/$1.json
    cmp -s "$manifest" "$folder/installed.json" && return
    echo "Installing $folder"
    rm -rf "$folder"
    mkdir -p "$folder"
    cp "$manifest" "$folder/package.json"
    npm install --prefix "$folder" --no-audit --no-fund --loglevel=error
    cp "$manifest" "$folder/installed.json"
}

# Makes .tools/NAME from the packages that follow, for what Debian lacks or has only in old versions.
install_from_conda_forge() {
    local folder=$PWD/.tools/$1
    shift
    [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
    install_environment dev
    echo "Installing $folder"
    .tools/dev/bin/python scripts/conda_install.py "$folder" "$@"
    echo "$*" >"$folder/installed"
}
