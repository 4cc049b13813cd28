"""The built-in example, at the size of Li and Gao's study. Its airlines, flights and layout are synthetic."""

from pathlib import Path

SCHEDULE = Path(__file__).with_name("schedule.csv")
TERMINAL = Path(__file__).with_name("terminal.toml")
SCENARIO = Path(__file__).with_name("scenario.toml")
STAFF = Path(__file__).with_name("staff.toml")
HUB = Path(__file__).with_name("hub.toml")
HUB_SCENARIO = Path(__file__).with_name("hub_scenario.toml")
HUB_STAFF = Path(__file__).with_name("hub_staff.toml")
DATE = "2027-06-15"
