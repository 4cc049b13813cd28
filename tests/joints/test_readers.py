"""Every form of trace file gives the same samples, or says what is wrong."""

import io
import json
import pickle

import numpy as np
import polars as pl
import pytest
import segyio
import soundfile
import xlsxwriter
from nptdms import ChannelObject, TdmsWriter

from tests.fuzzing import read_when_damaged
from wayworks import InputError, joints
from wayworks.common.files import Upload

TRACES = (np.sin(np.arange(40) / [[2], [3], [5]]) * [[1], [-20], [3000]]).round(2)
NAMES = [f"s{i + 1}" for i in range(40)]
ABOUT = [["A1", "Sound", "-1.5"], ["A2", "", "0"], ["A3", "cold joint", "2.25"]]


def table(separator=",", names=NAMES, number=str):
    rows = [
        [*about[:2], number(float(about[2])), *map(number, trace.tolist())]
        for about, trace in zip(ABOUT, TRACES, strict=True)
    ]
    return "".join(separator.join(row) + "\n" for row in [["id", "label", "x", *names], *rows])


def scope(header="", separator=",", scale=1):
    return header + "".join(
        f"{(i - 5) * 2e-6 * scale:.6g}{separator}{value}\n" for i, value in enumerate(TRACES[0])
    )


def samples(survey):
    return np.concatenate([each.samples for each in survey.recordings])


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "text",
    [
        table(),
        table("\t"),
        table(";", number=german),
        table(number=lambda each: f'"{each:,.2f}"'),
        table(number=lambda each: f" {each:.6E}".replace("-", "−", 1)),
        table(names=list(map(str, range(40)))),
        table(names=[f"{2e-6 * i:g}" for i in range(-5, 35)]),
        table(names=[f"Sampling point {i + 1} (cm)" for i in range(40)]),
        table(names=["samples"]),
        table().upper().replace("SOUND", "Sound").replace("COLD JOINT", "cold joint"),
        "Survey of 3 June\nRate,500000\n\n" + table().replace("\n", "\r\n\r\n") + "Exported by the logger\n",
        table().replace("\nA1", "\n,,m" + ",mV" * 40 + "\nA1"),
        table().replace("\n", ",\n"),
        table().encode("utf-16"),
        "".join(
            f"{first},{row}\n" for first, row in zip(["Time", 0, 1, 2], table().splitlines(), strict=True)
        ),
        table() + "Mean,," + ",1" * 40 + "\n",
    ],
    ids=range(16),
)
def test_a_table_reads_alike_however_it_is_saved(write, text):
    survey = joints.read(write(text, "traces.csv"), rate=5e5)
    assert samples(survey) == pytest.approx(TRACES)
    assert survey.points.select("id", "label", "x").rows() == [
        ("A1", "Sound", -1.5),
        ("A2", None, 0),
        ("A3", "cold joint", 2.25),
    ]


def test_other_columns_are_never_samples_and_samples_go_by_their_number():
    frame = pl.read_csv(io.StringIO(table())).with_columns(depth=1.5, temperature2=20, rate_khz=500)
    survey = joints.read(frame.select(sorted(frame.columns)))
    assert samples(survey) == pytest.approx(TRACES)
    assert survey.recordings[0].rate_hz == 5e5
    assert '"depth" and "temperature2" are not used' in survey.notes[0]


def test_a_workbook_a_bare_table_and_arrays_read_alike(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        pl.read_csv(io.StringIO(table())).write_excel(book)
    np.savetxt(tmp_path / "t.txt", TRACES)
    np.save(tmp_path / "t.npy", TRACES)
    np.savez(tmp_path / "t.npz", traces=TRACES, sampling_rate=5e5, label=[1.0, np.nan, 2.0])
    for source in (*tmp_path.iterdir(), TRACES):
        assert samples(joints.read(source, rate=5e5)) == pytest.approx(TRACES)
    assert joints.read(tmp_path / "t.npz").points["label"].to_list() == ["1", None, "2"]


def test_labels_have_one_spelling_and_none_is_a_class():
    labels = ["Cold joint", "cold_joint", "Cold joint", " NONE", "none", "none", "?", "-1", "1"]
    found = joints.read({"traces": np.ones((9, 40)), "label": labels}, rate=1).points["label"]
    assert found.to_list() == [*["Cold joint"] * 3, *["none"] * 3, None, "-1", "1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table().replace(",-6.54,", ",NaN,"), 'row 3, column "s2": "NaN" is not a sample'),
        (table().replace(",-6.54,", ",,"), 'row 3, column "s2": the empty cell is not a sample'),
        (table().replace(",-6.54,", ",1e99,"), '"1e99" is not a sample'),
        (table().replace(",-6.54,", ","), "row 3: there are 42 cells where the header has 43"),
        (table().replace(",-6.54,", ",1,2,"), "row 3: there are 44 cells"),
        (table() + "A4,sound\n", "row 5: there are 2 cells"),
        (table().replace(",2.25,", ",left,"), 'row 4, column "x": "left" is not a number'),
        (table().replace("s7,", "s7x,"), "stands among the samples"),
        (table().partition("\n")[2], "Add a header row"),
        ("".join(f"{i % 3},{','.join(map(str, TRACES[i % 2]))}\n" for i in range(6)), "looks like ids"),
        (
            pl.DataFrame(np.sin(np.arange(200)[:, None] / 20 + np.arange(40) ** 2)).write_csv(),
            "run down the columns",
        ),
        (scope().replace("\n2e-06,", "\n9e-06,"), "row 7: the time"),
        (scope(scale=2), "its own rate is 250,000 Hz"),
        (scope("Time,CH1\n").replace("-1e-05", "n/a"), 'row 2, column 1: "n/a" is not a sample'),
        ("Time\n" + "\n".join(map(str, range(40))), "no amplitudes"),
        ("just,words\n", "no samples were found"),
    ],
    ids=range(16),
)
def test_a_faulty_file_is_refused_with_the_place(write, text, message):
    with pytest.raises(InputError, match=message):
        joints.read(write(text, "traces.csv"), rate=5e5)


