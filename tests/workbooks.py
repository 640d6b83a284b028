"""Small workbooks, as bytes."""

import io

import openpyxl


def xlsx(*sheets, formats=None, merged=(), hidden=()):
    """`formats` and `merged` are for the first worksheet; `hidden` holds positions."""
    workbook, content = openpyxl.Workbook(), io.BytesIO()
    workbook.remove(workbook.active)
    for position, rows in enumerate(sheets):
        sheet = workbook.create_sheet("ABC"[position])
        sheet.sheet_state = "hidden" if position in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for place, code in (formats or {}).items():
        workbook.worksheets[0][place].number_format = code
    for span in merged:
        workbook.worksheets[0].merge_cells(span)
    workbook.save(content)
    return content.getvalue()
