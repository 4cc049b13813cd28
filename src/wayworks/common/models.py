"""Model files: arrays in safetensors, with a kind and a format version. Opening one runs no code."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from wayworks.common.errors import InputError, quoted
from wayworks.common.files import PathLike


def model_bytes(
    arrays: Mapping[str, np.ndarray], *, kind: str, version: int, details: Mapping[str, Any]
) -> bytes:
    """The contents of a model file."""
    # safetensors writes an array's memory as it lies, which scrambles a transposed or sliced one.
    packed = {name: np.array(array, order="C") for name, array in arrays.items()}
    return save(
        packed, metadata={"wayworks": json.dumps({"kind": kind, "format": version, "details": details})}
    )


def load_model(path: PathLike, *, kind: str, version: int) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """The arrays and details of a model of this kind, in a format no newer than `version`."""
    try:
        with safe_open(path, framework="numpy") as file:
            label = json.loads((file.metadata() or {})["wayworks"])
            found, newer, details = label["kind"], label["format"] > version, dict(label["details"])
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except OSError as error:
        raise InputError(f"{path}: the file cannot be opened. Check its name and folder.") from error
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this is not a Wayworks model, or it is damaged. Save it again.") from error
    if found != kind:
        raise InputError(f"{path}: this model is a {quoted(found)}. Give a {quoted(kind)} model.")
    if newer:
        raise InputError(f"{path}: a newer Wayworks wrote this model. Upgrade Wayworks to open it.")
    return arrays, details
