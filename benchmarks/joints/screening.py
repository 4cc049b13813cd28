"""Screening's AUC as the mean over groups, and thickness on simulated plates and on NTU's slabs."""

import numpy as np
import polars as pl
from sklearn.metrics import roc_auc_score

from benchmarks.joints import real
from wayworks import joints
from wayworks.joints.synthesis import echo_trace, lining_survey, slab_survey
from wayworks.joints.synthesis.slabs import RATE_HZ
from wayworks.joints.synthesis.waves import Lining

NEW_SEEDS = range(10, 15)


def screened(name: str, surveys: list) -> None:
    points = pl.concat(
        joints.screen(each).points.with_columns(survey=number) for number, each in enumerate(surveys)
    ).with_columns(is_defect=pl.col("label") != "sound")
    groups = [each for each in points.partition_by("survey", "group") if each["is_defect"].n_unique() > 1]
    aucs = np.array([roc_auc_score(each["is_defect"], each["score"]) for each in groups])
    found, false = ((points.filter(is_defect=each)["score"] >= 3).mean() for each in (True, False))
    print(
        f"{name}: AUC {aucs.mean():.3f}, groups {aucs.round(2)}; "
        f"{found:.0%} of defects and {false:.1%} of sound points stand out"
    )


def plates() -> None:
    rng, errors, covered = np.random.default_rng(10), [], []
    for _ in range(200):
        plate = Lining(rng.uniform(3500, 4500), rng.uniform(0.16, 0.24), rng.integers(10, 61) / 100)
        point = joints.thickness(echo_trace(plate, None, rng), rate=RATE_HZ, speed=plate.p_speed).points
        if (found := point["thickness_m"].item()) is not None:
            errors.append(abs(found / plate.thickness_m - 1))
            covered.append(abs(found - plate.thickness_m) <= point["uncertainty_m"].item())
    print(
        f"200 simulated plates: {len(errors)} get a number, off by {np.mean(errors):.1%} on average and "
        f"{max(errors):.1%} at most; {np.mean(covered):.0%} lie within their uncertainty"
    )


def no_echo() -> None:
    steps, white = np.arange(512), np.random.default_rng(10).normal(size=(1000, 512))
    coda = np.fft.irfft(np.fft.rfft(white) / (1 + steps[:257] / 10)) * np.exp(-steps / 100) * (steps > 30)
    for name, traces in {"white noise": white, "a random wave that dies away": coda}.items():
        found = joints.thickness(traces, rate=RATE_HZ, speed=4000).summary["thickness"]["measured"]
        print(f"{name}: {found} of 1,000 traces get a number")


def slabs() -> None:
    arrays = real.load("ntu")
    alone = real.part(arrays, arrays["group"] == "slab_10cm")
    for name, given in {"all four slabs": arrays, "that slab": alone}.items():
        result = joints.thickness(given, known_thickness=0.2)
        crack = result.points.filter(group="slab_10cm", label="crack")["thickness_m"]
        sound = result.points.filter(label="sound")
        error = (sound["thickness_m"] - 0.2).abs()
        print(
            f"NTU's 10 cm crack, at {result.summary['thickness']['speed_m_s']:,.0f} m/s from {name}: "
            f"{100 * crack.median():.1f} cm, from {crack.count()} of {len(crack)} points. "
            f"{error.count() / len(error):.0%} of sound points get a number, with a median error of "
            f"{error.median() / 0.2:.0%}; {(error <= sound['uncertainty_m']).mean():.0%} lie within their "
            "uncertainty"
        )


if __name__ == "__main__":
    screened("NTU", [ntu := real.load("ntu")])
    screened("NTU, no positions", [real.part(ntu, np.arange(len(ntu["label"])), without=("x", "y"))])
    screened("SDNET", [real.load("sdnet")])
    screened("Synthetic joints", [lining_survey(seed=seed) for seed in NEW_SEEDS])
    screened("Synthetic slabs", [slab_survey(seed=seed) for seed in NEW_SEEDS])
    plates()
    no_echo()
    slabs()
