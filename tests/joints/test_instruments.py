"""What instruments really write: several blows, other units, clocks, and files that are cut short."""

import struct

import numpy as np
import pytest
import segyio
import soundfile
from nptdms import ChannelObject, TdmsWriter

from wayworks import InputError, joints

STEPS = np.arange(512)
WAVE = (np.sin((STEPS - 40) / 5) * np.exp(-(STEPS - 40) / 80) * (STEPS >= 40)).astype(np.float32)


def shape_and_rate(path, **keywords):
    (recording,) = joints.read(path, **keywords).recordings
    return recording.samples.shape, recording.rate_hz


def lvm(times, samples, step=2e-6):
    head = (
        f"LabVIEW Measurement\t\nX_Columns\t{'No' if times is None else 'One'}\n***End_of_Header***\t\n\t\n"
        f"Channels\t1\t\nSamples\t512\t\nDelta_X\t{step:E}\t\n***End_of_Header***\t\t\nX_Value\tAccel\tComment\n"
    )
    clock = [""] * len(samples) if times is None else [f"{each:.6f}" for each in times]
    return head + "".join(f"{time}\t{each:.6f}\n" for time, each in zip(clock, samples, strict=True))


def seg2(traces, delays=(0, 0), about=()):
    def strings(texts):
        return b"".join(struct.pack("<H", len(each) + 3) + each.encode() + b"\0" for each in texts) + b"\0\0"

    blocks = []
    for trace, delay in zip(traces, delays, strict=True):
        said = strings(["SAMPLE_INTERVAL 0.000002", f"DELAY {delay}"])
        start = struct.pack("<HHIIB", 0x4422, 32 + len(said), trace.nbytes, len(trace), 4).ljust(32, b"\0")
        blocks.append(start + said + trace.tobytes())
    head = struct.pack(
        "<HHHHBccBcc", 0x3A55, 1, 4 * len(blocks), len(blocks), 1, b"\0", b"\0", 1, b"\n", b"\0"
    )
    starts = 32 + 4 * len(blocks) + len(strings(about)) + np.cumsum([0, *map(len, blocks[:-1])])
    return head.ljust(32, b"\0") + starts.astype("<u4").tobytes() + strings(about) + b"".join(blocks)


def segy(path, endian="big", kinds=(1, 1)):
    spec = segyio.spec()
    spec.format, spec.samples, spec.tracecount, spec.endian = 5, STEPS * 0.002, len(kinds), endian
    with segyio.create(str(path), spec) as file:
        for i, kind in enumerate(kinds):
            file.header[i] = {29: kind, 115: 512, 117: 2}
            file.trace[i] = WAVE * (i + 1)
    return path


def tdms(path, *channels):
    with TdmsWriter(path) as file:
        file.write_segment([ChannelObject("hit", *each) for each in channels])
    return path


@pytest.mark.parametrize("gap_s", [0, 2, 512 * 2e-6, None])
def test_blows_under_one_lvm_header_are_traces_of_their_own(write, gap_s):
    times = None if gap_s is None else np.concatenate([STEPS * 2e-6 + gap_s * blow for blow in range(3)])
    assert shape_and_rate(write(lvm(times, np.tile(WAVE, 3)), "a.lvm")) == ((3, 512), 5e5)


def test_one_blow_that_was_written_in_blocks_stays_whole(write):
    long = np.concatenate([WAVE, WAVE / 50])
    assert shape_and_rate(write(lvm(np.arange(1024) * 2e-6, long), "a.lvm")) == ((1, 1024), 5e5)


def test_an_lvm_headers_step_beats_rounded_times_but_not_times_that_contradict_it(write):
    fast = write(lvm(STEPS * 1e-7, WAVE, step=1e-7), "a.lvm")
    assert shape_and_rate(fast) == shape_and_rate(fast, rate=1e7) == ((1, 512), 1e7)
    assert shape_and_rate(write(lvm(STEPS * 4e-6, WAVE, step=1), "b.lvm"))[1] == 2.5e5


@pytest.mark.parametrize(
    "channels",
    [
        [("Accel", WAVE, {"wf_increment": 0.002, "wf_xunit_string": "ms"})],
        [("Accel", WAVE, {"wf_increment": 2.0, "wf_xunit_string": "µs"})],
        [("Time", STEPS * 2e-6), ("Accel", WAVE)],
        [("Time (s)", STEPS * 2e-6), ("Accel", WAVE)],
        [("Accel", WAVE), ("Time", STEPS * 2e-3, {"unit_string": "ms"})],
    ],
    ids=range(5),
)
def test_a_tdms_rate_comes_from_its_unit_or_its_time_channel(tmp_path, channels):
    path = tdms(tmp_path / "a.tdms", *channels)
    assert shape_and_rate(path) == shape_and_rate(path, rate=5e5) == ((1, 512), 5e5)


def test_a_tdms_spectrum_is_refused(tmp_path):
    with pytest.raises(InputError, match="no unit of time"):
        joints.read(tdms(tmp_path / "a.tdms", ("a", WAVE, {"wf_increment": 0.5, "wf_xunit_string": "Hz"})))


