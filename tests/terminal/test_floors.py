"""Terminal files drafted from floor plans."""

import json
import subprocess
import sys
import tomllib

import numpy as np
import polars as pl
import pyproj
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.terminal.builders import DATE, flights
from wayworks.common.errors import InputError
from wayworks.common.files import Upload
from wayworks.terminal import forecast, import_plan
from wayworks.terminal.layout import Terminal, check_checkpoints, find_walks, list_places


def feature(shape, properties=None, **others):
    geometry = json.loads(shapely.to_geojson(shape))
    return {"type": "Feature", "geometry": geometry, "properties": {**(properties or {}), **others}}


def box(left, bottom, right, top, properties=None, **others):
    return feature(shapely.box(left, bottom, right, top), properties, **others)


def point(x, y, properties=None, **others):
    return feature(shapely.Point(x, y), properties, **others)


def upload(features, **others):
    return Upload(
        "plan.geojson", json.dumps({"type": "FeatureCollection", "features": features, **others}).encode()
    )


def drafted(features, units=None, **others):
    return import_plan([upload(features, **others)], units=units)


def plain():
    return [
        box(0, 0, 60, 30, name="Hall"),
        box(60, 0, 80, 30, name="Search", type="security", lanes=6),
        box(80, 0, 200, 30, name="Corridor"),
        box(180, 30, 200, 130, name="North"),
        point(0, 15, name="Door", type="entrance"),
        point(190, 130, name="Gate 7", type="gate"),
    ]


def moved(features, project):
    shapes = (shapely.geometry.shape(each["geometry"]) for each in features)
    return [
        feature(shapely.transform(shape, project, interleaved=False), each["properties"])
        for shape, each in zip(shapes, features, strict=True)
    ]


def walk_m(terminal, *names):
    places = list_places(terminal)
    metres, stops = (
        find_walks(terminal, places).metres,
        [[each.name for each in places].index(n) for n in names],
    )
    return metres[stops[:-1], stops[1:]].sum()


def areas(terminal):
    return {zone.name: zone.area for zone in terminal.zones}


PLAIN_WALK_M = 80 + np.hypot(110, 15) + 100


def test_a_plan_in_metres_gives_its_zones_walks_and_capacities(tmp_path):
    draft = drafted(plain())
    terminal = Terminal.load(draft.save(tmp_path))
    assert terminal == draft.terminal
    assert areas(terminal) == {
        "Hall": "landside",
        "Search": "landside",
        "Corridor": "airside",
        "North": "airside",
    }
    assert walk_m(terminal, "Door", "Search", "7") == pytest.approx(PLAIN_WALK_M, abs=0.2)
    assert walk_m(terminal, "Door", "7") == np.inf
    assert "servers = 6, service_s = 24 },  # assumed: service_s\n" in draft.text


def test_the_command_lists_its_guesses_and_never_overwrites(tmp_path):
    (tmp_path / "plan.geojson").write_bytes(upload(plain()).data)
    line = [sys.executable, "-m", "wayworks", "terminal", "import", "plan.geojson", "--out", "."]
    first = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Taken to be airside: Corridor and North." in first.stdout
    assert "The plan has no check-in" in first.stdout
    (tmp_path / "terminal.toml").write_text("mine")
    second = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert (second.returncode, "exists already" in second.stderr) == (2, True)
    assert (tmp_path / "terminal.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("crs", "longitude", "latitude"),
    [
        (None, 11.1, 60.2),
        (None, 0, 0),
        ("EPSG:4326", -46.5, -23.4),
        ("EPSG:3857", 11.1, 60.2),
        ("EPSG:2227", -122.4, 37.6),
    ],
)
def test_any_coordinate_system_gives_metres_on_the_ground(crs, longitude, latitude):
    def project(x, y):
        origin = np.full_like(x, longitude), np.full_like(x, latitude)
        degrees = pyproj.Geod(ellps="WGS84").fwd(*origin, np.degrees(np.arctan2(x, y)), np.hypot(x, y))[:2]
        return pyproj.Transformer.from_crs(4326, crs or 4326, always_xy=True).transform(*degrees)

    named = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    terminal = drafted([*moved(plain(), project), point(1, 1, name="Stray", type="gate")], **named).terminal
    assert walk_m(terminal, "Door", "Search", "7") == pytest.approx(PLAIN_WALK_M, abs=0.5)
    assert [gate.name for gate in terminal.gates] == ["7"]


