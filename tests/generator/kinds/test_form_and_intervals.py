"""Functional form and intervals on R's own data sets, against R code that sees only the student's file."""

import contextlib
import io
import json
import math

import pytest

from slopewise.core.errors import SlopewiseError
from slopewise.generator.pages.handouts import script_of
from slopewise.lms.quiz.bands import bands
from tests.generator.kinds.variants import draw, marks, plan_of, questions, right_option
from tests.generator.quantities.test_r_and_python import assert_prints_keys

PRELUDE = """
options(digits = 12)
at <- function(..., model = m) unname(predict(model, data.frame(...)))
limit <- function(side, kind, level, ..., model = m) predict(model, list(...), interval = kind, level = level)[side]
slope <- function(f, x) (f(x + 1e-4) - f(x - 1e-4)) / 2e-4
vertex <- function(f, x) x - (f(x + 1) - f(x - 1)) / (2 * (f(x + 1) - 2 * f(x) + f(x - 1)))
percent <- function(change, base = exp(1)) 100 * (base^change - 1)
"""
CAR, HP = "at: {wt: 3, hp: 150}", "at: {hp: 150}"
VERTEX = {"turning-point": "vertex(function(x) at(hp = x, model = lm(mpg ~ hp + I(hp^2), d)), 100)"}
CURVE = VERTEX | {
    f"slope-at, {HP}": "slope(function(x) at(hp = x, model = lm(mpg ~ hp + I(hp^2), d)), 150)",
    f"predict, {HP}": "at(hp = 150, model = lm(mpg ~ hp + I(hp^2), d))",
    f"interval-limit, {HP}": "limit(2, 'confidence', .95, hp = 150, model = lm(mpg ~ hp + I(hp^2), d))",
}
# The data set, the model, each question with R's answer to it, and any other fields.
CASES = {
    "log-level": ("mtcars", "log(mpg) ~ wt + hp + am + factor(cyl)", {
        "percent-change, term: wt": "percent(coef(m)['wt'])",
        "percent-change, term: hp, by: -25": "percent(-25 * coef(m)['hp'])",
        "percent-change, term: hp, by: 10, method: approximate": "1000 * coef(m)['hp']",
        "percent-change, term: am": "percent(coef(m)['am'])",
        "percent-change, term: 'factor(cyl)[8]', give: factor": "exp(coef(m)['factor(cyl)8'])",
        "elasticity, term: wt, at: {wt: 3}": "3 * coef(m)['wt']",
        "standardized-coefficient, term: 'factor(cyl)[6]'": "coef(m)[5] * sd(d$cyl == 6) / sd(log(d$mpg))",
        "interval-limit, at: {wt: 3, hp: 150, am: 1, cyl: 6}, of: prediction, undo_log: true":
            "exp(limit(2, 'prediction', .95, wt = 3, hp = 150, am = 1, cyl = 6))",
    }),
    "log-log": ("trees", "log(Volume) ~ log(Girth) + log2(Height)", {
        "percent-change": "percent(coef(m)[2])",
        "percent-change, percent: 10": "percent(diff(at(Girth = c(10, 11), Height = 70)))",
        "percent-change, term: log2(Height), percent: -30": "percent(diff(at(Girth = 9, Height = c(100, 70))))",
        "elasticity": "coef(m)[2]",
        "elasticity, term: Height": "coef(m)[3] / log(2)",
        "predict-unlogged, at: {Girth: 12, Height: 75}": "exp(at(Girth = 12, Height = 75))",
        "predict-unlogged, correction: normal": "exp(at(Girth = 12, Height = 75) + sigma(m)^2 / 2)",
        "predict-unlogged, correction: smearing": "exp(at(Girth = 12, Height = 75)) * mean(exp(resid(m)))",
    }),
    "base-ten": ("airquality", "log10(Ozone) ~ Temp + Wind + I(Wind^2)", {
        "percent-change, term: Temp": "percent(coef(m)[2], 10)",
        "percent-change, term: Wind, by: 2, at: {Wind: 8}": "percent(diff(at(Temp = 1, Wind = c(8, 10))), 10)",
        "turning-point": "vertex(function(x) at(Temp = 1, Wind = x), 5)",
        "predict-unlogged, at: {Temp: 80, Wind: 9}, correction: normal":
            "10^at(Temp = 80, Wind = 9) * exp(sigma(lm(log(Ozone) ~ Temp + Wind + I(Wind^2), d))^2 / 2)",
        "predict-unlogged, correction: smearing": "10^at(Temp = 80, Wind = 9) * mean(10^resid(m))",
    }),
    "by-group": ("iris", "log(Sepal.Length) ~ Petal.Length * Species", {
        "percent-change, term: Petal.Length": "percent(coef(m)[2])",
        "percent-change, at: {Species: virginica}": "percent(diff(at(Petal.Length = 1:2, Species = 'virginica')))",
        "percent-change, term: 'Species[virginica]', at: {Petal.Length: 4}":
            "percent(diff(at(Petal.Length = 4, Species = c('setosa', 'virginica'))))",
        "percent-change, term: 'Petal.Length:Species[virginica]'": "percent(coef(m)[6])",
        "interval-limit, at: {Petal.Length: 5, Species: virginica}, level: 0.99":
            "limit(2, 'confidence', .99, Petal.Length = 5, Species = 'virginica')",
    }),
    "level-log": ("mtcars", "mpg ~ log(hp) + wt", {
        "change-for-percent, percent: 10": "diff(at(wt = 1, hp = c(100, 110)))",
        f"elasticity, {CAR}": "coef(m)[2] / at(wt = 3, hp = 150)",
        f"elasticity, term: wt, {CAR}": "3 * coef(m)[3] / at(wt = 3, hp = 150)",
        f"slope-at, {HP}": "slope(function(x) at(wt = 3, hp = x), 150)",
        "standardized-coefficient, term: wt": "coef(lm(scale(mpg) ~ scale(log(hp)) + scale(wt), d))[3]",
        f"interval-limit, {CAR}, joint: working-hotelling": "{p <- predict(m, list(wt = 3, hp = 150), se.fit = TRUE); "
            "p$fit - sqrt(3 * qf(.95, 3, 29)) * p$se.fit}",
        f"interval-limit, {CAR}, of: prediction, limit: upper, joint: bonferroni, intervals: 4, level: 0.9":
            "limit(3, 'prediction', .975, wt = 3, hp = 150)",
        f"interval-limit, {CAR}, of: prediction, joint: scheffe": "{p <- predict(m, list(wt = 3, hp = 150), se = TRUE);"
            "p$fit - sqrt(2 * qf(.95, 2, 29) * (p$se.fit^2 + sigma(m)^2))}",
    }),
    "derived": ("mtcars", "lmpg ~ lwt", {
        "percent-change, percent: 5": "percent(coef(m)[2] * log(1.05))",
        "elasticity": "coef(m)[2]",
    }, {"derive": "{lmpg: log(mpg), lwt: log(wt)}"}),
    "ready-logged": ("logs", "lmpg ~ lwt + hp", {
        "percent-change, term: hp": "percent(coef(m)[3], 10)",
        "percent-change, percent: 5": "percent(coef(m)[2] * log(1.05), 10)",
        "elasticity": "coef(m)[2] * log(10)",
        "predict-unlogged, at: {lwt: 1, hp: 150}": "10^at(lwt = 1, hp = 150)",
    }, {"variables": "{lmpg: {label: mileage, logged: log10}, lwt: {label: weight, logged: log}}"}),
    "derived-scale": ("cars", "dist ~ z", {"slope": "coef(lm(dist ~ scale(speed), d))[2]"}, {
        "derive": "{z: scale(speed)}", "columns": "[speed]",
    }),
    "line": ("cars", "dist ~ speed", {
        "interval-limit, at: {speed: 21}": "limit(2, 'confidence', .95, speed = 21)",
        "interval-limit, of: prediction, limit: upper, level: 0.9": "limit(3, 'prediction', .9, speed = 21)",
        "standardized-coefficient": "cor(d$dist, d$speed)",
    }),
    "printed-line": ("cars", "dist ~ speed", {
        "interval-limit, at: {speed: 21}": "limit(2, 'confidence', .95, speed = 21)",
        "standardized-coefficient": "cor(d$dist, d$speed)",
    }, {"show": "[summary]"}),
    "printed-plane": ("mtcars", "mpg ~ wt + hp", {
        f"interval-limit, {CAR}, of: prediction": "limit(2, 'prediction', .95, wt = 3, hp = 150)",
        "standardized-coefficient, term: hp": "coef(m)[3] * sd(d$hp) / sd(d$mpg)",
    }, {"show": "[estimates]"}),
    "years": ("longley", "Employed ~ Year + I(Year^2)", {
        "interval-limit, at: {Year: 1960}":
            "limit(2, 'confidence', .95, Year = 1960, model = lm(Employed ~ poly(Year, 2), d))",
    }),
    "centred": ("mtcars", "mpg ~ I(hp - mean(hp)) + I((hp - mean(hp))^2)", CURVE),
    "ready-squared": ("logs", "mpg ~ hp + hpsq", {ask: r for ask, r in CURVE.items() if "predict" not in ask}),
    "stretched": ("mtcars", "mpg ~ hp + I(hp^2 / 100)", CURVE),
    "raw": ("mtcars", "mpg ~ poly(hp, 2, raw = TRUE)", CURVE | {
        "coefficient, term: 'poly(hp, 2, raw = TRUE)2'": "coef(m)[3]",
    }),
    "orthogonal": ("mtcars", "mpg ~ poly(hp, 2)", CURVE | {"coefficient, term: 'poly(hp, 2)2'": "coef(m)[3]"}),
    "cubic": ("airquality", "Ozone ~ poly(Temp, degree = 3) * I(Month > 7) + scale(Wind)", {
        "coefficient, term: 'poly(Temp, degree = 3)3'": "coef(m)[4]",
        "standard-error, term: scale(Wind)": "coef(summary(m))['scale(Wind)', 2]",
        "predict, at: {Temp: 85, Month: 8, Wind: 7}": "at(Temp = 85, Month = 8, Wind = 7)",
    }),
    "scaled": ("mtcars", "scale(mpg) ~ scale(wt) + scale(hp, scale = FALSE)", {
        "coefficient, term: scale(wt)": "coef(m)[2]",
        f"predict, {CAR}": "at(wt = 3, hp = 150)",
        f"interval-limit, {CAR}": "limit(2, 'confidence', .95, wt = 3, hp = 150)",
    }),
}  # fmt: skip


