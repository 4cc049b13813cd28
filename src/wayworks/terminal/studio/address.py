"""What a view's address says, which is all the state that a tab has."""

import datetime as dt
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field

MOST_DAYS = 31


class Address(BaseModel):
    """The query of an address. Names are those of files in the project."""

    model_config = ConfigDict(frozen=True)

    date: Annotated[dt.date, Field(ge=dt.date(1900, 1, 1), le=dt.date(2200, 1, 1))] | None = None
    days: Annotated[int, Field(ge=1, le=MOST_DAYS)] = 1
    what_if: str = ""
    roster: str = ""
    file: str = ""
    part: str = ""

    def changed(self, **changes: Any) -> "Address":
        return self.model_copy(update=changes)

    def link(self, view: str, **keys: Any) -> str:
        """To a view of the same days."""
        query = Address(date=self.date, days=self.days).changed(**keys).query
        return f"/{view}?{query}" if query else f"/{view}"

    @property
    def query(self) -> str:
        return urlencode(self.model_dump(exclude_defaults=True), safe="/")
