"""Kernels are compiled again when what they use changes, or when the cache is damaged."""

import os
import subprocess
import sys

STEPS = "from wayworks.common.compiled import step\nRATE = {}\n@step\ndef scaled(x): return x * RATE\n"
PROGRAM = """
from steps import scaled
from wayworks.common.compiled import kernel
@kernel
def twice(x): return 2 * scaled(x)
print(twice(1))
"""


def test_a_kernel_is_kept_until_a_constant_in_another_file_changes_or_its_cache_is_damaged(tmp_path, write):
    program = write(PROGRAM, "program.py")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}

    def run(rate):
        write(STEPS.format(rate), "steps.py")
        done = subprocess.run([sys.executable, program], env=environment, capture_output=True, check=True)
        return int(done.stdout), b"Compiling" in done.stderr

    assert [run(3), run(4)] == [(6, True), (8, True)]
    (stored,) = tmp_path.rglob("*.nbc")
    stored.write_bytes(stored.read_bytes()[:-900] + bytes(900))
    assert run(4) == (8, True)
    assert run(4) == (8, False)
