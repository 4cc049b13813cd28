import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

from tests.fuzzing import read_when_damaged
from wayworks import InputError, edge
from wayworks.common.files import Upload
from wayworks.common.tables import Reading
from wayworks.edge.network.arrivals import read_trace
from wayworks.edge.network.places import Places
from wayworks.edge.network.tables import read_tasks

NODES = "id,x_m,y_m,bandwidth_mhz,cpu_ghz\nA,0,0,8,9\nB,-200,50,8,9\n"
TASKS = (
    "id,x_m,y_m,data_mbit,megacycles,cpu_ghz,deadline_s\n"
    "t1,30,40,40,3500,0.5,3\nt2,-180,50,16,2000,1.25,\nt3,0,900,80,1250,1,1\n"
)


@pytest.fixture
def decide(write):
    return lambda nodes=NODES, tasks=TASKS, **more: edge.decide(
        write(nodes, "nodes.csv"), write(tasks, "tasks.csv"), **more
    )


def test_a_lone_task_gets_its_whole_node_and_a_hopeless_one_is_flagged(decide):
    result = decide()
    signal_hz = 10 ** ((25 - 126 - 35 * np.log10(0.05) + 160) / 10)
    assert result.decisions.columns[:8] == [
        "id",
        "node",
        "bandwidth_mhz",
        "cpu_ghz",
        "delay_s",
        "energy_j",
        "late",
        "over_energy",
    ]
    assert result.decisions.select("node", "late").rows() == [("A", False), ("B", False), (None, True)]
    assert result.decisions["delay_s"][0] == pytest.approx(40 / (8 * np.log2(1 + signal_hz / 8e6)) + 3.5 / 9)
    assert (result.summary["gap"], result.summary["late"], result.summary["least_late"]) == (0, 1, 1)


@pytest.mark.parametrize(
    "tasks",
    [
        TASKS.replace(",", ";").replace(".", ","),
        TASKS.upper().replace("T1", "t1").replace("T2", "t2").replace("T3", "t3"),
        "Slot 7\n\n" + TASKS.replace("3500", '"3,500"').replace("1.25,", "1.25,inf") + "Total: 3 tasks\n",
        "Task;X (km);Y (km);Data (MB);Gigacycles;CPU [MHz];Deadline "
        "(ms)\nt1;0.03;0.04;5;3.5;500;3000\nt2;-0.18;0.05;2;2;1250;\nt3;0;0.9;10;1.25;1000;1000\n",
        "id,x,y,size_bytes,cycles,cpu_hz,max_delay\nt1,30,40,5e6,3.5e9,5e8,3 "
        "\nt2,-180,50,2e6,2e9,1.25e9,n/a\nt3,0,900,1e7,1.25e9,1e9,1\n",
        "id,x,y,data,megacycles,cpu,deadline\n,m,m,Mbit,,MHz,ms\nt1,30,40,40,3500,500,3000\n"
        "t2,-180,50,16,2000,1250,\nt3,0,900,80,1250,1000,1000\n",
    ],
    ids=range(6),
)
def test_other_spellings_and_units_give_the_same_decision(decide, tasks):
    assert decide(tasks=tasks).decisions["delay_s"].to_list() == pytest.approx(
        decide().decisions["delay_s"].to_list()
    )


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        (TASKS.replace("data_mbit", "data_mb"), "bits or in bytes"),
        (TASKS.replace("deadline_s", "deadline (days)"), "unit of"),
        (TASKS.replace("megacycles", "cycles"), "could be cycles or megacycles"),
        (TASKS.replace("3500", "3.500"), "thousands"),
        (TASKS.replace(",0.5,", ",-0.5,"), 'row 2, column "cpu_ghz": "-0.5" is not from'),
        (TASKS.replace(",16,", ",,"), "row 3.*needs a number"),
        (TASKS.replace("t2", "t1"), "is there twice"),
        (TASKS.replace("cpu_ghz", "speed"), "no cpu_ghz column"),
        (TASKS.replace("x_m,y_m", "a,b"), "need positions"),
        (
            TASKS.replace("x_m,y_m", "lat,lon").replace("-180", "1").replace("900", "9"),
            "Use the same in both",
        ),
        (TASKS.replace("deadline_s", "latency_ms"), 'is "latency_ms" the deadline_s'),
    ],
    ids=range(11),
)
def test_a_faulty_table_is_refused(decide, tasks, message):
    with pytest.raises(InputError, match=message):
        decide(tasks=tasks)


