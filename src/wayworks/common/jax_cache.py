"""Importing this keeps JAX's compiled code between runs, unless the program has chosen its own folder."""

from pathlib import Path
from typing import Any

import jax
from jax._src import compilation_cache

from wayworks.common.cache import cache_folder, keep, recall


class _CheckedCache:
    """JAX's own cache can leave half a file, and then warns of it in every run without replacing it."""

    def __init__(self, folder: str) -> None:
        self._path = Path(folder)

    def get(self, key: str) -> bytes | None:
        return recall(self._path / key) or None

    def put(self, key: str, value: bytes) -> None:
        keep(self._path / key, value)


_config: Any = jax.config  # its settings are made at import, where no type checker sees them
_caching: Any = compilation_cache
if _config.jax_compilation_cache_dir is None:
    _config.update("jax_compilation_cache_dir", str(cache_folder() / "jax"))
    _config.update("jax_persistent_cache_min_compile_time_secs", 0.05)
    _caching.get_file_cache = lambda folder: (_CheckedCache(folder), folder)