@pytest.fixture(scope="module")
def data(run_r, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    run_r(
        "logs <- with(mtcars, data.frame(lmpg = log10(mpg), lwt = log(wt), mpg, hp, hpsq = hp^2 / 100))\n"
        "airquality <- na.omit(airquality[-2])\n"
        f"for (name in c({', '.join({json.dumps(case[0]) for case in CASES.values()})})) "
        "write.csv(get(name), paste0(name, '.csv'), row.names = FALSE)",
        folder,
    )
    return folder


def drawn_from(folder, table, model, asked, fields=None):
    ask = ", ".join(f"{{kind: {question}, id: q{number}}}" for number, question in enumerate(asked))
    return draw(plan_of(folder, data=table, model=json.dumps(model), sample="all", ask=f"[{ask}]", **fields or {}))


@pytest.fixture(scope="module")
def worked(data, run_r, tmp_path_factory):
    """By case: the student's folder and variant, R's own answers, and what the solution's R script prints."""
    made, script = {}, [PRELUDE]
    for name, (table, model, asked, *fields) in CASES.items():
        folder = tmp_path_factory.mktemp(name)
        drawn = drawn_from(folder, data / f"{table}.csv", model, asked, *fields)
        (folder / "it.csv").write_text(drawn.data.to_csv(), encoding="utf-8")
        (folder / "solution.R").write_text(script_of(drawn.variant, drawn.sheet).r + "\n", encoding="utf-8")
        made[name] = folder, drawn
        script += [f"setwd('{folder.as_posix()}'); d <- read.csv('it.csv'); m <- lm({model}, d); cat('=====')"]
        script += [f"cat({answer}, '')" for answer in asked.values()]
        script += ["cat('-----\\n'); try(source('solution.R', new.env(), print.eval = TRUE), outFile = stdout())"]
    outputs = run_r("\n".join(script)).split("=====")[1:]
    return {name: (*made[name], *output.split("-----")) for name, output in zip(made, outputs, strict=True)}


@pytest.mark.parametrize("name", CASES)
def test_keys_are_what_r_gets_and_both_solution_scripts_print_them(worked, name, monkeypatch):
    folder, drawn, answers, printed_by_r = worked[name]
    keys = [question.key.value for question in drawn.variant.questions]
    assert keys == pytest.approx(list(map(float, answers.split())), rel=1e-7)
    assert_prints_keys(drawn, printed_by_r)
    monkeypatch.chdir(folder)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(script_of(drawn.variant, drawn.sheet).python, {})
    assert_prints_keys(drawn, output.getvalue())


def test_an_approximation_is_accepted_apart_from_the_key(data, tmp_path):
    """In R, lm(log(dist) ~ speed, cars) has the slope 0.120765, and 100 (e^b − 1) is 12.836."""
    drawn = drawn_from(tmp_path, data / "cars.csv", "log(dist) ~ speed", ["slope", "percent-change"])
    verdicts = {typed: marks(drawn, {"q1": typed})["q1"].verdict for typed in ("12.84", "12.08%", "12.45", "0.128")}
    assert verdicts == {"12.84": "correct", "12.08%": "correct", "12.45": "wrong", "0.128": "wrong"}
    accepted = [band for band in bands(questions(drawn)["q1"].key) if band.credit == 1]
    assert [any(band.low <= x <= band.high for band in accepted) for x in (12.84, 12.08, 12.45)] == [True, True, False]
    for from_own_slope in (-12.1, round(100 * math.expm1(-0.121), 2)):
        assert marks(drawn, {"q0": -0.121, "q1": from_own_slope})["q1"].verdict == "correct"


def test_a_far_approximation_is_forbidden_and_named(data, tmp_path):
    drawn = drawn_from(tmp_path, data / "cars.csv", "log(dist) ~ speed", ["percent-change, by: 5"])
    assert "Use the exact formula" in questions(drawn)["q0"].prompt
    assert marks(drawn, {"q0": 60.38})["q0"].causes == ("rough-approximation",)


def test_each_prompt_states_what_the_page_does_not_give(data, tmp_path):
    """A platform may show one question at a time. In R, sigma(lm(dist ~ speed, cars)) is 15.38."""
    asked = ["interval-limit, at: {speed: 21}", "interval-limit, limit: upper"]
    drawn = drawn_from(tmp_path, data / "cars.csv", "dist ~ speed", asked, {"show": "[estimates]"})
    for question in drawn.variant.questions:
        assert "speed = 21" in question.prompt
        assert "the residual standard error is 15.38 and the mean of speed is 15.4." in question.prompt


def test_scale_is_taken_over_the_rows_used_and_the_page_says_so(data, tmp_path):
    """In R, lm(dist ~ scale(speed), subset(cars, speed > 10)) has the slope 17.9861."""
    drawn = drawn_from(tmp_path, data / "cars.csv", "dist ~ scale(speed)", ["slope"], {"subset": "speed > 10"})
    assert questions(drawn)["q0"].key.value == pytest.approx(17.9861, abs=1e-4)
    assert "Remove the unused rows before you fit" in drawn.sheet.introduction


def test_the_strongest_predictor_is_not_the_largest_coefficient(data, tmp_path):
    """In R, the coefficients are −0.0357 for disp and 1.80 for drat, and standardized they are −0.73 and 0.16."""
    drawn = drawn_from(tmp_path, data / "mtcars.csv", "mpg ~ drat + disp", ["strongest-predictor"])
    assert right_option(questions(drawn)["q0"]).lower() == "disp"
    assert questions(drawn)["q0"].key.causes == ("raw-size",)


@pytest.mark.parametrize("model", ["mpg ~ poly(hp, 2) + wt", "mpg ~ poly(hp, 2, raw = TRUE)", "scale(mpg) ~ scale(hp)"])
def test_rs_own_output_passes_fit_model_and_is_what_the_summary_prints(data, run_r, tmp_path, model):
    drawn = drawn_from(tmp_path, data / "mtcars.csv", model, ["fit-model"])
    output = run_r(f"summary(lm({model}, mtcars))")
    assert marks(drawn, {"q0": output})["q0"].verdict == "correct"
    assert marks(drawn, {"q0": run_r("summary(lm(mpg ~ log(hp), mtcars))")})["q0"].verdict == "wrong"
    listing, *_ = drawn_from(tmp_path, data / "mtcars.csv", model, ["pre"], {"show": "[summary]"}).sheet.blocks
    rows = [line.split() for line in output.splitlines() if line.startswith(("poly(", "scale("))]
    assert rows
    if model.startswith("scale"):
        # R prints the intercept of zero as its own noise, which puts the whole column in scientific notation.
        rows = [[name, f"{float(b):.4f}", f"{float(se):.4f}", *rest] for name, b, se, *rest in rows]
    assert all(row in [line.split() for line in listing.text.splitlines()] for row in rows)


def test_bands_are_rs_intervals(data, run_r, tmp_path):
    shown = {"show": "[data, confidence-band, prediction-band]"}
    (plot,) = drawn_from(tmp_path, data / "cars.csv", "dist ~ speed", ["slope"], shown).sheet.blocks
    ends = "for (k in c('prediction', 'confidence')) cat(predict(m, list(speed = c(4, 25)), interval = k)[, -1], '')"
    expected = map(float, run_r(f"m <- lm(dist ~ speed, cars); {ends}").split())
    drawn = [side[end] for band in plot.bands for side in (band.low, band.high) for end in (0, -1)]
    assert drawn == pytest.approx(list(expected), abs=0.01)


def test_students_own_simulations_in_r_are_accepted(data, run_r, tmp_path):
    asked = ["bootstrap", "bootstrap, find: upper", "bootstrap, find: standard-error", "permutation-p-value"]
    drawn = drawn_from(tmp_path, data / "mtcars.csv", "qsec ~ wt", asked)
    (tmp_path / "it.csv").write_text(drawn.data.to_csv(), encoding="utf-8")
    (tmp_path / "solution.R").write_text(script_of(drawn.variant, drawn.sheet).r + "\n", encoding="utf-8")
    output = run_r(
        """set.seed(1); d <- mtcars; slope <- function(x, y) cov(x, y) / var(x)
        for (student in 1:8) {
          b <- replicate(1000, {i <- sample(32, replace = TRUE); slope(d$wt[i], d$qsec[i])})
          null <- replicate(1000, slope(d$wt, sample(d$qsec)))
          cat(quantile(b, c(.025, .975)), sd(b), mean(abs(null) >= abs(slope(d$wt, d$qsec))), '\\n')
        }
        cat(gsub('[1]', '', capture.output(source('solution.R', print.eval = TRUE)), fixed = TRUE), '\\n')""",
        tmp_path,
    )
    for line in output.splitlines():
        judged = marks(drawn, dict(zip(questions(drawn), line.split()[-4:], strict=True)))
        assert [each.verdict for each in judged.values()] == ["correct"] * 4, line


@pytest.mark.parametrize(
    ("model", "question", "message"),
    [
        ("mpg ~ wt", "percent-change", "add `logged: log`"),
        ("log(mpg + 1) ~ wt", "predict-unlogged", "the log of one column"),
        ("log(mpg) ~ wt", "percent-change, percent: 10", "only as a log"),
        ("log(mpg) ~ log(wt)", "change-for-percent", "ask `percent-change`"),
        ("mpg ~ wt + I(wt^3)", "turning-point", "a quadratic in wt"),
        ("mpg ~ abs(wt - 3)", "slope-at", "cannot find the slope"),
        ("mpg ~ wt", "interval-limit, of: prediction, joint: working-hotelling", "`of: mean`"),
        ("mpg ~ wt + hp", "permutation-p-value", "one predictor"),
        ("mpg ~ poly(wt, hp)", "pre", "with a degree from 1 to 6"),
        ("mpg ~ scale(wt, 3)", "pre", "to centre only"),
    ],
)
def test_a_model_that_does_not_suit_gets_a_message(data, tmp_path, model, question, message):
    with pytest.raises(SlopewiseError, match=message):
        drawn_from(tmp_path, data / "mtcars.csv", model, [question])
