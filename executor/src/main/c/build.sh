#!/bin/sh
# Compiles the trace and capture layers into the class-path folder given as the only argument. Layers exist on Linux only.
set -eu

[ "$(uname -s)" = Linux ] || exit 0
sources=$(dirname "$0")
# The folder is named as Java's os.arch names the processor.
folder=$1/io/clpulse/executor/trace/linux-$(uname -m | sed s/x86_64/amd64/)
mkdir -p "$folder"

# Takes the library's name, and then its sources.
compile() {
    library=$folder/$1
    shift
    if [ -z "${CC:-}${CFLAGS:-}" ] && [ -f "$library" ] && [ -z "$(find "$sources" -newer "$library")" ]; then
        return
    fi
    # nodelete: a loader may close its layers while the watcher thread still runs.
    # shellcheck disable=SC2086 # CFLAGS is a list of words.
    "${CC:-gcc}" -std=c11 -O2 -Wall -Wextra ${CFLAGS:-} -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 \
        -shared -fPIC -fvisibility=hidden -pthread -Wl,-z,nodelete -Wl,-z,defs \
        -o "$library" "$@" -Wl,--no-as-needed -l:libpthread.so.0 -l:libdl.so.2
}

compile libclpulse-trace.so "$sources"/*.c
compile libclpulse-capture.so "$sources"/entry.c "$sources"/capture/*.c
