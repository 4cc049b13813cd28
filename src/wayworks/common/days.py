"""Days on the wall clock."""

import datetime as dt

DAY = dt.timedelta(days=1)


def midnight(date: dt.date) -> dt.datetime:
    """The start of a day."""
    return dt.datetime.combine(date, dt.time())
