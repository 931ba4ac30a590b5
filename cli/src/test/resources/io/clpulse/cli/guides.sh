# shellcheck shell=bash disable=SC2034 # The guides use the variables.
# Stands in for what each guide's reader brings. $built has the compiled samples, and $sources the project's checkout.

export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
export FAULT_REPLACE='*= 2' FAULT_WITH='*= 3' no_proxy=127.0.0.1
: "${built:?}" "${sources:?}"
tests=$built/opencl_tests
cat >kernels.cl <<'END'
kernel void by_adding(global int *x) { *x += *x; }
kernel void by_shifting(global int *x) { *x <<= 1; }
kernel void by_multiplying(global int *x) { *x *= 2; }
END

cts() {
    cp "$built/cts_sample" .
    list=quick.csv
    echo 'Copies,cts_sample copy_first copy_fails other cpu' >"$list"
}

merge-gate() {
    change=my-change
    sed -i 's/<<= 1/<<= 2/' kernels.cl
    git init -q -b main && git add kernels.cl && git commit -qm first
    git checkout -qb "$change"
    sed -i 's/+= \*x/+= 1/' kernels.cl
    git commit -qam second
}

compare-drivers() {
    old=OPENCL_LAYERS=
    new=OPENCL_LAYERS=$built/driver
}

# The driver is a layer that ignores its variables, until the third of four commits.
bug-report() {
    good=OPENCL_LAYERS=
    driver=$PWD/driver
    last_good=HEAD~3
    export OPENCL_LAYERS=$driver/layer
    git init -q "$driver"
    printf 'all:\n\tgcc -shared -fPIC -o layer layer.c\n' >"$driver/Makefile"
    for commit in 'sound' 'still sound' 'the guilty commit' 'later'; do
        cp "$sources/executor/src/test/resources/io/clpulse/executor/wrap/faulty_driver.c" "$driver/layer.c"
        [[ $commit != *sound ]] || sed -i 's/getenv(name)/NULL/' "$driver/layer.c"
        git -C "$driver" add Makefile layer.c
        git -C "$driver" commit -q --allow-empty -m "$commit"
    done
    make -s -C "$driver"
}

lab-server() {
    data=$PWD/served
    backup=$PWD/backup
    port=$(/usr/bin/python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    trap 'jobs -p | xargs -r kill' EXIT
}