def test_a_missing_rate_is_asked_for(write):
    with pytest.raises(InputError, match="sampling rate is missing. Add --rate"):
        joints.read(write(table(), "traces.csv"))


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"traces": np.where(TRACES > 2990, np.nan, TRACES)}, "trace 3, sample 9: nan"),
        ({"waves": TRACES}, "no array named traces, only waves"),
        ({"traces": TRACES, "label": ["a"]}, "1 entries for 3 traces"),
        ({"traces": TRACES, "label": np.array(["a", "b", None])}, "Python objects"),
    ],
)
def test_faulty_arrays_are_refused(tmp_path, arrays, message):
    np.savez(tmp_path / "t.npz", **arrays)
    with pytest.raises(InputError, match=message):
        joints.read(tmp_path / "t.npz", rate=5e5)


@pytest.mark.parametrize(
    "text",
    [
        scope(),
        scope("Model X1\nPoints 40\nTime Ampl\n", " "),
        scope("Time;Channel A\n(ms);(V)\n\n", ";", 1e3).replace(".", ","),
        scope("Time (µs)\tCH1\n", "\t", 1e6),
        scope("Record Length,40\nSample Interval,2e-6\nTIME,CH1\n"),
        scope("S/N,C0123\nTime (ms),CH1\n", scale=1e3),
        scope("Timebase (us/div),50\nTime,CH1\n"),
        "Sample,TimeMs,CH1\n" + "".join(f"{i},{line}\n" for i, line in enumerate(scope(scale=1e3).split())),
    ],
    ids=range(8),
)
def test_oscilloscope_text_gives_its_own_rate(write, text):
    (recording,) = joints.read(write(text, "hit.txt")).recordings
    assert (recording.rate_hz, recording.samples[0]) == (5e5, pytest.approx(TRACES[0]))


def test_real_instrument_files_read_as_expected(real_data):
    folder = real_data / "joints" / "formats"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        (recording,) = joints.read(folder / name).recordings
        first = recording.samples[0] / float(expected.get("DESCALING_FACTOR", 1))
        assert recording.samples.shape == (expected["channels"], expected["samples"])
        assert recording.rate_hz == pytest.approx(expected["sampling_rate"], rel=1e-6)
        assert first[:4] == pytest.approx(expected["first_values_ch0"], rel=1e-6)
        assert np.abs(first).argmax() == expected["abs_peak_index_ch0"]


@pytest.fixture
def instruments(tmp_path):
    soundfile.write(tmp_path / "p2.wav", TRACES.T, 500_000, subtype="FLOAT")
    segyio.tools.from_array2D(str(tmp_path / "p10.sgy"), TRACES.astype(np.float32), dt=2)
    with TdmsWriter(tmp_path / "p1.tdms") as file:
        file.write_segment(
            [
                ChannelObject("hit", name, each, {"wf_increment": 2e-6})
                for name, each in zip("abc", TRACES, strict=True)
            ]
        )
    return tmp_path


def test_a_folder_is_read_in_natural_order_and_by_channel(instruments):
    survey = joints.read(instruments, channel=2)
    assert survey.points["id"].to_list() == ["p1", "p2", "p10"]
    assert samples(survey) == pytest.approx(TRACES[[1, 1, 1]], rel=1e-5)
    assert [each.rate_hz for each in survey.recordings] == pytest.approx([5e5] * len(survey.recordings))
    assert joints.read(instruments / "p1.tdms").points["id"].to_list() == ["p1:a", "p1:b", "p1:c"]
    with pytest.raises(InputError, match='has no channel "0"'):
        joints.read(instruments, channel=0)


