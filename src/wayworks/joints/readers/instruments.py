"""Instruments' own formats, each through the library that knows it."""

import io
import re
from collections.abc import Callable
from pathlib import Path

from wayworks.common.errors import InputError
from wayworks.common.files import read_bytes
from wayworks.joints.readers.labview import read_lvm, read_tdms
from wayworks.joints.readers.parts import Channel
from wayworks.joints.readers.seismic import read_seg2, read_segy

# libsndfile reads what there is of a short file, and only says so in its log.
_WRONG_SIZE = re.compile(r"(?:data|Riff size) : (\d+) \(should be (\d+)\)")
_UNKNOWN_SIZE = 0x7FFF_0000  # and above: what a recorder writes that streams to a pipe
_SIGNATURES = {
    b"RIFF": "WAV",
    b"RF64": "WAV",
    b"TDSm": "TDMS",
    b"\x55\x3a": "SEG-2",
    b"\x3a\x55": "SEG-2",
    b"LabVIEW M": "LVM",
}
SUFFIXES = {
    ".wav": "WAV",
    ".tdms": "TDMS",
    ".sg2": "SEG-2",
    ".seg2": "SEG-2",
    ".sgy": "SEG-Y",
    ".segy": "SEG-Y",
    ".lvm": "LVM",
}


def instrument_format(path: Path, data: bytes) -> str | None:
    """By its first bytes, since SEG-2 is often named `.dat`, or else by its suffix."""
    signed = (name for signature, name in _SIGNATURES.items() if data.startswith(signature))
    return next(signed, SUFFIXES.get(path.suffix.lower()))


def read_instrument(path: Path, form: str) -> list[Channel]:
    """Every channel that holds numbers, in the instrument's own unit."""
    try:
        channels = _READERS[form](path)
    except ImportError as error:
        raise InputError(
            f'{path}: {form} files need more libraries. Install Wayworks with its "instruments" extra.'
        ) from error
    except InputError:
        raise
    except Exception as error:  # these libraries raise whatever a damaged file happens to cause
        raise InputError(f"{path}: this is not a readable {form} file ({error}). Export it again.") from error
    if not channels:
        raise InputError(f"{path}: this {form} file holds no samples. Export it again.")
    return channels


def _read_wav(path: Path) -> list[Channel]:
    import soundfile

    with soundfile.SoundFile(io.BytesIO(read_bytes(path))) as file:
        sizes = _WRONG_SIZE.search(file.extra_info)
        if sizes and int(sizes[2]) < int(sizes[1]) < _UNKNOWN_SIZE:
            raise ValueError("it is cut short")
        samples = file.read(dtype="float32", always_2d=True)
        return [
            Channel(str(number), each, float(file.samplerate)) for number, each in enumerate(samples.T, 1)
        ]


_READERS: dict[str, Callable[[Path], list[Channel]]] = {
    "WAV": _read_wav,
    "TDMS": read_tdms,
    "SEG-2": read_seg2,
    "SEG-Y": read_segy,
    "LVM": read_lvm,
}
