"""The options of `import`, for the API and the command line."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Literal

from wayworks.common.declared import Declared, InputFile, Option

if TYPE_CHECKING:
    from collections.abc import Sequence

    from wayworks.common.files import File


@dataclass(frozen=True, eq=False)
class ImportOptions(Declared):
    plan: Annotated[
        "File | Sequence[File]",
        InputFile("A GeoJSON floor plan, or a file for each of its layers.", "PLAN..."),
    ]
    units: Annotated[
        Literal["m", "cm", "mm", "ft", "in"] | None,
        Option("Of a drawing's coordinates.", unless_given="degrees, or else metres"),
    ] = field(default=None, kw_only=True)
