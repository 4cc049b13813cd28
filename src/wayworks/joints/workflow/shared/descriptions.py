"""A model's assumptions, in words."""

from wayworks.joints.model import Model


def describe_frame(model: Model) -> str:
    """What the model reads of a trace."""
    frame = model.frame
    return (
        f"The model reads {frame.length:,} samples at {frame.rate_hz:,.0f} Hz, with the onset near sample "
        f"{frame.onset + 1} and waves of up to {frame.band_hz:,.0f} Hz. Other traces are resampled, aligned "
        "and cropped."
    )


def describe_model(model: Model) -> list[str]:
    """Its method, what it draws on, and its harmless class."""
    svms = [
        f"C = {each.svm['settings'][0]:.3g} and gamma = {each.svm['settings'][1]:.3g}"
        for each in model.members
        if each.svm
    ]
    return [
        f"The method is {model.method}"
        + "".join(f", and its SVM has {each} (tuner: {model.tuner})" for each in svms)
        + ".",
        _what_is_used(model),
        "Probabilities are calibrated on held-out traces. They hold for concrete, hammers and gauges like "
        "those.",
        f'"{model.sound}" is the harmless class.'
        if model.sound
        else "No class is known to be harmless. Name one with --sound.",
    ]


def _what_is_used(model: Model) -> str:
    if not model.calibration.in_group:
        return "Only a trace's shape is used: never its position, and not the strength of the blow."
    links = model.calibration.links
    neighbours = f", and on a grid of about {links.step_m:.2g} m its neighbours' classes" if links else ""
    return (
        f"It uses a trace's shape, how it differs from its group{neighbours}. Position itself is never used."
    )
