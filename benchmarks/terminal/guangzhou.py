"""Guangzhou's files, and a terminal with the zones that its Wi-Fi counts name."""

import datetime as dt

from benchmarks.measuring import DATA

FOLDER = DATA / "airports" / "CAN"
FLIGHTS, COUNTS = FOLDER / "flights.csv", FOLDER / "security.csv"
CLOCK = {"timezone": "Asia/Shanghai", "columns": {"departure_utc": "scheduled_flt_time"}}
DAYS = (dt.date(2016, 9, 12), dt.date(2016, 9, 13))  # settings were chosen on the first, and the day before
HOURS = (5, 19)