CLOUD = "id,x_m,y_m,bandwidth_mhz,cpu_ghz,latency_ms,cost\nN1,0,0,8,9,1,1\ncloud,0,0,8,1000,5000,9\n"
PAIR = (
    "id,x_m,y_m,data_mbit,megacycles,cpu_ghz,deadline_s,depends_on\n"
    "A,100,0,40,3000,0.8,3,\nB,100,0,40,3000,0.8,3,A\n"
)


def test_latency_and_price_count_and_a_dependency_is_refused(decide):
    with pytest.raises(InputError, match='"depends_on" would change the answer.*Run simulate'):
        decide(CLOUD, PAIR)
    far, near = (
        decide(nodes, PAIR, columns={"depends_on": ""}) for nodes in (CLOUD, CLOUD.replace("5000", "50"))
    )
    assert far.decisions.select("node", "cost").rows() == [("N1", 3), ("N1", 3)]
    assert (sorted(near.decisions["node"]), near.summary["cost"]) == (["N1", "cloud"], 30)
    thrifty = decide(
        CLOUD.replace("5000", "50"), PAIR.replace(",A\n", ",\n"), scenario={"cost_weight_s": 0.1}
    )
    assert (thrifty.summary["cost"], thrifty.summary["gap"]) == (6, 0)


@pytest.mark.parametrize(
    ("old", "header", "message"),
    [
        ("cost", "Memory (GB)", "not in the model"),
        ("cost", "backhaul_mbps", "not in the model"),
        ("cost", "cost_per_hour", 'is "cost_per_hour" the price'),
        ("latency_ms", "latency", "could be in ms"),
        ("latency_ms", "one_way_delay_ms", "the latency_s"),
        ("depends_on", "Priority", "not in the model"),
        ("depends_on", "Predecessors", "Run simulate"),
        ("depends_on", "arrival_s", "Run simulate"),
    ],
)
def test_no_column_that_would_change_the_answer_is_ignored(decide, old, header, message):
    with pytest.raises(InputError, match=message):
        decide(CLOUD.replace(old, header), PAIR.replace(old, header).replace(",A\n", ",1\n"))


def test_measured_losses_stand_in_for_positions(decide, write):
    losses = write(f"task,node,loss_db\nT1,a,{126 + 35 * np.log10(0.05)}\n", "losses.csv")
    result = decide(tasks=TASKS.replace("x_m,y_m", "a,b"), losses=losses)
    assert result.decisions["node"].to_list() == ["A", None, None]
    assert result.decisions["delay_s"][0] == pytest.approx(decide().decisions["delay_s"][0])


def test_distances_on_the_globe_are_the_haversines_even_across_the_date_line():
    points = pl.DataFrame({"latitude": [60.0, -16.5, -16.501], "longitude": [10.0, 179.999, -179.998]})
    (lat1, lon1), (lat2, lon2) = np.radians(points.to_numpy()[1:])
    haversine = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    places = Places.of(points[:2], points[2:])
    assert np.linalg.norm(places.nodes_m[1] - places.devices_m[0]) == pytest.approx(
        2 * 6_371_009 * np.arcsin(haversine**0.5)
    )


@pytest.mark.slow
def test_melbourne_reads_as_it_is_and_is_solved_within_half_a_percent(real_data, show):
    rng, users = np.random.default_rng(0), pl.read_csv(real_data / "edge" / "melbourne_users.csv")
    tasks = users.with_columns(
        data_mbit=rng.uniform(15, 95, 816),
        megacycles=rng.uniform(1e3, 4e3, 816),
        cpu_ghz=rng.uniform(0.5, 1.5, 816),
    )
    result = edge.decide(real_data / "edge" / "melbourne_sites.csv", tasks)
    assert (result.loads.height, result.loads["node"][0]) == (125, "10003026")
    assert 0 < result.summary["gap"] < 0.005
    show(result)
    urgent = edge.decide(
        real_data / "edge" / "melbourne_sites.csv", tasks.with_columns(deadline_s=3), time_limit=600
    )
    assert 0 < urgent.summary["gap"] < 0.02


@pytest.mark.parametrize(
    "times",
    [
        ["2027-03-01 23:59:59.5", "2027-03-02 00:00:01.75", "2027-03-01 23:59:58"],
        ["2027-03-01T23:59:59.5Z", "2027-03-02T01:00:01.75+01:00", "2027-03-01T23:59:58Z"],
        ["1800000001500000", "1800000003750000", "1800000000000000"],
        ["11.5", "13.75", "10"],
        ["1800000001500", "1800000003750", "1800000000000"],
    ],
)
def test_arrival_times_are_read_to_the_fraction_of_a_second(times):
    frame = pl.read_csv(
        io.StringIO(
            "Timestamp,Bytes\n" + "\n".join(f"{at},{size}" for at, size in zip(times, (2, 3, 1), strict=True))
        ),
        infer_schema=False,
    )
    seconds, sizes = read_trace(frame, "bytes", Reading()).rows.to_numpy().T
    assert (seconds.tolist(), sizes.tolist()) == (pytest.approx([0, 1.5, 3.75]), [0.5, 1, 1.5])


