"""The model as a whole, and its file."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from wayworks.common.files import PathLike, write_whole
from wayworks.common.models import model_bytes, opened_model, under
from wayworks.common.parallel import ALL_CORES, Workers, parallel_map
from wayworks.joints.model.members import Member, probabilities
from wayworks.joints.model.novelty import Novelty
from wayworks.joints.traces import Frame

_KIND, _FORMAT = "joints classifier", 1
_TRACES_A_JOB = 1024


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Model:
    """What `train` makes and `classify` takes."""

    method: str
    tuner: str
    classes: tuple[str, ...]
    frame: Frame
    members: tuple[Member, ...]
    weights: Mapping[str, float]  # of each kind of member
    novelty: Novelty
    sound: str | None = None  # the harmless class
    synthetic: bool = False  # whether it learned from simulated traces

    def probabilities(self, traces: np.ndarray, *, workers: Workers = ALL_CORES) -> np.ndarray:
        """Each class's probability, for traces that are already in the model's frame."""
        parts = np.split(traces, range(_TRACES_A_JOB, len(traces), _TRACES_A_JOB))
        with threadpool_limits(1):
            return np.concatenate(list(parallel_map(self._probabilities, parts, workers)))

    def _probabilities(self, traces: np.ndarray) -> np.ndarray:
        scores = {
            kind: np.mean([member.scores(traces) for member in self.members if member.kind == kind], axis=0)
            for kind in self.weights
        }
        return probabilities(scores, self.weights)

    def to_bytes(self) -> bytes:
        """The contents of its file."""
        arrays = {f"novelty/{name}": array for name, array in vars(self.novelty).items()}
        for number, member in enumerate(self.members):
            arrays |= {f"{number}/front/{name}": array for name, array in member.front.items()}
            arrays |= {f"{number}/svm/{name}": array for name, array in member.svm.items()}
        details = {
            name: getattr(self, name)
            for name in ("method", "tuner", "classes", "weights", "sound", "synthetic")
        }
        details |= {"frame": asdict(self.frame), "members": [member.kind for member in self.members]}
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
            parts = {"frame": Frame(**details["frame"]), "novelty": Novelty(**under(arrays, "novelty/"))}
            return cls(**details | parts | {"classes": tuple(details["classes"]), "members": members})

    def __repr__(self) -> str:
        return f"<Model {self.method} of {', '.join(self.classes)}>"
