"""The job that exports an assignment's problems for an LMS or for paper, with or without a class."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from slopewise.core.errors import SlopewiseError
from slopewise.core.release import Release
from slopewise.core.release.handed_out import rows_to_hand_out
from slopewise.web.jobs.reporting import report_progress
from slopewise.web.models import Assignment, Seat
from slopewise.web.services.issuing import ASSIGNMENT_FILE, read_source, source_of
from slopewise.web.services.site_release import write_release
from slopewise.web.staff.exports import write_zip
from slopewise.web.staff.forms import ExportForm, with_labels
from slopewise.workflows.export.targets import export, suffix_of
from slopewise.workflows.generate.make_release import generate

Options = dict[str, bool | int | float | str]
_DATA_FOLDER = "problems-data"


def has_class(assignment: Assignment) -> bool:
    return Seat.objects.filter(assignment=assignment).exists()


def exported(into: str, assignment_id: int, target: str, options: Options) -> None:
    """Writes the zip `into`. An assignment without students needs `versions`, and that many are drawn."""
    assignment = Assignment.objects.get(id=assignment_id)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "export")
        folder.mkdir()
        try:
            write_zip(into, folder, _export(assignment, target, options, folder), Path(scratch))
        except SlopewiseError as error:
            raise SlopewiseError(str(error).replace(scratch + os.sep, "")) from None


def _export(assignment: Assignment, target: str, options: Options, folder: Path) -> list[str]:
    """Fills the folder that is to be zipped, and returns the lines of its READ-ME."""
    is_exam, is_drawn_here = target == "pdf" and "versions" in options, not has_class(assignment)
    # The site keeps no versions that are drawn here, so marking their answers needs this copy of the release.
    release = (folder if is_exam or is_drawn_here else folder.parent) / "release"
    source = _source_files(assignment, folder.parent / "source") if is_exam or is_drawn_here else folder
    if is_drawn_here:
        read_source(source_of(assignment))  # Refuses an assignment file that names a file outside its own.
        count = 1 if is_exam else int(options["versions"])
        generate(source / ASSIGNMENT_FILE, release, students=count, progress=report_progress)
    else:
        write_release(assignment, release)
    if is_exam:
        options = options | {"data": str(source)} | ({"same_data": True} if is_drawn_here else {})
    output = folder / f"problems{suffix_of(target)}"
    result = export(release, target, output, progress=report_progress, workers=1, **options)
    steps = list(result.steps)
    if target == "pdf" and not is_exam and _write_data_files(release, folder / _DATA_FOLDER):
        steps.append(f"Each student's data files are in their own folder in {_DATA_FOLDER}.")
    notes = [note.replace(str(release / "students"), _DATA_FOLDER) for note in result.numbered_notes]
    if release.parent != folder and any("slopewise grade" in line for line in (*steps, *notes)):
        notes.append("The folder called release, which `slopewise grade` needs, is in record.zip under Downloads.")
    lines = [*(f"{number}. {step}" for number, step in enumerate(steps, 1)), *(f"Note: {note}" for note in notes)]
    return [with_labels(line, ExportForm) for line in lines]


def _source_files(assignment: Assignment, folder: Path) -> Path:
    folder.mkdir()
    for name, content in source_of(assignment).items():
        (folder / name).write_bytes(content)
    return folder


def _write_data_files(release_folder: Path, folder: Path) -> bool:
    """Writes the files that students would download from the site. Returns whether there are any."""
    with Release(release_folder) as release:
        for student in release.students:
            for variant, sheet in zip(release.variants(student.id), release.sheets(student.id), strict=True):
                if sheet.gives_data:
                    path = folder / student.folder / f"{variant.exercise}.csv"
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(rows_to_hand_out(release, variant.exercise, variant.data).to_csv().encode())
    return folder.exists()
