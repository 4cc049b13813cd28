"""The command, as a process that caps its own resources: `preexec_fn` is unsafe once JAX has threads."""

import sys


def capped_command(**limits):
    """`capped_command(CPU=30)` is the start of a command line. Ctrl-C works even in a background job."""
    steps = [
        "import resource, signal",
        *(f"resource.setrlimit(resource.RLIMIT_{name}, ({most}, {most}))" for name, most in limits.items()),
        "signal.signal(signal.SIGINT, signal.default_int_handler)",
        "from wayworks.cli import main",
        "main()",
    ]
    return [sys.executable, "-c", "\n".join(steps)]