def test_seg_ys_extended_interval_overrides_its_whole_microseconds(tmp_path, write):
    data = bytearray(segy(tmp_path / "a.sgy").read_bytes())
    data[3272:3280], data[3500] = struct.pack(">d", 2.5), 2
    path = write(bytes(data), "b.sgy")
    assert shape_and_rate(path) == shape_and_rate(path, rate=4e5) == ((2, 512), 4e5)


def test_a_time_break_is_no_point_and_the_others_keep_their_numbers(tmp_path):
    path = segy(tmp_path / "a.sgy", kinds=(4, 1, 1))
    assert joints.read(path).points["id"].to_list() == ["a:2", "a:3"]
    with pytest.raises(InputError, match='no channel "1"'):
        joints.read(path, channel=1)


def test_little_endian_seg_y_and_any_seg_2_date_are_read(tmp_path, write):
    dated = seg2([WAVE, 2 * WAVE], about=["ACQUISITION_DATE 2027-01-04", "ACQUISITION_TIME 10:00:00"])
    for path in (segy(tmp_path / "a.sgy", "little"), write(dated, "a.sg2")):
        (recording,) = joints.read(path).recordings
        assert (recording.rate_hz, recording.samples.tolist()) == (5e5, [WAVE.tolist(), (2 * WAVE).tolist()])


def test_a_file_that_is_cut_short_is_refused(tmp_path, write):
    soundfile.write(tmp_path / "whole.wav", WAVE, 500_000, subtype="PCM_24")
    cut = {
        "a.wav": (tmp_path / "whole.wav").read_bytes()[:800],
        "a.sg2": seg2([WAVE, WAVE])[:-1024],
        "a.lvm": lvm(STEPS[:256] * 2e-6, WAVE[:256]),
    }
    for name, data in cut.items():
        with pytest.raises(InputError, match=f"{name}.*cut short"):
            joints.read(write(data, name))


@pytest.fixture
def pretrigger(tmp_path, write):
    """Ten sound points, of which two have a longer pretrigger."""
    rng = np.random.default_rng(0)
    for point in range(10):
        lead = 100 if point in (3, 7) else 25
        trace = np.concatenate([np.zeros(lead), WAVE])[:512] + rng.normal(0, 0.003, 512)
        rows = "".join(f"{(i - lead) * 4e-6:.6g},{each:.5f}\n" for i, each in enumerate(trace))
        write("Time (s),Ch1 (V)\n" + rows, f"P{point:02}.csv")
    return tmp_path


def test_time_zero_is_the_files(pretrigger):
    result = joints.screen(pretrigger)
    assert result.points["arrival_us"].to_list() == pytest.approx([164] * 10, abs=1)
    assert (result.summary["unusual"], result.cores.height) == (0, 0)


def test_a_seg_2_delay_is_no_late_arrival(write):
    leads = [0, 0, 0, 10, 0, 0]
    traces = [np.roll(WAVE, lead) * np.float32(1 + i / 100) for i, lead in enumerate(leads)]
    result = joints.screen(write(seg2(traces, [-2e-6 * lead for lead in leads]), "a.sg2"))
    assert np.ptp(result.points["arrival_us"].to_numpy()) < 0.1
    assert result.summary["unusual"] == 0


def test_a_model_sees_the_same_wave_whatever_the_pretrigger(write, trained, unseen):
    trace = unseen.recordings[0].samples[0]
    path = write(seg2([trace, trace, np.r_[np.full(6, trace[0]), trace[:-6]]], [0, 0, -12e-6]), "a.sg2")
    first, _, delayed = trained.model.frame.conform(joints.read(path).recordings).traces
    assert np.array_equal(first[:500], delayed[:500])


def test_an_unreadable_file_in_a_folder_is_named_with_the_way_on(pretrigger, write):
    write(b"RIFF and then nothing", "P 10.wav")
    with pytest.raises(InputError, match="P 10.wav: .* To go on without it, add --skip 'P 10.wav'$"):
        joints.read(pretrigger)
    survey = joints.read(pretrigger, skip="p 10.wav")
    assert (len(survey), "P 10.wav" in survey.notes[0]) == (10, True)
    with pytest.raises(InputError, match="names none of the files"):
        joints.read(pretrigger, skip=["*.wav", "P11.csv"])


@pytest.mark.parametrize(("header", "rate"), [("rate_hz", "500.000"), ("rate_khz", "500,0"), ("rate", "5e5")])
def test_a_rate_is_read_under_the_samples_decimal_mark(write, header, rate):
    text = f"id;{header};" + ";".join(f"s{i}" for i in STEPS) + f"\nA;{rate};"
    samples = ";".join(f"{each:.5f}" for each in WAVE)
    assert shape_and_rate(write(text + samples.replace(".", ","), "a.csv"))[1] == 5e5
    if "." in rate:
        with pytest.raises(InputError, match="decimals or for thousands"):
            joints.read(write(text + samples, "b.csv"))


@pytest.mark.parametrize("count", [8, 96])
def test_an_array_with_traces_in_columns_is_refused(tmp_path, unseen, count):
    np.savez(tmp_path / "a.npz", traces=unseen.recordings[0].samples[:count].T, sampling_rate=5e5)
    with pytest.raises(InputError, match="run down the columns"):
        joints.screen(tmp_path / "a.npz")
