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


def test_jax_code_is_compiled_again_without_a_word_when_its_cache_is_damaged(tmp_path):
    program = (
        "import jax, wayworks.common.jax_cache\n"
        "jax.config.update('jax_persistent_cache_min_compile_time_secs', 0)\n"
        "print(jax.jit(lambda x: 2 * x)(21))"
    )
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    line = [sys.executable, "-W", "error", "-c", program]
    subprocess.run(line, env=environment, capture_output=True, check=True)
    (stored,) = tmp_path.glob("wayworks/jax/jit_*")
    stored.write_bytes(b"half")
    assert subprocess.run(line, env=environment, capture_output=True, check=True).stdout.strip() == b"42"
    assert stored.stat().st_size > 100