def test_a_drawing_in_millimetres_needs_its_units():
    features = moved(plain(), lambda x, y: (1000 * x + 5e8, 1000 * y))
    with pytest.raises(InputError, match="200,000 m across.*--units"):
        drafted(features)
    terminal = drafted(features, units="mm").terminal
    assert walk_m(terminal, "Door", "Search", "7") == pytest.approx(PLAIN_WALK_M, abs=0.2)


def test_walks_go_round_a_courtyard_and_holes_are_no_floor():
    ring = shapely.box(80, -50, 200, 80) - shapely.box(100, -30, 180, 60) - shapely.box(82, 70, 87, 75)
    features = [*plain()[:2], feature(ring, name="Pier"), plain()[4], point(200, 15, name="7", type="gate")]
    terminal = drafted(features).terminal
    assert sum(zone.floor_m2 for zone in terminal.zones if zone.area == "airside") == pytest.approx(
        ring.area, rel=0.005
    )
    assert 1 <= walk_m(terminal, "Search", "7") / (10 + 2 * np.hypot(20, 45) + 80) < 1.02


def test_a_multipolygon_gives_a_zone_for_each_part_but_slivers():
    parts = shapely.MultiPolygon(
        [shapely.box(*each) for each in [(90, 30, 110, 90), (300, 0, 320, 60), (0, 50, 90, 50.01)]]
    )
    draft = drafted([*plain(), feature(parts, name="Pier")])
    assert {"Pier 1", "Pier 2"} == {name for name in areas(draft.terminal) if "Pier" in name}
    assert "# guessed: across 100 m" in draft.text


def test_repeated_and_outlying_points_are_settled_and_listed():
    gates = [
        point(190, 120, name="7", type="gate"),
        point(215, 100, name="8", type="gate"),
        point(900, 0, name="R1", type="gate"),
    ]
    toilets = [point(x, 5, name="WC", type="toilets") for x in (100, 100, 120)]
    draft = drafted(plain() + gates + toilets)
    assert {gate.name: gate.position for gate in draft.terminal.gates} == {"7": (190, 130), "8": (200, 100)}
    assert [each.name for each in draft.terminal.toilets] == ["WC 1", "WC 2"]
    assert "Left out, as they lie outside the building: R1." in draft.guessed
    assert "Moved into the nearest zone: 8." in draft.guessed


def test_openstreetmap_levels_join_only_at_their_stairs():
    features = [
        box(0, 0, 60, 30, indoor="area", area="yes", level="0", name="Hall"),
        box(0, 0, 60, 30, indoor="corridor", level="0.5", name="Upstairs"),
        box(60, 0, 160, 30, indoor="corridor", level="0.5", name="Pier"),
        box(0, 0, 160, 30, aeroway="terminal", building="yes"),
        box(100, 30, 110, 40, indoor="room", shop="books", level="0.5", name="Gate Books"),
        point(5, 5, highway="elevator", level="0;0.5"),
        point(0, 5, entrance="main", level="0"),
        point(160, 5, entrance="yes", level="0.5", name="Bridge"),
        point(60, 25, door="yes", level="0.5"),
        point(55, 5, barrier="checkpoint", level="0.5"),
        point(70, 5, barrier="gate", level="0.5"),
        point(80, 5, amenity="atm", name="By gate 3", level="0.5"),
        point(150, 30, type="node", tags={"aeroway": "gate", "ref": "A1;A2", "level": "0.5"}),
    ]
    terminal = drafted(features).terminal
    assert {zone.name: zone.level for zone in terminal.zones} == {
        "Hall": 0,
        "Upstairs": 1,
        "Pier": 1,
        "Security": 1,
    }
    assert [(each.between, each.position) for each in terminal.walkways if "Hall" in each.between] == [
        (("Hall", "Upstairs"), (5, 5))
    ]
    assert [
        (each.position, each.one_way) for each in terminal.walkways if each.between == ("Pier", "Upstairs")
    ] == [((60, 25), True)]
    assert [each.name for each in (*terminal.gates, *terminal.shops, *terminal.entrances)] == [
        "A1",
        "A2",
        "Gate Books",
        "Entrance",
    ]


