"""Students share a preamble only where it is true of each one's own rows."""

import random
import re

STUDENTS = [f"s{number}" for number in range(1, 13)]


def write_rows(course):
    chance = random.Random(1)
    rows = [
        f"{100 + x + chance.gauss(0, 9):.1f},{x},k{x // 6},t{chance.randrange(25)},{chance.choice('ab')}\n"
        for x in range(120)
    ]
    course.write("d.csv", "y,x,block,town,side\n" + "".join(rows))


def test_each_page_counts_the_groups_in_that_students_own_sample(course):
    write_rows(course)
    exercise = {"id": "e", "data": "d.csv", "model": "y ~ x", "absorb": ["town"], "cluster": "block", "sample": 60}
    course.generate([exercise | {"ask": ["slope"]}], students=len(STUDENTS))
    towns = {student: len({row["town"] for row in course.data("e", student)}) for student in STUDENTS}
    assert len(set(towns.values())) > 1
    for student, count in towns.items():
        assert f"{count} groups by town" in course.page(student)


def test_each_page_without_data_counts_the_rows_that_its_own_subset_leaves(course):
    write_rows(course)
    exercise = {"id": "e", "data": "d.csv", "model": "y ~ x", "subset": 'side == "a"', "sample": 60}
    course.generate([exercise | {"show": ["summary"], "ask": ["slope"]}], students=len(STUDENTS))
    counts = set()
    for page in map(course.page, STUDENTS):
        count = int(re.search(r"The results below come from (\d+)", page)[1])
        assert f"on {count - 2} degrees of freedom" in page
        counts.add(count)
    assert len(counts) > 3


def test_each_page_names_its_own_predictor(course):
    course.write("d.csv", "y,x,z\n" + "".join(f"{3 * i + i * 7 % 11},{i},{2 * i + i * 5 % 7}\n" for i in range(40)))
    exercise = {"id": "e", "data": "d.csv", "model": "y ~ x", "vary": ["x", "z"], "sample": 30, "ask": ["slope"]}
    course.generate([exercise], students=len(STUDENTS))
    predictors = [next(name for name in course.data("e", student)[0] if name != "y") for student in STUDENTS]
    assert set(predictors) == {"x", "z"}
    for student, predictor in zip(STUDENTS, predictors, strict=True):
        assert f"predicts y from {predictor}." in course.page(student)
