"""Eight of RotorPy's Crazyflies fly Crazyswarm's figure of eight, and swap places."""

from benchmarks.fleet.scenarios import figure_eight, swap
from wayworks import fleet


def main() -> None:
    runs = fleet.simulate(figure_eight(), plant="quadrotor", runs=5).runs
    print(
        f"Figure of eight: RMS error {runs['rms_error'].mean():.3f} m, at most {runs['rms_error'].max():.3f} "
        "m",
        flush=True,
    )
    found = fleet.simulate(swap(), plant="quadrotor", runs=20).summary
    print(
        f"Swap: all arrive in {found['settled']} of 20 runs, by {found['consensus_last_s']} s; least "
        f"separation {found['least_separation']:.3f} m; {found['unsafe_steps']} unsafe vehicle-steps"
    )


if __name__ == "__main__":
    main()
