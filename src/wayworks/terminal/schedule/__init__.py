"""Flight schedules: every form ends in one table of departures, in the airport's local time."""

from wayworks.terminal.schedule.schedule import Schedule, read_schedule

__all__ = ["Schedule", "read_schedule"]
