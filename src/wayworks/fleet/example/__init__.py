"""The two scenarios that `init` writes."""

from pathlib import Path

REFERENCE, DRONES = (Path(__file__).with_name(f"{name}.toml") for name in ("reference", "drones"))
