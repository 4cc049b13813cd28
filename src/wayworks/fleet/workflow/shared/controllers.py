"""The controller that a command flies: the scenario's own, one chosen by name, or a trained policy."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

from wayworks.common.console import with_progress
from wayworks.common.errors import chosen
from wayworks.common.files import PathLike
from wayworks.fleet.choices import CONTROLLERS, NETWORKS
from wayworks.fleet.control import Controller, controller_for
from wayworks.fleet.model import Mission
from wayworks.fleet.onboard import Policy
from wayworks.fleet.options import USUAL_ROUNDS
from wayworks.fleet.results import Export, Training
from wayworks.fleet.settings import Scenario

# What `compare` and `train` set side by side, each with its keys under [controller].
METHODS: dict[str, dict[str, Any]] = {
    **{network: {"name": "nn-mpc", "network": network} for network in NETWORKS},
    **{name: {"name": name} for name in ("event", "gains", "mpc", "policy")},
    "lqr": {"name": "lqr", "relay": True},
    "lqr, no relay": {"name": "lqr", "relay": False},
}


def with_controller(
    scenario: Scenario, given: PathLike | Policy | Training | Export | None
) -> tuple[Scenario, Policy | None]:
    """The scenario with `--controller` in place of its own, and the policy if that is one."""
    if not given:
        return scenario, None
    if isinstance(given, str) and not (Path(given).suffix or Path(given).is_file()):
        name = chosen({name: name for name in CONTROLLERS}, given, "--controller")
        return scenario.changed("controller", name=name), None
    policy = given.policy if isinstance(given, Training | Export) else given
    policy = policy if isinstance(policy, Policy) else Policy.load(policy)
    return scenario.changed("controller", name="policy"), policy


def with_method(mission: Mission, method: str, **keys: Any) -> Mission:
    """The mission under one of the `METHODS`, and any other keys of [controller]."""
    return replace(mission, scenario=mission.scenario.changed("controller", **METHODS[method], **keys))


def prepare_controller(mission: Mission, policy: Policy | None, seed: int) -> Controller:
    """The mission's controller. A policy is the one given, or its file's, or is trained now."""
    settings = mission.scenario.controller
    if settings.name != "policy":
        return controller_for(mission)
    if policy is None:
        policy = Policy.load(settings.file) if settings.file else train(mission, USUAL_ROUNDS, seed)[0]
    return controller_for(mission, policy)


def train(mission: Mission, rounds: int, seed: int) -> tuple[Policy, list[float]]:
    """A policy, and each round's cost as a multiple of LQR's."""
    from wayworks.fleet.learning import train_policy  # only training needs JAX

    last, ratios = deque[Policy](maxlen=1), []
    for policy, ratio in with_progress(train_policy(mission, rounds, seed), total=rounds, label="Training"):
        last.append(policy)
        ratios.append(ratio)
    return last[0], ratios