def test_a_manifest_labels_files_from_inside_the_folder_or_by_itself(instruments, write):
    manifest = write(
        "File;Class;Chainage\nP10.SGY;cold;K1+020,5\nC:\\hits\\p1.tdms;sound;1030\n", "cores.csv"
    )
    both = [("p10", "cold", 1020.5), ("p1", "sound", 1030)]
    assert joints.read(manifest, channel=1).points.select("id", "label", "x").rows() == both
    for survey in (
        joints.read(instruments, channel=1),
        joints.read(instruments, manifest=manifest, channel=1),
    ):
        assert set(survey.points.select("id", "label", "x").rows()) == {*both, ("p2", None, None)}
    with pytest.raises(InputError, match='row 2, column "file": "p3.wav" is not a file'):
        joints.read(write("file,label\np3.wav,cold\n", "cores.csv"))


def test_a_manifest_labels_rows_by_id(write):
    traces = write(table(), "traces.csv")
    survey = joints.read(traces, manifest=write("point,result\na2,slight\n", "cores.csv"), rate=5e5)
    assert survey.points["label"].to_list() == ["Sound", "slight", "cold joint"]
    with pytest.raises(InputError, match="is the id of 0 traces"):
        joints.read(traces, manifest=write("id,label\nB2,slight\n", "cores.csv"), rate=5e5)


def test_a_named_column_holds_in_whichever_table_has_it(write, tmp_path):
    traces = write(table().replace("id,", "Pt,", 1), "traces.csv")
    cores = write("id,label\nA2,slight\n", "cores.csv")
    assert joints.read(traces, manifest=cores, rate=5e5, columns={"id": "Pt"}).points["label"][1] == "slight"
    arrays = {"traces": TRACES, "slab": list("aab"), "verdict": list("+-+")}
    assert joints.read(arrays, rate=1, columns={"label": "verdict"}).points.select("label", "group").row(
        1
    ) == ("-", "a")


def test_one_column_of_decimal_commas_and_positions_in_millimetres(write):
    column = write("\n".join(map(str, TRACES[0])).replace(".", ","), "hit.txt")
    assert samples(joints.read(column, rate=5e5)) == pytest.approx(TRACES[:1])
    assert joints.read(write(table().replace(",x,", ",x (mm),"), "t.csv"), rate=1).points["x"][
        2
    ] == pytest.approx(0.00225)


def test_files_of_one_name_in_two_folders_are_told_apart(tmp_path):
    for side in ("left", "right"):
        (tmp_path / side).mkdir()
        (tmp_path / side / "p1.txt").write_text(scope())
    assert joints.read([tmp_path / "left", tmp_path / "right"]).points["id"].to_list() == [
        "left/p1",
        "right/p1",
    ]


def test_a_pickle_beside_an_lvm_file_is_never_opened(write, tmp_path):
    head = "LabVIEW Measurement\t\nX_Columns\tOne\n***End_of_Header***\n\nChannels\t1\t\nDelta_X\t2E-6\t\n"
    path = write(scope(head + "***End_of_Header***\nX_Value\tGauge\tComment\n", "\t"), "hit.lvm")
    write(pickle.dumps({"Segments": 0}), "hit.lvm.pkl")
    (recording,) = joints.read(path).recordings
    assert (recording.rate_hz, recording.samples[0]) == (pytest.approx(5e5), pytest.approx(TRACES[0]))
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("suffix", ["wav", "tdms", "sg2", "sgy", "lvm", "npz", "npy", "xlsx"])
def test_a_damaged_instrument_file_is_refused(write, suffix):
    with pytest.raises(InputError, match=f"hit.{suffix}"):
        joints.read(write(b"not what it says it is " * 9, f"hit.{suffix}"), rate=5e5)


def test_any_damage_to_a_text_file_gives_finite_samples_or_an_input_error():
    def read(text):
        assert np.isfinite(samples(joints.read(Upload("t.csv", text.encode()), rate=5e5))).all()

    read_when_damaged([table(), scope("Time,CH1\n")], read)


def test_any_damage_to_a_manifest_gives_its_labels_or_an_input_error():
    def read(text):
        points = joints.read(TRACES, manifest=Upload("m.csv", text.encode()), rate=5e5).points
        assert points.height == 3

    read_when_damaged(
        ["id,label,group,x\n1,cold joint,ring 1,0.5\n2,sound,ring 1,1\n3,sound,ring 2,1.5\n"], read, 60
    )


def test_a_chosen_header_that_neither_traces_nor_manifest_have_is_refused(write):
    traces, manifest = np.random.default_rng(0).normal(size=(2, 64)), write("id,Takt\n1,a\n2,b\n")
    survey = joints.read(traces, manifest=manifest, rate=1e5, columns={"group": "Takt"})
    assert survey.points["group"].to_list() == ["a", "b"]
    with pytest.raises(InputError, match='no table has a column "Tackt"'):
        joints.read(traces, manifest=manifest, rate=1e5, columns={"group": "Tackt"})
