"""The part of a survey that can be learned from."""

import numpy as np

from wayworks.common.errors import InputError
from wayworks.joints.traces import Survey


def labelled_part(survey: Survey) -> tuple[Survey, np.ndarray, np.ndarray | None]:
    """The labelled points, their labels, and their groups if they have any."""
    rows = survey.points["label"].is_not_null().arg_true().to_numpy().astype(int)
    if not len(rows):
        raise InputError(
            "No trace has a label. Add a label column or a --manifest, name yours with --column "
            "label=HEADER, or rank the points without labels: wayworks joints screen"
        )
    known = survey.pick(rows)
    labels, groups = (known.points[name].fill_null("").to_numpy().astype(str) for name in ("label", "group"))
    return known, labels, groups if len(set(groups)) > 1 else None