def test_imdf_layers_are_read_together():
    def imdf(kind, identity, drawn):
        return {**drawn, "id": identity, "feature_type": kind}

    levels = [imdf("level", f"L{n}", box(0, 0, 200, 30, ordinal=n, category="unspecified")) for n in (0, 1)]
    units = [
        imdf("unit", "hall", box(0, 0, 100, 30, category="walkway", level_id="L0", name={"en": "Hall"})),
        imdf("unit", "pier", box(0, 0, 200, 30, category="walkway", level_id="L1", name=None)),
        imdf("unit", "staff", box(100, 0, 200, 30, category="nonpublic", level_id="L0")),
        imdf(
            "fixture",
            "b",
            box(10, 10, 30, 15, category="baggagecarousel", level_id="L0", name={"de": "Band 1"}),
        ),
        imdf(
            "amenity",
            "g",
            point(50, 30, category="boardinggate.aircraft", unit_ids=["pier"], name={"en": "B2"}),
        ),
        imdf("amenity", "c", point(40, 5, category="checkin.desk", unit_ids=["hall"])),
        imdf("anchor", "a", point(60, 5, unit_id="pier")),
        imdf(
            "occupant",
            "o",
            {"geometry": None, "properties": {"category": "cafe", "anchor_id": "a", "name": {"en": "Beans"}}},
        ),
    ]
    terminal = import_plan([upload(levels), upload(units)]).terminal
    assert {place.name: terminal.zones[place.zone].level for place in list_places(terminal)} == {
        **dict.fromkeys(["Check-in", "Checkpoint", "Band 1", "Hall door"], 0),
        **dict.fromkeys(["B2", "Beans"], 1),
    }
    with pytest.raises(InputError, match="Name level.geojson too"):
        drafted(units)


def test_a_draft_runs_and_its_replay_draws_each_level(show):
    features = [{**each, "properties": {**each["properties"], "level": 0}} for each in plain()[:5]]
    pier = shapely.Polygon([(180, 100), (300, 100), (300, 200), (280, 200), (280, 130), (180, 130)])
    features += [feature(pier, name="Pier", level=1), point(290, 200, name="7", type="gate", level=1)]
    result = forecast(
        flights("09:00", passengers=200), terminal=drafted(features).terminal, date=DATE, runs=3
    )
    page = show(result)
    assert page.locator(".level h3").all_inner_texts() == ["Level 1", "Level 0"]
    assert page.locator(".plan .stairs").count() == 2

    upper = page.locator(".level").first
    drawn, gate = (upper.locator(each).bounding_box() for each in ("polygon[data-zone]", ".gate"))
    assert drawn["width"] / drawn["height"] == pytest.approx(1.2, rel=0.02)
    assert gate["y"] + gate["height"] / 2 == pytest.approx(drawn["y"], abs=2)  # north is up
    now = pl.col("time").dt.strftime("%H:%M") == page.locator("#floor output").inner_text()
    people = result.zones.filter(now, zone="Pier")["people"].item()
    assert int(upper.locator("b").inner_text()) == round(people) > 50


