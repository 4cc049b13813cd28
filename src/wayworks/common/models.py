"""Model files: arrays in safetensors, with a kind and a format version. Opening one runs no code."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from wayworks.common.errors import InputError, quoted
from wayworks.common.files import PathLike

Arrays = dict[str, np.ndarray]


def model_bytes(
    arrays: Mapping[str, np.ndarray], *, kind: str, version: int, details: Mapping[str, Any]
) -> bytes:
    """The contents of a model file."""
    # safetensors writes an array's memory as it lies, which scrambles a transposed or sliced one.
    packed = {name: np.array(array, order="C") for name, array in arrays.items()}
    label = {"kind": kind, "format": version, "details": details, "sha256": _digest(packed, details)}
    return save(packed, metadata={"wayworks": json.dumps(label)})


@contextmanager
def opened_model(path: PathLike, *, kind: str, version: int) -> Iterator[tuple[Arrays, dict[str, Any]]]:
    """The arrays and details of a model of this kind, in a format no newer than `version`.

    Whatever is found missing or misshapen inside the block is reported as damage.
    """
    try:
        with safe_open(path, framework="numpy") as file:
            label = json.loads((file.metadata() or {})["wayworks"])
            if label["kind"] != kind:
                raise InputError(
                    f"{path}: this model's kind is {quoted(label['kind'])}. Give one whose kind is "
                    f"{quoted(kind)}."
                )
            if label["format"] > version:
                raise InputError(f"{path}: a newer Wayworks wrote this model. Upgrade Wayworks to open it.")
            arrays = file.get_tensors()
        if "sha256" in label and label["sha256"] != _digest(arrays, label["details"]):
            raise ValueError("its contents have changed")
        yield arrays, dict(label["details"])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: the file cannot be opened. Check its name and folder.") from error
    except (SafetensorError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this is not a Wayworks model, or it is damaged. Save it again.") from error


def under(arrays: Mapping[str, np.ndarray], prefix: str) -> Arrays:
    """The arrays whose names start so, by the rest of their names."""
    return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}


def _digest(arrays: Mapping[str, np.ndarray], details: Mapping[str, Any]) -> str:
    """Safetensors checks only a file's layout, so one changed weight would pass unseen."""
    layout = [(name, array.shape, array.dtype.name) for name, array in sorted(arrays.items())]
    digest = hashlib.sha256(json.dumps([details, layout]).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