def test_arrivals_keep_their_unit_and_pass_midnight():
    for column in ({"time (milliseconds)": [0, 1000, 3000]}, {"time": ["23:59:58", "23:59:59", "00:00:01"]}):
        assert read_trace(pl.DataFrame(column), None, Reading()).rows["time"].to_list() == [0, 1, 3]


@pytest.mark.parametrize(
    ("old", "new", "columns", "message"),
    [
        ("deadline_s", "Limit", {"deadline": "Limit"}, 'no column is called "deadline"'),
        ("deadline_s", "Limit", {"deadline_s": "Limits"}, 'no table has a column "Limits"'),
        ("deadline_s", "SLA (ms)", {}, 'is "SLA \\(ms\\)" the deadline_s'),
        ("deadline_s\nt1,30,40,40,3500,0.5,3", "deadline\nt1,30,40,40,3500,0.5,3000", {}, "could be in ms"),
        ("cpu_ghz\nA,0,0,8,9", "cpu\nA,0,0,8,2400", {}, "could be in MHz"),
        ("cpu_ghz\nA", "MIPS\nA", {}, 'is "MIPS" the cpu_ghz'),
        (NODES, "id,X,Y\nA,144.96,-37.81\nB,144.97,-37.82\n", {}, "longitude and latitude"),
    ],
)
def test_a_column_is_never_lost_or_taken_in_an_unlikely_unit(decide, old, new, columns, message):
    with pytest.raises(InputError, match=message):
        decide(NODES.replace(old, new), TASKS.replace(old, new), columns=columns)


def test_unread_numbers_beside_a_missing_deadline_are_in_the_findings(decide):
    tasks = TASKS.replace("deadline_s", "Limit")
    assert 'deadline_s. Not read: "Limit"' in str(decide(tasks=tasks))
    named = decide(tasks=tasks, columns={"deadline_s": "Limit"})
    assert (named.summary["cautions"], named.summary["late"]) == ([], 1)


def test_a_pandas_index_with_a_name_is_a_column(write):
    tasks = pd.read_csv(io.StringIO(TASKS), index_col="id")
    assert edge.decide(write(NODES), tasks).decisions["id"].to_list() == ["t1", "t2", "t3"]


def test_arrivals_in_minutes_and_seconds_are_not_taken_for_hours(write):
    with pytest.raises(InputError, match="or minutes and seconds"):
        read_trace(write("time\n00:00\n00:12\n04:59\n"), None, Reading())


def test_hidden_and_skipped_rows_of_a_trace_are_in_the_findings(tmp_path, write):
    with xlsxwriter.Workbook(tmp_path / "trace.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(
            [("time_s", "megacycles"), (0, 900), (1, 800), (2, 700), ("Total", 2400)]
        ):
            sheet.write_row(row, 0, cells)
        sheet.set_row(2, options={"hidden": True})
    result = edge.simulate({"tasks": {"trace": tmp_path / "trace.xlsx"}}, policy="rule")
    assert result.tasks["megacycles"].to_list() == [900, 800, 700]
    assert "1 hidden row, read like the others: 3." in str(result)
    assert '1 row: 5 ("Total")' in str(result)


def test_a_skipped_row_of_the_losses_is_in_the_findings(decide, write):
    losses = write("task,node,loss_db\nt1,A,80\nt2,B,90\nTotal,,170\n", "losses.csv")
    assert 'losses.csv, as notes or totals, 1 row: 4 ("Total")' in str(decide(losses=losses))


def test_any_damage_to_a_table_gives_finite_numbers_or_an_input_error():
    def read_sizes(text):
        rows = read_tasks(Upload("tasks.csv", text.encode()), Reading()).rows
        assert np.isfinite(rows.select("data_mbit", "megacycles", "cpu_ghz").to_numpy()).all()

    def read_times(text):
        assert read_trace(Upload("trace.csv", text.encode()), None, Reading()).rows["time"].is_finite().all()

    read_when_damaged([TASKS], read_sizes, 60)
    read_when_damaged(
        ["id,time_s,megacycles,depends_on\na,0,900,\nb,1.5,800,a\nc,2,700,a b\n"], read_times, 60
    )
