"""What both a scenario file and a command's options may choose from."""

from typing import Literal, get_args

ControllerName = Literal["lqr", "policy", "mpc", "nn-mpc", "gains", "event"]
NetworkName = Literal["fitnet", "feedforward", "cascade", "recurrent"]
PlantName = Literal["model", "quadrotor"]

CONTROLLERS, NETWORKS = get_args(ControllerName), get_args(NetworkName)
PAPER_RANKING = ("recurrent", "fitnet", "feedforward", "cascade")  # the soonest to reach consensus first
MAX_RUNS = 10_000
