import datetime as dt
import io
import re

import pytest
import xlsxwriter

from wayworks import InputError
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
