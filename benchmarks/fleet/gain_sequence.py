"""The paper's equation 7, with a gain for every step of the horizon, beside one gain held over it.

Both minimise the same exact expected cost by the same method, and fly the first gain. So this is the most
that a sequence could give any tuner.
"""

from dataclasses import replace
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from scipy.optimize import minimize

from benchmarks.fleet.scenarios import REFERENCE, varied
from wayworks.fleet.control import controller_for
from wayworks.fleet.control.prediction import Prediction
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission

_SEEDS, _ITERATIONS = 5, 10


def log_cost(prediction: Prediction, gains: jax.Array, moments: jax.Array) -> jax.Array:
    """From the errors' second moment in each mode, under a gain for each step or one for all."""

    def advance(moments: jax.Array, gain: jax.Array) -> tuple[jax.Array, jax.Array]:
        feedback = jax.vmap(jnp.kron, (0, None))(prediction.laplacians, gain[None])
        loops = prediction.drift - jnp.kron(jnp.eye(feedback.shape[1]), prediction.b) @ feedback
        weights = prediction.stage + prediction.input_weights[0] * feedback.mT @ feedback
        return jnp.tensordot(prediction.transitions.T, loops @ moments @ loops.mT, 1), jnp.vdot(
            weights, moments
        )

    last, costs = jax.lax.scan(
        advance, moments, jnp.broadcast_to(gains.reshape(-1, 2), (prediction.horizon, 2))
    )
    return jnp.log(costs.sum() + jnp.vdot(prediction.terminal, last))


class ExactTuner:
    """L-BFGS from the last plan, moved on by a step. Like the paper's, it starts from a gain of 0."""

    def __init__(self, objective: jax.stages.Wrapped, length: int, rng: np.random.Generator) -> None:
        self._objective, self._plan, self._cost, self.gain = (
            objective,
            np.zeros((length, 2)),
            np.inf,
            np.zeros((1, 2)),
        )

    def predicted_cost(self, errors: np.ndarray, mode: int) -> float:
        return self._cost

    def tune(self, errors: np.ndarray, mode: int) -> None:
        moments = np.eye(2)[mode, :, None, None] * np.outer(errors, errors)
        start = np.vstack([self._plan[1:], self._plan[-1:]]).ravel()
        found = minimize(
            self._objective, start, (moments,), "L-BFGS-B", jac=True, options={"maxiter": _ITERATIONS}
        )
        self._plan, self._cost = found.x.reshape(-1, 2), np.exp(found.fun)
        self.gain = self._plan[:1]


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    mission = Mission.of(varied(REFERENCE, duration_s=8))
    for cost, is_papers in (("the paper's cost", True), ("Q and R", False)):
        prediction = Prediction.of(mission, laplacian_cost=is_papers)
        objective = jax.jit(jax.value_and_grad(partial(log_cost, prediction)))
        for name, length in (("one gain", 1), ("a sequence", prediction.horizon)):
            controller = replace(controller_for(mission), make_tuner=partial(ExactTuner, objective, length))
            flights = [fly(mission, controller, 0, number) for number in range(_SEEDS)]
            times_s = [
                np.inf if (each := flight.figures["consensus_s"]) is None else each for flight in flights
            ]
            print(
                f"{cost}, {name}: {np.isfinite(times_s).sum()} of {_SEEDS} agree, in a median of "
                f"{np.median(times_s):.2f} s; ∫u² {np.mean([each.figures['effort'] for each in flights]):.0f}"
                f"; cost {np.mean([each.figures['cost'] for each in flights]):.2f}; a step takes "
                f"{1000 * np.median(np.concatenate([each.tuning_s for each in flights])):.0f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main()
