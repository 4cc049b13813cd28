"""The paper's four small networks (equations 8 to 12), and Levenberg-Marquardt."""

from dataclasses import dataclass

import numpy as np

NEURONS = 10


@dataclass(frozen=True)
class Shape:
    """How a network's layers are joined."""

    hidden_layers: int
    cascade: bool = False  # the input feeds every layer
    recurrent: bool = False  # Elman's: the hidden layer also sees its own last output


SHAPES = {
    "fitnet": Shape(1),
    "feedforward": Shape(2),
    "cascade": Shape(2, cascade=True),
    "recurrent": Shape(1, recurrent=True),
}


class Network:
    """Sigmoid layers and a linear output, with all weights in one vector. Inputs are rows."""

    def __init__(self, shape: Shape, inputs: int, rng: np.random.Generator) -> None:
        self.shape, self._damping = shape, 0.01
        later = NEURONS + inputs * shape.cascade + 1
        self._sizes = [
            (inputs + NEURONS * shape.recurrent + 1, NEURONS),
            *[(later, NEURONS)] * (shape.hidden_layers - 1),
            (later, 1),
        ]
        self._ends = np.cumsum([0, *(rows * columns for rows, columns in self._sizes)]).tolist()
        self.weights = rng.uniform(-1, 1, self._ends[-1])

    def outputs(self, inputs: np.ndarray, context: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The output, and the last hidden layer, which is the next context."""
        output, seen = self._forward(self.weights, inputs, context)
        return output, seen[-1][:, :NEURONS]

    def jacobian(self, inputs: np.ndarray, context: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs, and their slopes in the weights.

        As in Elman's training, the context counts as given.
        """
        output, seen = self._forward(self.weights, inputs, context)
        gradient, parts = np.ones((len(inputs), 1)), []
        for layer, fed in zip(self._layers(self.weights)[::-1], seen[::-1], strict=True):
            parts.append((fed[:, :, None] * gradient[:, None, :]).reshape(len(inputs), -1))
            if len(parts) < len(seen):
                gradient = gradient @ layer[:NEURONS].T * fed[:, :NEURONS] * (1 - fed[:, :NEURONS])
        return output, np.concatenate(parts[::-1], axis=1)

    def fit(self, inputs: np.ndarray, context: np.ndarray, targets: np.ndarray, rounds: int) -> None:
        """From the present weights.

        There are fewer samples than weights, so it solves in the samples' space.
        """
        output, slopes = self.jacobian(inputs, context)
        for _ in range(rounds):
            misses = targets - output
            if (error := misses @ misses) < 1e-5 * len(targets):
                break
            trial = self.weights + slopes.T @ np.linalg.solve(
                slopes @ slopes.T + self._damping * np.eye(len(targets)), misses
            )
            if np.sum(np.square(targets - self._forward(trial, inputs, context)[0])) < error:
                self.weights, self._damping = trial, max(self._damping / 10, 1e-4)
                output, slopes = self.jacobian(inputs, context)
            else:
                self._damping = min(self._damping * 10, 1e4)

    def _layers(self, weights: np.ndarray) -> list[np.ndarray]:
        return [
            weights[start:end].reshape(size)
            for start, end, size in zip(self._ends, self._ends[1:], self._sizes, strict=False)
        ]

    def _forward(
        self, weights: np.ndarray, inputs: np.ndarray, context: np.ndarray
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """The output, and what each layer was fed."""
        ones, layers = np.ones((len(inputs), 1)), self._layers(weights)
        seen = [np.concatenate([inputs, *[context] * self.shape.recurrent, ones], axis=1)]
        for layer in layers[:-1]:
            hidden = (1 + np.tanh(seen[-1] @ layer / 2)) / 2
            seen.append(np.concatenate([hidden, *[inputs] * self.shape.cascade, ones], axis=1))
        return (seen[-1] @ layers[-1])[:, 0], seen
