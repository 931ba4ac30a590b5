# shellcheck shell=bash
# Finds the Debian packages that this machine lacks, and installs them. Sourced by ./clpulse and scripts/test.

missing=()

# need PACKAGES COMMAND...: the packages are missing if the command fails.
need() {
    local packages
    read -ra packages <<<"$1"
    shift
    "$@" >/dev/null 2>&1 </dev/null || missing+=("${packages[@]}")
}

# compiles COMPILER LANGUAGE HEADER [OPTION...]
compiles() {
    printf '#include <%s>\nint main(void) { return 0; }\n' "$3" | "$1" -x "$2" -o /dev/null - "${@:4}"
}

has_jdk() {
    [[ $("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1) =~ javac\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 17))
}

has_driver() {
    [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd'
}

need_to_build() {
    need openjdk-17-jdk-headless has_jdk
    need maven command -v mvn
    need 'gcc libc6-dev' compiles "${CC:-gcc}" c stdio.h
    need 'opencl-c-headers ocl-icd-opencl-dev' compiles "${CC:-gcc}" c CL/cl_layer.h -lOpenCL
    need clinfo command -v clinfo
    need pocl-opencl-icd has_driver
}

# A driver can be installed and still find no device. Reading logs needs none, so a refusal stops nothing.
offer_a_device() {
    if [[ -z ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} && $(clinfo --list 2>/dev/null) != *Device* ]]; then
        missing=(pocl-opencl-icd)
        (install_needs) || true
    fi
}

install_needs() {
    ((${#missing[@]} > 0)) || return 0
    local answer as_root=()
    command -v apt-get >/dev/null || refuse "this is not Debian or Ubuntu. Install your system's equivalents of"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || refuse "there is no sudo. As root, run: apt-get install"
        as_root=(sudo)
    fi
    echo "clpulse: installing ${missing[*]}" >&2
    if [[ -t 0 && -t 2 ]]; then
        read -rp "Go ahead? [Y/n] " answer || answer=n
        [[ $answer =~ ^([Yy].*)?$ ]] || refuse "nothing was installed. It needs"
    fi
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    if ! apt-cache show openjdk-17-jdk-headless 2>/dev/null | grep Package >/dev/null; then
        missing=("${missing[@]/openjdk-17-jdk-headless/default-jdk-headless}")
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
        </dev/null >/dev/null || refuse "apt-get failed. Install these yourself:"
    missing=()
}

refuse() {
    echo "clpulse: $1 ${missing[*]}" >&2
    exit 3
}