def test_arrivals_pass_the_border_one_way():
    features = [
        *plain(),
        box(80, 30, 140, 60, name="Immigration"),
        box(0, 30, 80, 60, name="Baggage reclaim"),
    ]
    terminal = drafted(features).terminal
    assert np.isfinite(walk_m(terminal, "7", "Immigration", "Baggage reclaim", "Door"))
    assert walk_m(terminal, "Door", "Baggage reclaim") == np.inf
    assert [step.process for step in terminal.journeys[1].steps] == ["immigration", "reclaim"]


@pytest.mark.parametrize(
    "name", ['a" }]\nformat = 9 # \\', "'''\u2028\x7f\x00\ud800z", "到着 🛫 é", "x" * 300]
)
def test_users_text_stays_text(name, tmp_path):
    features = plain()
    features[0]["properties"]["name"] = features[4]["properties"]["name"] = name
    draft = drafted([*features, point(900, 900, name=name, type="gate")])
    assert set(tomllib.loads(draft.text)) == set(tomllib.loads(drafted(plain()).text))
    door = Terminal.load(draft.save(tmp_path)).entrances[0]
    assert door.name == door.zone
    assert door.name[:3] == name[:3]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (Upload("plan.geojson", b"name,x\n"), "not valid JSON"),
        (Upload("plan.geojson", b"PK\x03\x04"), "Unpack it"),
        (Upload("plan.geojson", b"[1]"), "no list of features"),
        (upload([]), "no polygon"),
        (upload(plain()[4:]), "no polygon"),
        (upload([3]), "feature 1: this is no GeoJSON feature"),
        (upload([{"geometry": {"type": "Polygon", "coordinates": [[[0, "a"]]]}}]), "geometry cannot be read"),
        (
            upload([{"geometry": {"type": "Point", "coordinates": [0, float("nan")]}}]),
            "geometry cannot be read",
        ),
        (upload([box(0, 0, 9, 9, name="A", level="upper")]), 'feature 1 "A": its level is "upper"'),
        (upload([box(37.6, -122.4, 37.601, -122.399)]), "longitude before the latitude"),
        (upload(plain(), crs={"properties": {"name": "mine"}}), '"mine" is not known'),
        (upload([box(9 * n, 0, 9 * n + 9, 9) for n in range(201)]), "201 zones, over the limit"),
    ],
)
def test_bad_plans_are_refused_with_their_cause(file, message):
    with pytest.raises(InputError, match=f"^plan.geojson.*{message}"):
        import_plan([file])


STEPS = st.integers(0, 8).map(lambda n: 20 * n)
LEVELS = st.sampled_from([None, 0, 1])
NAMES = st.sampled_from(
    ["", "Hall", "Pier", "Security", "Immigration", "Reclaim", "Check-in", "Gates", "Landside"]
)
KINDS = st.sampled_from(["gate", "security", "entrance", "checkin", "passport", "belt", "stairs", "shop"])
ROOMS = st.builds(
    lambda x, y, w, name, level: box(x, y, x + w + 20, y + 40, name=name, level=level),
    STEPS,
    STEPS,
    STEPS,
    NAMES,
    LEVELS,
)
POINTS = st.builds(lambda x, y, kind, level: point(x, y, type=kind, level=level), STEPS, STEPS, KINDS, LEVELS)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(ROOMS, min_size=1, max_size=7), st.lists(POINTS, max_size=6))
def test_any_plan_gives_a_terminal_whose_journeys_can_be_walked(rooms, points):
    terminal = drafted(rooms + points).terminal
    check_checkpoints(terminal)
    places = list_places(terminal)
    walkable = np.isfinite(find_walks(terminal, places).metres)
    gates, doors = (
        np.array([each.facility in own for each in places]) for own in (terminal.gates, terminal.entrances)
    )
    for journey in terminal.journeys:
        reached = doors if journey.direction == "departure" else gates
        for step in journey.steps:
            reached = walkable[reached].any(axis=0) & [each.process == step.process for each in places]
        assert walkable[reached][:, doors if journey.direction == "arrival" else gates].any(), journey.name
