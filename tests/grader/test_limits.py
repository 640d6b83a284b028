"""Each hostile file is read in a process with caps on memory and CPU time."""

import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

from tests.classroom import zipped

READER = """
import resource, sys
from pathlib import Path
from slopewise import SlopewiseError
from slopewise.core.tables import read_table
from slopewise.grader.uploads import uploads_in
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
for upload in uploads_in([Path(sys.argv[1])]):
    try:
        print(upload.fault or f"{len(read_table(upload.raw, upload.name).rows)} rows")
    except SlopewiseError as error:
        print(error)
"""
GOOD = {"good.csv": "a,b\n1,2\n"}


def far_cell():
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.active["A1"] = workbook.active["XFD1048576"] = 1
    workbook.save(content)
    return content.getvalue()


def repeated_cell():
    cell = '<table:table-cell table:number-columns-repeated="9000" office:value-type="float" office:value="1"/>'
    row = f'<table:table-row table:number-rows-repeated="900000">{cell}</table:table-row>'
    content = f'<office:document-content><table:table table:name="a">{row}</table:table></office:document-content>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<a/>",
            "content.xml": content,
        }
    )


def nested():
    content = zipped(GOOD)
    for _ in range(5):
        content = zipped({"in.zip": content})
    return content


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's caps on a process")
@pytest.mark.parametrize(
    ("name", "make", "expected"),
    [
        ("rows.csv", lambda: b"a\n" * 2_000_002, ["2,000,000 rows"]),
        ("cells.csv", lambda: b"a,b\n" + b"," * 31_000_000, ["30,000,000 cells"]),
        ("columns.csv", lambda: b"a," * 50_001, ["50,000 columns"]),
        ("quotes.csv", lambda: b"a,b\n" + b'x","y\n' * 40_000, [" rows"]),
        ("far.xlsx", far_cell, ["30,000,000 cells"]),
        ("repeated.ods", repeated_cell, ["30,000,000 cells"]),
        ("bomb.xlsx", lambda: zipped({"xl/sharedStrings.xml": b" " * 30_000_000}), ["unpacked size"]),
        ("bomb.zip", lambda: zipped({"bomb.csv": b"0" * 30_000_000, **GOOD}), ["packed size", "1 rows"]),
        ("bzip.zip", lambda: zipped(GOOD, zipfile.ZIP_BZIP2), ["unusual way"]),
        ("deep.zip", nested, ["too deep"]),
        (
            "many.zip",
            lambda: zipped({"a.zip": zipped(dict.fromkeys(map(str, range(21_000)), "")), **GOOD}),
            ["limit", "1 rows"],
        ),
    ],
)
def test_a_file_past_a_limit_is_refused_alone(tmp_path, name, make, expected):
    (tmp_path / name).write_bytes(make())
    done = subprocess.run([sys.executable, "-c", READER, tmp_path / name], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert all(part in line for part, line in zip(expected, done.stdout.splitlines(), strict=True)), done.stdout


def test_a_file_over_the_size_limit_is_not_read(tmp_path):
    from slopewise.grader.uploads import uploads_in

    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(100_000_001)
    (upload,) = uploads_in([tmp_path])
    assert (upload.raw, "100 MB" in upload.fault) == (b"", True)
