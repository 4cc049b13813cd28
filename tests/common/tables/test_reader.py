import datetime as dt
import io
import pickle
import re

import pytest
import xlsxwriter

from wayworks import InputError
from wayworks.common.files import Upload
from wayworks.common.tables import Column, Reading, read_moments, read_numbers, read_table

COLUMNS = (Column("time", ("time|start",)), Column("place", ("place",)), Column("people", ("people|pax",)))
CLEAN = "time,place,people\n2027-03-19 06:05,Café Süd,1250\n2027-03-20 18:30,Hall,7\n"
ROWS = [(dt.date(2027, 3, 19), 365, "Café Süd", 1250), (dt.date(2027, 3, 20), 1110, "Hall", 7)]


def read(path, **reading):
    table = read_table(path, COLUMNS, keys=["time"], reading=Reading(**reading))
    moments, people = read_moments(table, "time"), read_numbers(table, "people", most=10**6, whole=True)
    return list(zip(moments["date"], moments["minute"], table["place"], people, strict=True))


def workbook(**sheets):
    """Each sheet's rows start at C3. Dates and times are typed cells."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows, 2):
                sheet.write_row(number, 2, row)
    return file.getvalue()


TYPED = [
    ["Time", "Place", "People"],
    [dt.datetime(2027, 3, 19, 6, 5), "Café Süd", 1250],
    [dt.datetime(2027, 3, 20, 18, 30), "Hall", 7],
]
SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";").replace("1250", "1.250"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a separator hint": "sep=|\n" + CLEAN.replace(",", "|"),
    "a title and a footer": f'Counts "March", final\n\n{CLEAN}\nTotal,,1257\nSource: our own sensors\n',
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "a repeated header": CLEAN.replace("1250\n", "1250\ntime,place,people\n"),
    "a row of units": CLEAN.replace("people\n", "people\nyyyy-mm-dd hh:mm,,\n"),
    "other headers": CLEAN.replace("time,place,people", " START (local) ,PLACE,Pax"),
    "spaces and quotes": CLEAN.replace(",", ", ").replace("1250", '"1,250"'),
    "day first": CLEAN.replace("2027-03-19", "19.03.2027").replace("2027-03-20", "20.03.2027"),
    "American": CLEAN.replace("2027-03-19 06:05", "3/19/27 6:05 AM").replace(
        "2027-03-20 18:30", "3/20/27 6:30 PM"
    ),
    "a workbook": workbook(Notes=[["Read me"]], Counts=[["March"], [], *TYPED]),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, form):
    assert read(write(SAVED_AS[form])) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("1250", "many"), 'row 2, column "people": "many" is not a whole number'),
        (CLEAN.replace("2027-03-20", "2027-02-30"), 'row 3, column "time": "2027-02-30 18:30" is not a date'),
        (CLEAN.replace("2027-03-20 18:30", "soon"), 'row 3, column "time": "soon" is not a time of day'),
        (CLEAN.replace("Hall", "Hall, east"), "row 3: there are more cells than the header's 3"),
        (CLEAN.replace("Café", '"Café'), "row 2: a quote mark here is not closed"),
        ("time,place\n01/02/2027 06:00,Hall\n", "could be 01 February 2027 or 02 January 2027"),
        (CLEAN.replace("time", "when"), "name the column with --column time=HEADER"),
        (
            CLEAN.replace("place", "pax"),
            '"pax" (such as "Café Süd") and "people" (such as "1250") could each',
        ),
        ("time,place\n", "there is no data below the header"),
        ("", "the file is empty"),
        (bytes(range(256)) * 9, "schedule.csv"),
        (workbook(Counts=TYPED)[:900], "the workbook cannot be opened"),
        (
            workbook(March=TYPED, April=TYPED),
            'the sheets "March" and "April" each hold a table. Choose with --sheet.',
        ),
        (workbook(Counts=[*TYPED, [TYPED[1][0], "Hall", "many"]]), 'row 6, column "People": "many"'),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_named_and_never_dropped(write, content, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(write(content))


def test_a_column_filled_down_through_the_footer_does_not_make_it_data(write):
    path = write("time,people,place\n2027-03-19 06:05,5,Hall\n,,Hall\nReport settings,,Hall\n")
    assert read(path) == [(dt.date(2027, 3, 19), 365, "Hall", 5)]


def test_options_settle_what_a_file_leaves_open(write):
    path = write("Когда,place\n01/02/2027 06:00,Зал\n".encode("cp1251"))
    reading = {"columns": {"time": "когда"}, "date_order": "mdy", "encoding": "cp1251"}
    assert read(path, **reading) == [(dt.date(2027, 1, 2), 360, "Зал", None)]
    assert read(write(workbook(March=TYPED[:2], April=TYPED)), sheet="april") == ROWS


def test_a_header_may_state_the_order_of_its_dates(write):
    assert read(write("time (MM/DD/YYYY)\n01/02/2027 06:00\n"))[0][0] == dt.date(2027, 1, 2)


@pytest.mark.parametrize("mark", ".,")
def test_other_cells_show_which_mark_is_the_decimal_one(write, mark):
    path = write("time;people\n06:00;12.345\n07:00;0.5\n".replace(".", mark))
    table = read_table(path, COLUMNS, keys=["time"], reading=Reading())
    assert read_numbers(table, "people", most=10**6).to_list() == [12.345, 0.5]


def table_of(content, key="people"):
    return read_table(Upload("table", content.encode()), COLUMNS, keys=[key], reading=Reading())


def test_a_total_is_a_row_that_adds_up():
    parts = "place,time,people\nHall,2,10\nPier,4,20\n"
    for total in ("Total,6,30", "Total,3,30", "Total,,30"):
        assert table_of(parts + total).cautions == (
            'Left out of table, as notes or totals, 1 row: 4 ("Total").',
        )
    assert len(table_of(parts + "Total,290,30")) == len(table_of(parts + "Yard,6,30")) == 3
    assert len(table_of("place,time,people\nHall,10,20\nTotal,290,20\n")) == 2


def test_the_table_ends_at_a_block_of_notes_but_not_at_a_gap():
    table = table_of(f"{CLEAN}\n2027-03-21 06:00,,\n\nQuery,,\nMost stops,,0\nCabins,all,yes\n", "time")
    assert (len(table), [row for row, _ in table.notes]) == (3, [7, 8, 9])


def test_text_is_kept_as_written():
    assert table_of("place,people\n№ 13,5\nHall ²,\uff16\n").cells.select("place", "people").rows() == [
        ("№ 13", "5"),
        ("Hall ²", "6"),
    ]


def test_columns_that_tie_with_the_same_values_are_no_question():
    assert table_of("pax,people\n5,5\n")["people"].to_list() == ["5"]


def test_an_error_has_its_parts_as_fields_also_on_another_machine():
    with pytest.raises(InputError) as raised:
        read_moments(table_of("time\n01/02/2027 06:00\n", "time"), "time")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.place, error.remedy) == ('table, row 2, column "time"', "Choose dmy or mdy.")
    assert [(each.option, each.values) for each in error.choices] == [("date_order", ("dmy", "mdy"))]
    assert (
        str(error)
        == f"{error.place}: {error.problem} Choose dmy or mdy with --date-order, like --date-order dmy."
    )
