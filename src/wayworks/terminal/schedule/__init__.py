"""Flight schedules: every form ends in the same departures and arrivals, in the airport's local time."""

from wayworks.terminal.schedule.schedule import Schedule, read_schedule

__all__ = ["Schedule", "read_schedule"]
