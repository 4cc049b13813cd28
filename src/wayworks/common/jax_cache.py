"""Importing this keeps JAX's compiled code between runs, unless the program has chosen its own folder."""

from typing import Any

import jax

from wayworks.common.cache import cache_folder, can_write_in

_config: Any = jax.config  # its settings are made at import, where no type checker sees them
if _config.jax_compilation_cache_dir is None and can_write_in(cache_folder() / "jax"):
    _config.update("jax_compilation_cache_dir", str(cache_folder() / "jax"))
    _config.update("jax_persistent_cache_min_compile_time_secs", 0.05)
