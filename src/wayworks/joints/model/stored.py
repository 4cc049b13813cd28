"""The model as a whole, and its file."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from wayworks.common.files import PathLike, write_whole
from wayworks.common.models import model_bytes, opened_model, under
from wayworks.common.parallel import ALL_CORES, Workers, parallel_map
from wayworks.joints.model.blending import Blend, Calibration
from wayworks.joints.model.envelopes import envelope_features
from wayworks.joints.model.members import LINEAR, Member, softmax
from wayworks.joints.model.novelty import Novelty
from wayworks.joints.model.surroundings import Surroundings
from wayworks.joints.physics.signs import Signs
from wayworks.joints.traces import Frame

_KIND, _FORMAT = "joints classifier", 2
_TRACES_A_JOB = 1024


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Model:
    """What `train` makes and `classify` takes."""

    method: str
    tuner: str
    classes: tuple[str, ...]
    frame: Frame
    members: tuple[Member, ...]
    calibration: Calibration
    novelty: Novelty
    sound: str | None = None  # the harmless class
    synthetic: bool = False  # whether it learned from simulated traces

    def probabilities(
        self,
        traces: np.ndarray,
        site: tuple[Signs, pl.DataFrame] | None = None,
        *,
        workers: Workers = ALL_CORES,
    ) -> np.ndarray:
        """Each class's probability, for traces that are already in the model's frame.

        With the signs and points of their `site`, the traces inform one another. Otherwise each stands alone.
        """
        parts = np.split(traces, range(_TRACES_A_JOB, len(traces), _TRACES_A_JOB))
        with threadpool_limits(1):
            answers = list(parallel_map(self._read, parts, workers))
            scores, surroundings = (
                {key: np.concatenate([each[key] for each in answers]) for key in answers[0]},
                None,
            )
            if site and self.calibration.in_group:
                surroundings = Surroundings.of(scores.pop("features"), *site)
                scores["contrast"] = self._scores("contrast", surroundings.contrasts)
                for each in scores.values():
                    each[np.isnan(site[0].arrival_s)] = np.nan  # a dead point tells its neighbours nothing
            return softmax(self.calibration.logits(scores, surroundings))

    def _read(self, traces: np.ndarray) -> dict[str, np.ndarray]:
        """The scores that a trace gets alone, and its envelope's `features` if the model uses them."""
        kinds = self.calibration.alone.weights
        found = {"features": envelope_features(traces, self.frame.top)} if "envelope" in kinds else {}
        return found | {
            kind: self._scores(kind, found["features"] if kind in LINEAR else traces) for kind in kinds
        }

    def _scores(self, kind: str, inputs: np.ndarray) -> np.ndarray:
        return np.mean([member.scores(inputs) for member in self.members if member.kind == kind], axis=0)

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        arrays = {f"novelty/{name}": array for name, array in vars(self.novelty).items()}
        for number, member in enumerate(self.members):
            arrays |= {f"{number}/front/{name}": array for name, array in member.front.items()}
            arrays |= {f"{number}/svm/{name}": array for name, array in member.svm.items()}
        details = {name: getattr(self, name) for name in ("method", "tuner", "classes", "sound", "synthetic")}
        details |= {"frame": asdict(self.frame), "members": [member.kind for member in self.members]}
        details["calibration"] = asdict(self.calibration)
        return model_bytes(arrays, kind=_KIND, version=_FORMAT, details=details)

    def save(self, path: PathLike) -> None:
        """Write it as safetensors."""
        write_whole(path, self.to_bytes())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a saved model. No code in the file is run."""
        with opened_model(path, kind=_KIND, version=_FORMAT) as (arrays, details):
            members = tuple(
                Member(kind, under(arrays, f"{number}/front/"), under(arrays, f"{number}/svm/"))
                for number, kind in enumerate(details["members"])
            )
            parts: dict[str, Any] = {
                "frame": Frame(**details["frame"]),
                "novelty": Novelty(**under(arrays, "novelty/")),
            }
            if "weights" in details:  # format 1 has no offsets, and classes every trace alone
                parts["calibration"] = Calibration(
                    Blend(details.pop("weights"), [0.0] * len(details["classes"]))
                )
            else:
                parts["calibration"] = Calibration.of(details["calibration"])
            return cls(**details | parts | {"classes": tuple(details["classes"]), "members": members})

    def __repr__(self) -> str:
        return f"<Model {self.method} of {', '.join(self.classes)}>"
